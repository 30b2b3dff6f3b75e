/* What a step does to payload and to knowledge. Control never depends on either, so steps only list
 * these, and the analyses in model/explore interpret them. */
#ifndef MODEL_MACHINE_EFFECTS_H
#define MODEL_MACHINE_EFFECTS_H

#include "model/machine/keys.h"

/* Within a step, the host and the work that it queues know different things. */
enum knower { KNOWER_HOST, KNOWER_DEVICE, KNOWER_NOBODY };

enum order_kind {
    ORDER_ACQUIRE, /* the knower learns what the slot holds */
    ORDER_PUBLISH, /* the slot learns what the knower knows */
    ORDER_CLEAR,   /* the slot forgets everything */
    ORDER_PUSH,    /* the slot will learn it when the item now pushed is popped */
    ORDER_POP,
    ORDER_SUBMIT,     /* the device knower starts again from what the host knows */
    ORDER_FORGET_ALL, /* everything so far has finished */
    ORDER_READ,
    ORDER_WRITE,
};

enum order_trait {
    /* On a write: by the NIC to device memory. On an acquire: such writes are learned only if the
     * holder in `agent` knows them, which is what a flush publishes to. */
    TRAIT_UNFLUSHED = 1,
    /* An order that holds in this schedule, but that the fast search does without. */
    TRAIT_INCIDENTAL = 2,
    /* An access to a lifetime or to a contention pseudo-object, not to payload. */
    TRAIT_LIFETIME = 4,
    TRAIT_CONTENTION = 8,
    /* With that: it needs checking only if a search has trusted the slot. */
    TRAIT_TRUSTED = 16,
};

struct order_effect {
    uint8_t kind;
    uint8_t knower;
    uint16_t traits;
    slot_id slot;
    /* For accesses. Those of one agent are ordered among themselves. */
    slot_id agent;
    uint32_t unused;
    uint64_t start;
    uint64_t end;
};

enum content_kind {
    CONTENT_COPY,     /* from `origin_start` in the object `origin` */
    CONTENT_FILL,     /* by the protocol, with bytes from `origin_start` of `origin` */
    CONTENT_OWN_FILL, /* likewise, by the application */
    CONTENT_EXPECT,   /* the range must hold those bytes */
    CONTENT_NO_STRAY, /* the protocol must have written none of the range */
    CONTENT_DISCARD,
};

struct content_effect {
    uint32_t kind;
    slot_id object;
    uint64_t start;
    uint64_t end;
    uint64_t origin;
    uint64_t origin_start;
};

#endif
