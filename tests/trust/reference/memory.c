/* Allocations, mappings and registrations. An address spells out the object that it lies in. */
#include "tests/trust/reference/referee.h"

#include <string.h>

enum { OBJECT_SHIFT = 16, OWNER_SHIFT = 24, MAPPER_SHIFT = 32, PRESENT_SHIFT = 40 };

struct object *naive_memory_object(struct referee *referee, struct range range) {
    return &referee->world.ranks[range.owner].objects[range.object];
}

cw_ptr naive_memory_base(struct range range) {
    return (cw_ptr)1 << PRESENT_SHIFT | (cw_ptr)range.mapper << MAPPER_SHIFT |
           (cw_ptr)range.owner << OWNER_SHIFT | (cw_ptr)range.object << OBJECT_SHIFT;
}

static struct range object_at(cw_ptr address) {
    return (struct range){.owner = (uint8_t)(address >> OWNER_SHIFT),
                          .object = (uint8_t)(address >> OBJECT_SHIFT),
                          .mapper = (uint8_t)(address >> MAPPER_SHIFT)};
}

struct range naive_memory_allocate(struct referee *referee, int rank, cw_memory memory,
                                   uint64_t size) {
    g_assert(size <= WORLD_OBJECT_BYTES);
    struct world_rank *self = &referee->world.ranks[rank];
    const struct range range = {
        .owner = (uint8_t)rank,
        .object = referee_claim(referee, &self->object_count, WORLD_OBJECTS),
        .size = (uint8_t)size,
    };
    struct object *object = naive_memory_object(referee, range);
    object->memory = (uint8_t)memory;
    object->size = range.size;
    memset(object->bytes, BYTE_UNDEFINED, size);
    self->may_alias |= self->released;
    return range;
}

static bool is_closed(struct referee *referee, struct range range) {
    return range.mapper != 0 && naive_memory_object(referee, range)->opens[range.mapper - 1] == 0;
}

struct range naive_memory_resolve(struct referee *referee, int rank, cw_ptr address,
                                  uint64_t size) {
    struct range range = object_at(address);
    const struct object *object = naive_memory_object(referee, range);
    if (is_closed(referee, range) || (range.mapper == 0 && object->freed)) {
        if (referee->world.ranks[rank].may_alias) {
            referee_give_up(referee, "a stale address may or may not have been reused");
        }
        referee_fail(referee, FINDING_BAD_ACCESS, "a call was given a stale address");
    }
    const uint64_t offset =
        address - naive_memory_base(range) - (object->guarded ? APP_GUARD_BYTES : 0);
    if (offset > object->size || offset + size > object->size) {
        referee_give_up(referee, "a range leaves its buffer");
    }
    range.offset = (uint8_t)offset;
    range.size = (uint8_t)size;
    return range;
}

cw_memory naive_memory_kind(struct referee *referee, int rank, struct range range) {
    const struct object *object = naive_memory_object(referee, range);
    return (object->pinned_by & (1U << rank)) != 0 ? CW_PINNED : (cw_memory)object->memory;
}

static struct registration *registration_numbered(struct referee *referee, uint64_t key) {
    return &referee->world.ranks[(key - 1) / WORLD_REGIONS].regions[(key - 1) % WORLD_REGIONS];
}

uint8_t *naive_memory_bytes(struct referee *referee, struct range range) {
    struct object *object = naive_memory_object(referee, range);
    if (object->freed) {
        referee_fail(referee, FINDING_BAD_ACCESS, "freed memory is used");
    }
    if (is_closed(referee, range)) {
        referee_fail(referee, FINDING_BAD_ACCESS, "a closed mapping is used");
    }
    if (range.pinner != 0 && (object->pinned_by & (1U << (range.pinner - 1))) == 0) {
        referee_fail(referee, FINDING_BAD_ACCESS, "memory is unpinned under a copy");
    }
    if (range.region != 0 && !registration_numbered(referee, range.region)->live) {
        referee_fail(referee, FINDING_BAD_ACCESS, "an ended registration is used");
    }
    return object->bytes + range.offset;
}

void naive_memory_queue_free(struct referee *referee, int rank, int engine,
                             const struct work *free_work) {
    if (naive_memory_object(referee, free_work->to)->memory != CW_HOST) {
        struct work wait = naive_work_awaiting_device(referee, rank);
        wait.optional = true;
        if (memcmp(wait.after[rank], referee->world.ranks[rank].done, WORLD_STREAMS) != 0) {
            naive_work_queue(referee, rank, engine, wait);
        }
    }
    naive_work_queue(referee, rank, engine, *free_work);
}

static cw_status share(struct referee *referee, int rank, struct call *call) {
    struct range *segment = &referee->world.segments[(uint32_t)call->memory.key];
    const bool creates = call->kind == CALL_SHARED_CREATE;
    if (creates == (segment->size > 0)) {
        return creates ? CW_ERROR_EXISTS : CW_ERROR_NOT_FOUND;
    }
    if (creates) {
        *segment = naive_memory_allocate(referee, rank, CW_HOST, call->memory.size);
        memset(naive_memory_bytes(referee, *segment), 0, segment->size);
    }
    call->answer.address = naive_memory_base(*segment);
    return CW_OK;
}

static cw_status pin(struct referee *referee, int rank, const struct call *call) {
    struct object *object = naive_memory_object(referee, object_at(call->memory.address));
    const bool pins = call->kind == CALL_HOST_REGISTER;
    if (pins == ((object->pinned_by & (1U << rank)) != 0)) {
        return pins ? CW_ERROR_HOST_MEMORY_ALREADY_REGISTERED : CW_ERROR_HOST_MEMORY_NOT_REGISTERED;
    }
    object->pinned_by ^= (uint8_t)(1U << rank);
    return CW_OK;
}

static void set_sync_memops(struct referee *referee, int rank, cw_ptr address) {
    struct object *object = naive_memory_object(referee, object_at(address));
    struct work wait = {.kind = WORK_NOTHING};
    wait.after[rank][ENGINE_STREAM] = object->last_memop;
    object->sync_memops = true;
    naive_work_queue(referee, rank, ENGINE_HANDLER, wait);
}

static void export_memory(struct referee *referee, int rank, struct call *call) {
    const struct range range = naive_memory_resolve(referee, rank, call->memory.address, 0);
    const struct object *object = naive_memory_object(referee, range);
    call->answer.ipc_memory.base = naive_memory_base(range);
    call->answer.ipc_memory.size = object->size + (object->guarded ? 2 * APP_GUARD_BYTES : 0);
}

static cw_status open_memory(struct referee *referee, int rank, struct call *call) {
    struct range range = object_at(call->ipc_memory->base);
    struct object *object = naive_memory_object(referee, range);
    if (object->freed && object->opens[rank] > 0) {
        referee_give_up(referee, "freed memory is opened again while it is still mapped");
    }
    if (object->freed) {
        return CW_ERROR_MAP_FAILED;
    }
    object->opens[rank]++;
    referee->world.ranks[rank].may_alias |= referee->world.ranks[rank].released;
    range.mapper = (uint8_t)(rank + 1);
    call->answer.address = naive_memory_base(range);
    return CW_OK;
}

static cw_status close_memory(struct referee *referee, int rank, cw_ptr address) {
    const struct range range = object_at(address);
    struct object *object = naive_memory_object(referee, range);
    if (is_closed(referee, range) && referee->world.ranks[rank].may_alias) {
        referee_give_up(referee, "a stale address may or may not have been reused");
    }
    if (address != naive_memory_base(range) || is_closed(referee, range)) {
        return CW_ERROR_INVALID_VALUE;
    }
    object->opens[rank]--;
    referee->world.ranks[rank].released = true;
    return CW_OK;
}

static void register_memory(struct referee *referee, int rank, struct call *call) {
    struct world_rank *self = &referee->world.ranks[rank];
    const int key =
        rank * WORLD_REGIONS + referee_claim(referee, &self->region_count, WORLD_REGIONS) + 1;
    struct range range =
        naive_memory_resolve(referee, rank, call->memory.address, call->memory.size);
    range.region = (uint8_t)key;
    *registration_numbered(referee, range.region) =
        (struct registration){true, (uint8_t)rank, range};
    call->answer.region = (cw_region){call->memory.address, call->memory.size, range.region, rank};
}

static void queue_nic_transfer(struct referee *referee, int rank, const struct call *call,
                               token completion) {
    const cw_nic_transfer *transfer = call->nic;
    struct range local = registration_numbered(referee, transfer->local_region.key)->range;
    struct range remote = registration_numbered(referee, transfer->remote_region.key)->range;
    local.size = (uint8_t)transfer->size;
    remote.size = local.size;
    const bool puts = call->kind == CALL_NIC_PUT;
    const struct work work = {.kind = WORK_COPY,
                              .to = puts ? remote : local,
                              .from = puts ? local : remote,
                              .completion = completion};
    naive_work_queue(referee, rank, ENGINE_NIC + (int)transfer->remote_region.rank, work);
}

cw_status naive_memory_perform(struct referee *referee, int rank, struct call *call) {
    switch (call->kind) {
    case CALL_ALLOC:
        call->answer.address = naive_memory_base(
            naive_memory_allocate(referee, rank, call->memory.kind, call->memory.size));
        return CW_OK;
    case CALL_FREE: {
        struct work work = {.kind = WORK_FREE};
        work.to = naive_memory_resolve(referee, rank, call->memory.address, 0);
        work.to.size = naive_memory_object(referee, work.to)->size;
        naive_memory_queue_free(referee, rank, ENGINE_HANDLER, &work);
        return CW_OK;
    }
    case CALL_SHARED_CREATE:
    case CALL_SHARED_ATTACH:
        return share(referee, rank, call);
    case CALL_HOST_REGISTER:
    case CALL_HOST_UNREGISTER:
        return pin(referee, rank, call);
    case CALL_SYNC_MEMOPS:
        set_sync_memops(referee, rank, call->memory.address);
        return CW_OK;
    case CALL_IPC_EXPORT:
        export_memory(referee, rank, call);
        return CW_OK;
    case CALL_IPC_OPEN:
        return open_memory(referee, rank, call);
    case CALL_IPC_CLOSE:
        return close_memory(referee, rank, call->memory.address);
    case CALL_NIC_REGISTER:
        register_memory(referee, rank, call);
        return CW_OK;
    case CALL_NIC_DEREGISTER: {
        struct registration *registration = registration_numbered(referee, call->region->key);
        const bool was_live = registration->live;
        registration->live = false;
        return was_live ? CW_OK : CW_ERROR_INVALID_VALUE;
    }
    case CALL_NIC_PUT:
    case CALL_NIC_GET:
        queue_nic_transfer(referee, rank, call,
                           naive_host_intern_completion(referee, &call->completion));
        return CW_OK;
    case CALL_NIC_FLUSH:
        return CW_OK;
    default:
        g_error("the reference has no %s", call_name(call->kind));
    }
}
