/* memory.h, but for its copies. */
#include "tests/trust/reference/calls/calls.h"

static bool is_mapped_anywhere(const struct object *object) {
    return object->opens[0] + object->opens[1] + object->opens[2] > 0;
}

static bool takes_room(const struct object *object, int owner) {
    if (object->kind == CW_POOL) {
        return !object->given_back[owner] && !object->freed;
    }
    return object->kind != CW_MANAGED && object->use != USE_MULTICAST &&
           (!object->freed || is_mapped_anywhere(object));
}

/* How much of the pool that `rank` draws such memory from is taken. */
static uint64_t bytes_taken(int rank, cw_memory memory, bool segments) {
    uint64_t bytes = 0;
    for (int other = 0; other < machine.rank_count; other++) {
        if (memory == CW_DEVICE ? !share_gpu(rank, other) : !share_node(rank, other)) {
            continue;
        }
        for (int i = 0; i < OBJECTS; i++) {
            const struct object *object = &world.ranks[other].objects[i];
            if (object->memory == memory && (object->use == USE_SEGMENT) == segments &&
                takes_room(object, other)) {
                bytes += object->size;
            }
        }
        for (int i = 0; memory == CW_PINNED && i < PINS; i++) {
            bytes += world.ranks[other].pins[i].size;
        }
    }
    return bytes;
}

void require_room(cw_context *me, cw_memory memory, uint64_t size) {
    const uint64_t pool =
        memory == CW_DEVICE ? machine.settings.device_memory : machine.settings.pinned_memory;
    require_context(me);
    if (pool != UINT64_MAX) {
        give_way(me, (struct work){0});
        require(me, bytes_taken(me->rank, memory, false) + size <= pool, CW_ERROR_OUT_OF_MEMORY);
    }
}

void require_memory(cw_context *me, cw_memory memory, uint64_t size) {
    require_context(me);
    captures_check_unsafe(me);
    require_room(me, memory, size);
}

cw_status cw_alloc(cw_context *me, cw_memory memory, uint64_t size, cw_ptr *address) {
    BEGIN_GIVING(me, address);
    if (memory == CW_VMM || memory == CW_POOL) {
        fail(FAILURE_MISUSE, "cw_alloc does not make such memory");
    }
    require(me, size > 0, CW_ERROR_INVALID_VALUE);
    if (memory == CW_MANAGED) {
        require_context(me);
    } else if (memory != CW_HOST) {
        require_memory(me, memory, size);
    }
    may_fault(me, "allocate", CW_ERROR_OUT_OF_MEMORY);
    *address = address_of(object_new(me->rank, memory, USE_PROTOCOL, size));
    return succeed(me);
}

cw_status cw_free(cw_context *me, cw_ptr address) {
    BEGIN(me);
    if (address == 0) {
        return succeed(me);
    }
    struct range range;
    uint64_t offset = 0;
    require(me,
            look_up(me->rank, address, &range, &offset) && offset == 0 &&
                object_of(range)->use == USE_PROTOCOL && object_of(range)->kind != CW_VMM,
            CW_ERROR_INVALID_VALUE);
    require(me, object_of(range)->kind == CW_POOL || !is_mapping(range), CW_ERROR_INVALID_VALUE);
    if (object_of(range)->memory != CW_HOST) {
        captures_check_unsafe(me);
    }
    if (object_of(range)->kind == CW_POOL) {
        give_way(me, (struct work){0});
        free_from_pool(me, QUEUE_HANDLER, range);
        return succeed(me);
    }
    queue_free(me->rank, QUEUE_HANDLER, range);
    return succeed(me);
}

static struct range *segment_of(cw_context *me, uint32_t key) {
    g_assert(key < SEGMENT_KEYS);
    give_way(me, (struct work){0});
    return &world.segments[machine.hardware.node_of[me->rank]][me->path][key];
}

cw_status cw_shared_create(cw_context *me, uint32_t key, uint64_t size, cw_ptr *address) {
    BEGIN_GIVING(me, address);
    struct range *segment = segment_of(me, key);
    require(me, segment->words == 0, CW_ERROR_EXISTS);
    require(me, bytes_taken(me->rank, CW_HOST, true) + size <= machine.settings.shm_size,
            CW_ERROR_NO_SPACE);
    may_fault(me, "allocate", CW_ERROR_NO_SPACE);
    *segment = object_new(me->rank, CW_HOST, USE_SEGMENT, size);
    object_of(*segment)->known = order_share();
    *address = address_of(*segment);
    return succeed(me);
}

cw_status cw_shared_attach(cw_context *me, uint32_t key, cw_ptr *address) {
    BEGIN_GIVING(me, address);
    struct range segment = *segment_of(me, key);
    require(me, segment.words != 0, CW_ERROR_NOT_FOUND);
    order_learn(object_of(segment)->known);
    segment.viewer = (uint8_t)me->rank;
    *address = address_of(segment);
    return succeed(me);
}

cw_status cw_host_register(cw_context *me, cw_ptr address, uint64_t size) {
    BEGIN(me);
    require_context(me);
    give_way(me, (struct work){0});
    struct range range;
    uint64_t offset = 0;
    require(me, look_up(me->rank, address, &range, &offset) && object_of(range)->memory == CW_HOST,
            CW_ERROR_INVALID_VALUE);
    range = resolve(me->rank, address, size);
    require(me, !is_pinned_by(me->rank, range), CW_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    require_memory(me, CW_PINNED, size);
    may_fault(me, "register", CW_ERROR_OUT_OF_MEMORY);
    me->self->pins[claim(&me->self->pin_count, PINS)] =
        (struct hold){(uint32_t)size, (uint32_t)offset, range};
    return succeed(me);
}

cw_status cw_host_unregister(cw_context *me, cw_ptr address) {
    BEGIN(me);
    require_context(me);
    give_way(me, (struct work){0});
    struct range range;
    uint64_t offset = 0;
    /* To CUDA, an address that is not mapped is like any other that it has never seen. */
    require(me, look_up(me->rank, address, &range, &offset), CW_ERROR_HOST_MEMORY_NOT_REGISTERED);
    for (uint32_t i = 0; i < PINS; i++) {
        const struct hold *pin = &me->self->pins[i];
        if (pin->size > 0 && address_of(pin->range) + pin->offset == address) {
            captures_check_unsafe(me);
            work_may_await_device(me->rank, QUEUE_HANDLER);
            work_queue(me->rank, QUEUE_HANDLER, (struct work){.kind = WORK_UNPIN, .value = i});
            return succeed(me);
        }
    }
    range.words = words_within(offset, 1);
    reject(me, kind_for_gpu(&range) == CW_HOST ? CW_ERROR_HOST_MEMORY_NOT_REGISTERED
                                               : CW_ERROR_INVALID_VALUE);
}

/* The word at `address`. */
static struct range find(cw_context *me, cw_ptr address) {
    struct range range;
    uint64_t offset = 0;
    require(me, look_up(me->rank, address, &range, &offset), CW_ERROR_INVALID_VALUE);
    range.words = words_within(offset, 1);
    return range;
}

cw_status cw_pointer_query(cw_context *me, cw_ptr address, cw_allocation *allocation) {
    BEGIN_GIVING(me, allocation);
    struct range range = find(me, address);
    *allocation = (cw_allocation){
        .base = base_of(range),
        .size = object_of(range)->size + 2 * (address_of(range) - base_of(range)),
        .buffer_id = base_of(range),
        .memory = kind_for_gpu(&range),
        .kind = (cw_memory)object_of(range)->kind,
        .handle_types = object_of(range)->handle_types,
    };
    allocation->size = allocation->kind == CW_VMM ? CW_GRANULARITY : allocation->size;
    return succeed(me);
}

cw_status cw_sync_memops(cw_context *me, cw_ptr address) {
    BEGIN(me);
    require_context(me);
    struct range range = find(me, address);
    require(me, kind_for_gpu(&range) != CW_HOST, CW_ERROR_INVALID_VALUE);
    require(me, object_of(range)->kind != CW_VMM, CW_ERROR_NOT_SUPPORTED);
    captures_check_unsafe(me);
    struct work wait = {.kind = WORK_NOTHING};
    wait.after[me->rank][0] = object_of(range)->last_memop[me->rank];
    object_of(range)->sync_memops[me->rank] = true;
    work_queue(me->rank, QUEUE_HANDLER, wait);
    return succeed(me);
}
