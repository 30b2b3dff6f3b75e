#include "harness/driver/perform.h"

int cw_rank(cw_context *me) {
    return me->rank;
}

int cw_rank_count(cw_context *me) {
    return me->run->rank_count;
}

int cw_node_of(cw_context *me, int rank) {
    require_rank(me, __func__, rank);
    return me->run->places[rank].node;
}

static int count_ranks_on_node(const struct run *run, int node, int below_rank) {
    int count = 0;
    for (int rank = 0; rank < below_rank; rank++) {
        count += run->places[rank].node == node;
    }
    return count;
}

int cw_local_rank(cw_context *me, int rank) {
    require_rank(me, __func__, rank);
    return count_ranks_on_node(me->run, me->run->places[rank].node, rank);
}

int cw_local_count(cw_context *me) {
    return count_ranks_on_node(me->run, me->run->places[me->rank].node, me->run->rank_count);
}

cw_status cw_device_get(cw_context *me, int *device) {
    struct call call;
    call_start(&call, CALL_DEVICE_GET);
    return call_ask(me, &call, device, sizeof *device);
}

cw_status cw_device_count(cw_context *me, int *count) {
    struct call call;
    call_start(&call, CALL_DEVICE_COUNT);
    return call_ask(me, &call, count, sizeof *count);
}

cw_status cw_device_bus_id(cw_context *me, int device, uint64_t *bus_id) {
    struct call call;
    call_start(&call, CALL_DEVICE_BUS_ID);
    call.device.number = device;
    return call_ask(me, &call, bus_id, sizeof *bus_id);
}

cw_status cw_device_by_bus_id(cw_context *me, uint64_t bus_id, int *device) {
    struct call call;
    call_start(&call, CALL_DEVICE_BY_BUS_ID);
    call.device.bus_id = bus_id;
    return call_ask(me, &call, device, sizeof *device);
}

cw_status cw_can_access_peer(cw_context *me, int device, int peer_device, bool *can) {
    struct call call;
    call_start(&call, CALL_CAN_ACCESS_PEER);
    call.device.number = device;
    call.device.peer = peer_device;
    return call_ask(me, &call, can, sizeof *can);
}

static cw_status switch_peer(cw_context *me, enum call_kind kind, int peer_device) {
    struct call call;
    call_start(&call, kind);
    call.device.peer = peer_device;
    return call_perform(me, &call);
}

cw_status cw_peer_enable(cw_context *me, int peer_device) {
    return switch_peer(me, CALL_PEER_ENABLE, peer_device);
}

cw_status cw_peer_disable(cw_context *me, int peer_device) {
    return switch_peer(me, CALL_PEER_DISABLE, peer_device);
}

static cw_status gather(cw_context *me, const char *function, cw_scope scope, const void *mine,
                        size_t size, void *all) {
    if (scope != CW_NODE && scope != CW_WORLD) {
        context_fail(me, FINDING_MISUSE, "%s was given the unknown scope %d", function, (int)scope);
    }
    char nothing = 0;
    struct call call;
    call_start(&call, CALL_ALLGATHER);
    call.gather.scope = scope;
    call.gather.mine = size > 0 ? mine : "";
    call.gather.size = size;
    call.gather.all = size > 0 ? all : &nothing;
    return call_perform_as(me, &call, function);
}

cw_status cw_barrier(cw_context *me, cw_scope scope) {
    return gather(me, __func__, scope, NULL, 0, NULL);
}

cw_status cw_allgather(cw_context *me, cw_scope scope, const void *mine, size_t size, void *all) {
    require_bytes(me, __func__, mine, size);
    require_bytes(me, __func__, all, size);
    return gather(me, __func__, scope, mine, size, all);
}

/* The reduction travels with the value, so that ranks that disagree about it are noticed. */
struct contribution {
    int64_t value;
    int64_t reduction;
};

static int64_t reduce(cw_reduction reduction, int64_t left, int64_t right) {
    if (reduction == CW_SUM) {
        return (int64_t)((uint64_t)left + (uint64_t)right);
    }
    return reduction == CW_MIN ? MIN(left, right) : MAX(left, right);
}

cw_status cw_allreduce(cw_context *me, cw_scope scope, cw_reduction reduction, int64_t value,
                       int64_t *result) {
    REQUIRE_POINTER(me, result);
    if (reduction != CW_SUM && reduction != CW_MIN && reduction != CW_MAX) {
        context_fail(me, FINDING_MISUSE, "cw_allreduce was given the unknown reduction %d",
                     (int)reduction);
    }
    const struct contribution mine = {value, reduction};
    struct contribution all[CW_RANKS_MAX] = {{0}};
    CW_TRY(gather(me, __func__, scope, &mine, sizeof mine, all));

    const int count = scope == CW_NODE ? cw_local_count(me) : cw_rank_count(me);
    for (int i = 0; i < count; i++) {
        if (all[i].reduction != mine.reduction) {
            context_fail(me, FINDING_MISUSE,
                         "cw_allreduce met a different collective or reduction on another rank");
        }
        *result = i == 0 ? all[i].value : reduce(reduction, *result, all[i].value);
    }
    return CW_OK;
}
