/* The objects that back addresses, and the lifetimes of everything that a transfer can outlive. */
#ifndef MODEL_MACHINE_OBJECTS_H
#define MODEL_MACHINE_OBJECTS_H

#include "model/machine/host.h"

enum object_role {
    OBJECT_ALLOCATION,
    OBJECT_BUFFER,  /* the application's */
    OBJECT_SEGMENT, /* shared by a node, and never freed */
    OBJECT_STAGING, /* the driver's own, for copies from pageable memory */
};

struct object {
    int rank;
    uint64_t identity; /* unique among its rank's objects of that role */
    uint64_t size;
    cw_memory memory;
    enum object_role role;
    cw_app_buffer buffer;
};

slot_id object_slot(struct world *world, const struct object *object);
struct object object_of(const struct study *study, slot_id slot);
struct phrase phrase_of_object(const struct study *study, slot_id slot);

enum lifetime_kind {
    LIFETIME_OBJECT,
    LIFETIME_MAPPING,
    LIFETIME_PIN,
    LIFETIME_REGISTRATION,
    LIFETIME_EVENT,
};

/* `detail` is the start of the range for LIFETIME_PIN, and otherwise 0. */
slot_id lifetime_slot(struct world *world, enum lifetime_kind kind, int rank, uint64_t subject,
                      uint64_t detail);

/* 0 for an object that never ends. */
slot_id lifetime_of_object(struct world *world, slot_id object);

/* For a mapping or a pin that may have ended before. */
void lifetime_restart(struct world *world, slot_id lifetime);
void lifetime_end(struct host *host, slot_id lifetime);

/* For a call that answers an ended lifetime with an error. */
bool lifetime_has_ended(struct host *host, slot_id lifetime);

/* For a transfer, to which it is a bad access. Does nothing for 0. */
void lifetime_use(struct world *world, enum knower knower, slot_id agent, slot_id lifetime);

#endif
