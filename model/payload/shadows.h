/* The accesses to one zone that a later one must still be ordered after: the last write of each
 * byte, and the reads since. Shadows are interned, and 0 is the empty one. */
#ifndef MODEL_PAYLOAD_SHADOWS_H
#define MODEL_PAYLOAD_SHADOWS_H

#include "model/payload/knowers.h"

struct live_access {
    uint64_t start;
    uint64_t end;
    slot_id agent;
    uint32_t knowers;
    uint32_t is_write;
    uint32_t in_step; /* while a step is applied: see knowers_advance */
};

struct advanced_set {
    uint32_t step; /* the result holds only for this one */
    uint32_t set;
};

struct shadows {
    struct knowers knowers;
    struct blobs blobs;
    LIST(struct mask) masks; /* by shadow */
    LIST(struct live_access) accesses;
    LIST(struct live_access) merged;
    LIST(struct advanced_set) advanced; /* by set */
    uint32_t step;
};

void shadows_init(struct shadows *shadows, uint32_t holder_count);
void shadows_clear(struct shadows *shadows);

/* Before the calls for each step. */
static inline void shadows_begin_step(struct shadows *shadows) {
    shadows->step++;
}

/* For a zone that the step does not access. */
uint32_t shadows_advance(struct shadows *shadows, uint32_t shadow, const struct instruction *begin,
                         const struct instruction *end);

struct unordered {
    struct live_access earlier;
    const struct instruction *later;
};

/* For one that it does. False if an access is not ordered after an earlier one that it must be. */
bool shadows_access(struct shadows *shadows, uint32_t zone, const struct instruction *begin,
                    const struct instruction *end, uint32_t *shadow, struct unordered *unordered);

uint32_t shadows_merge(struct shadows *shadows, uint32_t first, uint32_t second);

#endif
