#include "model/machine/objects.h"

#include "harness/driver/dispatch.h"

#include <inttypes.h>

slot_id object_slot(struct world *world, const struct object *object) {
    const uint64_t traits =
        (uint64_t)object->buffer << 32 | (uint64_t)object->role << 8 | object->memory;
    return machine_slot(world->machine, (struct key){KEY_OBJECT, object->rank, object->identity,
                                                     object->size, traits});
}

struct object object_of(const struct study *study, slot_id slot) {
    const struct key key = study_key(study, slot);
    return (struct object){.rank = key.rank,
                           .identity = key.a,
                           .size = key.b,
                           .memory = (cw_memory)(key.c & 0xFF),
                           .role = (enum object_role)(key.c >> 8 & 0xFF),
                           .buffer = (cw_app_buffer)(key.c >> 32)};
}

struct phrase phrase_of_object(const struct study *study, slot_id slot) {
    const struct object object = object_of(study, slot);
    const char *memory = "host";
    if (object.memory != CW_HOST) {
        memory = object.memory == CW_DEVICE ? "device" : "pinned";
    }
    switch (object.role) {
    case OBJECT_BUFFER:
        return phrase_of("rank %d's %s buffer %" PRIu32, object.rank, memory, object.buffer);
    case OBJECT_SEGMENT:
        return phrase_of("the %s path's shared memory",
                         protocol_path_name(study->run->protocol, (int)(object.identity >> 32)));
    case OBJECT_STAGING:
        return phrase_of("the driver's staging memory");
    default:
        return phrase_of("rank %d's %" PRIu64 "-byte %s allocation", object.rank, object.size,
                         memory);
    }
}

slot_id lifetime_slot(struct world *world, enum lifetime_kind kind, int rank, uint64_t subject,
                      uint64_t detail) {
    return machine_slot(world->machine, (struct key){KEY_LIFETIME, rank, kind, subject, detail});
}

slot_id lifetime_of_object(struct world *world, slot_id object) {
    const struct object facts = object_of(world->study, object);
    if (facts.role == OBJECT_SEGMENT || facts.role == OBJECT_STAGING) {
        return 0;
    }
    return lifetime_slot(world, LIFETIME_OBJECT, facts.rank, object, 0);
}

void lifetime_restart(struct world *world, slot_id lifetime) {
    if (world_read(world, lifetime) != 0) {
        world_write(world, lifetime, 0);
        world_order(world, ORDER_ACQUIRE, KNOWER_HOST, lifetime, 0);
    }
}

void lifetime_end(struct host *host, slot_id lifetime) {
    struct world *world = host->world;
    host_share(host, lifetime, ORDER_WRITE);
    world_write(world, lifetime, 1);
    world_access_word(world, ORDER_WRITE, KNOWER_HOST, world->source.slot, lifetime,
                      TRAIT_LIFETIME);
    world_order(world, ORDER_PUBLISH, KNOWER_HOST, lifetime, 0);
}

bool lifetime_has_ended(struct host *host, slot_id lifetime) {
    host_share(host, lifetime, ORDER_READ);
    return world_read(host->world, lifetime) != 0;
}

static _Noreturn void fail_ended(struct world *world, slot_id lifetime) {
    const struct key key = study_key(world->study, lifetime);
    world->failure.object = lifetime;
    if (key.a == LIFETIME_REGISTRATION) {
        world_fail(world, FINDING_BAD_ACCESS,
                   "the NIC uses a registration that rank %d has already ended", key.rank);
    }
    const struct phrase object = phrase_of_object(world->study, (slot_id)key.b);
    const char *ending = "after it was freed";
    if (key.a == LIFETIME_MAPPING) {
        ending = "through a mapping that has been closed";
    } else if (key.a == LIFETIME_PIN) {
        ending = "after it was unpinned";
    } else if (key.rank != world->origin.rank) {
        ending = "after its owner freed it, through a stale mapping or registration";
    }
    world_fail(world, FINDING_BAD_ACCESS, "%s is used %s", object.text, ending);
}

void lifetime_use(struct world *world, enum knower knower, slot_id agent, slot_id lifetime) {
    if (lifetime == 0) {
        return;
    }
    /* Unless the machine is fine, an end that could come first shows as a race. */
    if ((world->machine->mode.fine ? world_read : world_peek)(world, lifetime) != 0) {
        fail_ended(world, lifetime);
    }
    world_access_word(world, ORDER_READ, knower, agent, lifetime, TRAIT_LIFETIME);
}
