/* mem_pools.h. No address is reused: a use that would show it is unordered with the free. */
#include "tests/trust/reference/calls/calls.h"

#include <string.h>

/* One more than its index, or zero for the default pool. */
static uint8_t number_of(cw_context *me, cw_mem_pool pool) {
    require_context(me);
    if (pool == CW_DEFAULT_MEM_POOL) {
        return 0;
    }
    const int index = handle_index(HANDLE_MEM_POOL, me->rank, pool);
    require(me, index >= 0 && me->self->mem_pools[index].exists, CW_ERROR_INVALID_VALUE);
    return (uint8_t)(index + 1);
}

static struct mem_pool pool_numbered(const cw_context *me, uint8_t number) {
    return number > 0 ? me->self->mem_pools[number - 1]
                      : (struct mem_pool){.creator = (uint8_t)me->rank};
}

static cw_mem_pool pool_new(cw_context *me, int creator, int index, unsigned handle_types) {
    const uint8_t own = claim(&me->self->mem_pool_count, MEM_POOLS);
    me->self->mem_pools[own] =
        (struct mem_pool){true, (uint8_t)creator, (uint8_t)index, (uint8_t)handle_types,
                          share_gpu(me->rank, creator) ? CW_ACCESS_READ_WRITE : CW_ACCESS_NONE};
    return handle_new(HANDLE_MEM_POOL, me->rank, own);
}

cw_status cw_mem_pool_create(cw_context *me, unsigned handle_types, cw_mem_pool *pool) {
    BEGIN_GIVING(me, pool);
    require_context(me);
    require_handle_types(me, handle_types);
    captures_check_unsafe(me);
    *pool = pool_new(me, me->rank, me->self->mem_pool_count, handle_types);
    return succeed(me);
}

cw_status cw_mem_pool_destroy(cw_context *me, cw_mem_pool pool) {
    BEGIN(me);
    require(me, pool != CW_DEFAULT_MEM_POOL, CW_ERROR_INVALID_VALUE);
    give_way(me, (struct work){0});
    const uint8_t number = number_of(me, pool);
    captures_check_unsafe(me);
    me->self->mem_pools[number - 1].exists = false;
    return succeed(me);
}

cw_status cw_alloc_async(cw_context *me, cw_mem_pool pool, uint64_t size, cw_stream stream,
                         cw_ptr *address) {
    BEGIN_GIVING(me, address);
    const uint8_t number = number_of(me, pool);
    stream_of(me, stream);
    require(me, pool_numbered(me, number).creator == me->rank, CW_ERROR_INVALID_VALUE);
    require_memory(me, CW_DEVICE, size);
    const int queue = stream_with_room(me, stream);
    may_fault(me, "allocate", CW_ERROR_OUT_OF_MEMORY);
    const struct range range = object_new(me->rank, CW_POOL, USE_PROTOCOL, size);
    struct object *object = object_of(range);
    object->is_pending = true;
    object->pools[me->rank] = number;
    object->handle_types = pool_numbered(me, number).handle_types;
    work_queue(me->rank, queue, (struct work){.kind = WORK_ALLOCATE, .to = range});
    *address = address_of(range);
    return succeed(me);
}

void free_from_pool(cw_context *me, int queue, struct range range) {
    object_of(range)->given_back[me->rank] = true;
    me->self->released = true;
    if (is_mapping(range)) {
        work_queue(me->rank, queue,
                   (struct work){.kind = WORK_CLOSE, .owner = range.owner, .value = range.object});
    } else {
        queue_free(me->rank, queue, range);
    }
}

cw_status cw_free_async(cw_context *me, cw_ptr address, cw_stream stream) {
    BEGIN(me);
    if (address == 0) {
        return succeed(me);
    }
    stream_of(me, stream);
    give_way(me, (struct work){0});
    struct range range;
    uint64_t offset = 0;
    require(me,
            look_up(me->rank, address, &range, &offset) && offset == 0 &&
                object_of(range)->kind == CW_POOL && object_of(range)->use == USE_PROTOCOL,
            CW_ERROR_INVALID_VALUE);
    captures_check_unsafe(me);
    free_from_pool(me, stream_with_room(me, stream), range);
    return succeed(me);
}

static void withdraw_from_kernels(cw_context *me, uint8_t number) {
    const uint8_t creator = pool_numbered(me, number).creator;
    for (uint8_t i = 0; i < world.ranks[creator].object_count; i++) {
        const struct range import = {
            .owner = creator, .object = i, .viewer = (uint8_t)me->rank, .by_kernel = true};
        if (object_of(import)->pools[me->rank] == number) {
            order_withdraw_right(import, false);
        }
    }
}

cw_status cw_mem_pool_set_access(cw_context *me, cw_mem_pool pool, int device, cw_access access) {
    BEGIN(me);
    const uint8_t number = number_of(me, pool);
    give_way(me, (struct work){0});
    gpu_numbered(me, device);
    require(me, access != CW_ACCESS_READ, CW_ERROR_INVALID_VALUE);
    const struct grantee grantee =
        grantee_of(me, device, pool_numbered(me, number).creator, access);
    require(me, !grantee.is_home || access != CW_ACCESS_NONE, CW_ERROR_INVALID_DEVICE);
    captures_check_unsafe(me);
    if (grantee.is_own && !grantee.is_home) {
        if (access < pool_numbered(me, number).access) {
            withdraw_from_kernels(me, number);
        }
        me->self->mem_pools[number - 1].access = (uint8_t)access;
    }
    return succeed(me);
}

cw_status cw_mem_pool_export(cw_context *me, cw_mem_pool pool, cw_handle_type type,
                             cw_shareable *shareable) {
    BEGIN_GIVING(me, shareable);
    const struct mem_pool found = pool_numbered(me, number_of(me, pool));
    const cw_shareable exported = export_as(
        me, (struct export){SHARED_POOL, found.creator, found.index}, found.handle_types, type);
    captures_check_unsafe(me);
    *shareable = exported;
    return succeed(me);
}

cw_status cw_mem_pool_import(cw_context *me, const cw_shareable *shareable, cw_mem_pool *pool) {
    BEGIN_GIVING(me, pool);
    const struct export export = import_of(me, shareable, SHARED_POOL);
    require(me, world.ranks[export.owner].mem_pools[export.index].exists, CW_ERROR_INVALID_VALUE);
    captures_check_unsafe(me);
    may_fault(me, "open", CW_ERROR_MAP_FAILED);
    *pool = pool_new(me, export.owner, export.index, 0);
    return succeed(me);
}

cw_status cw_mem_pool_export_pointer(cw_context *me, cw_ptr address, cw_mem_pool_pointer *pointer) {
    BEGIN_GIVING(me, pointer);
    require_context(me);
    struct range range;
    require(me,
            look_up(me->rank, address, &range, &(uint64_t){0}) && !is_mapping(range) &&
                object_of(range)->kind == CW_POOL && object_of(range)->handle_types != 0,
            CW_ERROR_INVALID_VALUE);
    captures_check_unsafe(me);
    const struct export export = {SHARED_POINTER, range.owner, range.object};
    *pointer = (cw_mem_pool_pointer){.base = base_of(range), .size = object_of(range)->size};
    memcpy(pointer->bytes, &export, sizeof export);
    return succeed(me);
}

cw_status cw_mem_pool_import_pointer(cw_context *me, cw_mem_pool pool,
                                     const cw_mem_pool_pointer *pointer, cw_ptr *base) {
    BEGIN_GIVING(me, base);
    const uint8_t number = number_of(me, pool);
    const struct mem_pool found = pool_numbered(me, number);
    struct export export;
    memcpy(&export, pointer->bytes, sizeof export);
    give_way(me, (struct work){0});
    struct range range = {
        .owner = export.owner, .object = export.index, .viewer = (uint8_t)me->rank};
    struct object *object = object_of(range);
    require(me,
            export.what == SHARED_POINTER && is_mapping(range) && found.creator == export.owner &&
                object->pools[export.owner] == found.index + 1,
            CW_ERROR_INVALID_VALUE);
    captures_check_unsafe(me);
    if (object->freed) {
        fail_silently(FAILURE_BAD_ACCESS, "pool memory is imported after it was freed");
    }
    if (object->opens[me->rank] > 0) {
        give_up("a rank has two imports of one allocation");
    }
    may_fault(me, "open", CW_ERROR_MAP_FAILED);
    object->opens[me->rank] = 1;
    object->pools[me->rank] = number;
    me->self->may_alias |= me->self->released;
    range.unmappings = object->unmappings[me->rank];
    *base = base_of(range);
    return succeed(me);
}

void check_pool_leaks(int rank) {
    for (int i = 0; i < MEM_POOLS; i++) {
        const struct mem_pool *pool = &world.ranks[rank].mem_pools[i];
        if (pool->exists && pool->creator != rank) {
            fail(FAILURE_LEAK, "an import of a pool is left");
        }
    }
}
