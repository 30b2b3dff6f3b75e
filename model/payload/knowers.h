/* The set of holders that know one access to have finished.
 *
 * For a queue the set also says how many pops away the knowledge is; later items do not matter,
 * since whoever pops them has popped the earlier one. Sets name no step and no counter, so there
 * are finitely many, and two paths to a state can be merged by intersecting them.
 */
#ifndef MODEL_PAYLOAD_KNOWERS_H
#define MODEL_PAYLOAD_KNOWERS_H

#include "model/machine/effects.h"
#include "model/store/blobs.h"
#include "model/store/list.h"

#include <stdbool.h>

/* Holder 0 is in the set of every access that needs no flush. */
enum { HOLDER_VISIBLE = 0, MASK_WORDS = 4 };

/* Holders, folded: two sets whose masks do not meet have nothing in common. */
struct mask {
    uint64_t words[MASK_WORDS];
};

static inline void mask_add(struct mask *mask, uint32_t holder) {
    mask->words[holder / 64 % MASK_WORDS] |= UINT64_C(1) << (holder % 64);
}

static inline bool masks_meet(const struct mask *first, const struct mask *second) {
    uint64_t common = 0;
    for (int i = 0; i < MASK_WORDS; i++) {
        common |= first->words[i] & second->words[i];
    }
    return common != 0;
}

/* An order_effect with its slots turned into small numbers. */
struct instruction {
    uint8_t kind;
    uint8_t knower; /* as a bit */
    uint16_t traits;
    uint32_t holder;   /* or, for an access, a zone */
    uint32_t other;    /* a queue's number, a flush's holder, or an access's agent */
    uint32_t position; /* for a push: the queue's length after it, set for each use */
    uint64_t start;
    uint64_t end;
};

struct pending {
    uint32_t holder;
    uint32_t pops;
};

struct knowers {
    struct blobs sets; /* the bits of the holders, then the pending ones in order */
    uint32_t bit_words;
    uint64_t *bits; /* the set in hand, with `pending` */
    LIST(struct pending) pending;
    GByteArray *packed;
    uint32_t nobody[2]; /* by whether the access needs a flush */
};

void knowers_init(struct knowers *knowers, uint32_t holder_count);
void knowers_clear(struct knowers *knowers);

/* The set after some instructions, of which accesses are skipped. `in_step` holds the bits of the
 * step's knowers that know the access, before and after. */
uint32_t knowers_advance(struct knowers *knowers, uint32_t set, const struct instruction *begin,
                         const struct instruction *end, uint8_t *in_step);

uint32_t knowers_intersect(struct knowers *knowers, uint32_t first, uint32_t second);
void knowers_add_to_mask(const struct knowers *knowers, uint32_t set, struct mask *mask);

#endif
