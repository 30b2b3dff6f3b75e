/* ipc.h. A handle holds one more than its exporter, and the index of the object or event. */
#include "tests/trust/reference/calls/calls.h"

static cw_ipc_handle handle_for(int exporter, int index) {
    return (cw_ipc_handle){{(uint8_t)(exporter + 1), (uint8_t)index}};
}

static int exporter_within_reach(cw_context *me, const cw_ipc_handle *handle, cw_status if_blank) {
    const int exporter = handle->bytes[0] - 1;
    const int *gpu_of = machine.hardware.gpu_of;
    require_context(me);
    give_way(me, (struct work){0});
    require(me, exporter >= 0, if_blank);
    require(me, share_node(me->rank, exporter), CW_ERROR_INVALID_HANDLE);
    require(me, exporter != me->rank, CW_ERROR_INVALID_CONTEXT);
    require(me, share_gpu(me->rank, exporter) || are_peers(gpu_of[me->rank], gpu_of[exporter]),
            CW_ERROR_PEER_ACCESS_UNSUPPORTED);
    return exporter;
}

cw_status cw_ipc_export(cw_context *me, cw_ptr address, cw_ipc_memory *memory) {
    BEGIN_GIVING(me, memory);
    require_context(me);
    struct range range;
    uint64_t offset = 0;
    require(me,
            look_up(me->rank, address, &range, &offset) && !is_mapping(range) &&
                object_of(range)->memory == CW_DEVICE && object_of(range)->kind == 0,
            CW_ERROR_INVALID_VALUE);
    *memory = (cw_ipc_memory){
        .handle = handle_for(me->rank, range.object),
        .base = base_of(range),
        .size = object_of(range)->size + 2 * (address_of(range) - base_of(range)),
    };
    return succeed(me);
}

/* Only then can another of the exporter's allocations lie where the mapping's does. */
static bool maps_freed_memory(int rank, int exporter, const struct object *besides) {
    for (int i = 0; i < OBJECTS; i++) {
        const struct object *object = &world.ranks[exporter].objects[i];
        if (object != besides && object->kind == 0 && object->opens[rank] > 0 &&
            (object->freed || besides->freed)) {
            return true;
        }
    }
    return false;
}

cw_status cw_ipc_open(cw_context *me, const cw_ipc_memory *memory, unsigned flags, cw_ptr *base) {
    BEGIN_GIVING(me, base);
    require(me, flags == 0, CW_ERROR_INVALID_VALUE);
    const int exporter = exporter_within_reach(me, &memory->handle, CW_ERROR_INVALID_VALUE);
    struct range range = {
        .owner = (uint8_t)exporter, .object = memory->handle.bytes[1], .viewer = (uint8_t)me->rank};
    struct object *object = object_of(range);
    if (object->freed && choose()) {
        reject(me, choose() ? CW_ERROR_MAP_FAILED : CW_ERROR_INVALID_VALUE);
    }
    if (machine.settings.old_ipc_driver && maps_freed_memory(me->rank, exporter, object)) {
        report.depends_on_addresses = true;
        give_up("two mappings may or may not overlap");
    }
    require(me, !machine.settings.old_ipc_driver || object->opens[me->rank] == 0,
            CW_ERROR_ALREADY_MAPPED);
    may_fault(me, "open", CW_ERROR_MAP_FAILED);
    if (!share_gpu(me->rank, exporter)) {
        require_room_for_peer(me, machine.hardware.gpu_of[exporter]);
    }
    object->opens[me->rank]++;
    me->self->may_alias |= me->self->released;
    range.unmappings = object->unmappings[me->rank];
    *base = base_of(range);
    return succeed(me);
}

cw_status cw_ipc_close(cw_context *me, cw_ptr base) {
    BEGIN(me);
    require_context(me);
    struct range range;
    uint64_t offset = 0;
    require(me,
            look_up(me->rank, base, &range, &offset) && is_mapping(range) &&
                object_of(range)->kind == 0 && base == base_of(range),
            CW_ERROR_INVALID_VALUE);
    work_may_await_device(me->rank, QUEUE_HANDLER);
    work_queue(me->rank, QUEUE_HANDLER,
               (struct work){.kind = WORK_CLOSE, .owner = range.owner, .value = range.object});
    return succeed(me);
}

cw_status cw_ipc_export_event(cw_context *me, cw_event event, cw_ipc_handle *handle) {
    BEGIN_GIVING(me, handle);
    const struct event *own = event_of(me, event);
    require(me, own->interprocess && own->owner == me->rank, CW_ERROR_INVALID_HANDLE);
    *handle = handle_for(me->rank, own->index);
    return succeed(me);
}

cw_status cw_ipc_open_event(cw_context *me, const cw_ipc_handle *handle, cw_event *event) {
    BEGIN_GIVING(me, event);
    const int exporter = exporter_within_reach(me, handle, CW_ERROR_MAP_FAILED);
    if (world.ranks[exporter].events[handle->bytes[1]].destroyed) {
        fail(FAILURE_MISUSE, "an event is opened after its exporter destroyed it");
    }
    may_fault(me, "open", CW_ERROR_MAP_FAILED);
    *event = event_new(me, exporter, handle->bytes[1], true);
    return succeed(me);
}
