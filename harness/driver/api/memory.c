#include "harness/driver/perform.h"

static void start_on_range(struct call *call, enum call_kind kind, cw_ptr address, uint64_t size) {
    call_start(call, kind);
    call->memory.address = address;
    call->memory.size = size;
}

static cw_status perform_on_range(cw_context *me, enum call_kind kind, cw_ptr address,
                                  uint64_t size) {
    struct call call;
    start_on_range(&call, kind, address, size);
    return call_perform(me, &call);
}

static cw_status refuse_empty(cw_context *me, enum call_kind kind) {
    return call_refuse(me, kind, CW_ERROR_INVALID_VALUE, "the size is zero");
}

cw_status cw_alloc(cw_context *me, cw_memory memory, uint64_t size, cw_ptr *address) {
    if (memory != CW_DEVICE && memory != CW_HOST && memory != CW_PINNED) {
        context_fail(me, FINDING_MISUSE, "cw_alloc was given %d, which is not one kind of memory",
                     (int)memory);
    }
    if (size == 0) {
        return refuse_empty(me, CALL_ALLOC);
    }
    struct call call;
    start_on_range(&call, CALL_ALLOC, 0, size);
    call.memory.kind = memory;
    return call_ask(me, &call, address, sizeof *address);
}

cw_status cw_free(cw_context *me, cw_ptr address) {
    return perform_on_range(me, CALL_FREE, address, 0);
}

static cw_status map_segment(cw_context *me, enum call_kind kind, uint32_t key, uint64_t size,
                             cw_ptr *address) {
    struct call call;
    start_on_range(&call, kind, 0, size);
    call.memory.key = (uint64_t)(uint32_t)me->path << 32 | key;
    return call_ask(me, &call, address, sizeof *address);
}

cw_status cw_shared_create(cw_context *me, uint32_t key, uint64_t size, cw_ptr *address) {
    if (size == 0) {
        return refuse_empty(me, CALL_SHARED_CREATE);
    }
    return map_segment(me, CALL_SHARED_CREATE, key, size, address);
}

cw_status cw_shared_attach(cw_context *me, uint32_t key, cw_ptr *address) {
    return map_segment(me, CALL_SHARED_ATTACH, key, 0, address);
}

cw_status cw_host_register(cw_context *me, cw_ptr address, uint64_t size) {
    if (size == 0) {
        return refuse_empty(me, CALL_HOST_REGISTER);
    }
    return perform_on_range(me, CALL_HOST_REGISTER, address, size);
}

cw_status cw_host_unregister(cw_context *me, cw_ptr address) {
    return perform_on_range(me, CALL_HOST_UNREGISTER, address, 0);
}

cw_status cw_pointer_query(cw_context *me, cw_ptr address, cw_allocation *allocation) {
    struct call call;
    start_on_range(&call, CALL_POINTER_QUERY, address, 0);
    return call_ask(me, &call, allocation, sizeof *allocation);
}

cw_status cw_sync_memops(cw_context *me, cw_ptr address) {
    return perform_on_range(me, CALL_SYNC_MEMOPS, address, 0);
}
