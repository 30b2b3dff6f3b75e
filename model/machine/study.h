/* What outlives any one machine while a run is checked: names, interned values, what has been
 * learned about the protocol, and what it has been seen to reach. */
#ifndef MODEL_MACHINE_STUDY_H
#define MODEL_MACHINE_STUDY_H

#include "harness/driver/context.h"
#include "model/machine/keys.h"
#include "model/store/blobs.h"
#include "model/store/list.h"
#include "model/store/queues.h"

/* What can leave two accesses unordered even though no schedule has them side by side. */
enum weak_order { WEAK_RELAXED_FLAG = 1, WEAK_UNFLUSHED_WRITE = 2, WEAK_STREAM_WAIT = 4 };

static inline bool weak_orders_matter(unsigned seen) {
    const unsigned unflushed = WEAK_UNFLUSHED_WRITE | WEAK_STREAM_WAIT;
    return (seen & WEAK_RELAXED_FLAG) != 0 || (seen & unflushed) == unflushed;
}

/* The fast search assumes that none of this happens, and starts again when it does. */
struct lessons {
    bool stepwise_streams; /* a stream waits or is polled, so work cannot run when it is queued */
    /* By slot: steps race for this cell, arena or pseudo-object; or this flag is no counter. */
    LIST(bool) contended;
    LIST(uint64_t) demand; /* by slot: all that was ever asked of a pool */
    LIST(bool) counted;    /* by slot: this consumer is part of that demand */
    uint32_t version;      /* of all that is above */
    LIST(bool) trusted;    /* by slot: a search has assumed that steps do not race for it */
    uint32_t betrayals;    /* how many searches were wrong in that */

    unsigned weak_orders; /* bits of enum weak_order */
};

struct coverage {
    bool paths[CW_PATHS_MAX];
    GHashTable *marks; /* sets of strings */
    GPtrArray *warnings;
    struct tuples sites;
    uint64_t sites_digest;
};

struct cell_type {
    uint64_t hash; /* of its name */
    size_t size;
};

struct study {
    const struct run *run;
    struct tuples keys;
    struct blobs blobs;
    struct queues queues;
    struct blobs type_names;
    struct tuples types; /* a name and a path */
    LIST(struct cell_type) type_facts;
    uint32_t **awaited_at; /* by rank and request: the operation that waits for it */
    struct lessons lessons;
    struct coverage coverage;
};

struct study *study_new(const struct run *run);
void study_free(struct study *study);

static inline struct key study_key(const struct study *study, slot_id slot) {
    struct key key;
    memcpy(&key, tuples_get(&study->keys, slot), sizeof key);
    return key;
}

/* Whether a search may assume that steps never race for a slot. The analysis of ordering then
 * checks it. After a few wrong guesses nothing is assumed. */
bool study_trust(struct study *study, slot_id slot);

/* Between searches. */
void study_withdraw_trust(struct study *study);

void study_reach_site(struct study *study, struct site site, enum call_kind kind);
void study_warn(struct study *study, const char *message);

/* Adds the paths, marks, warnings and digest to a result. */
void study_report_coverage(const struct study *study, struct result *result);

uint64_t study_bytes(const struct study *study);

/* The first rank on the node of `rank`. */
int study_node_leader(const struct study *study, int rank);

static inline const struct node_settings *study_node(const struct study *study, int rank) {
    return &study->run->nodes[study->run->places[rank].node];
}

#endif
