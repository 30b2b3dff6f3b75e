#include "harness/driver/perform.h"

cw_status cw_send_message(cw_context *me, int peer, uint32_t lane, uint32_t id, const void *data,
                          size_t size) {
    require_rank(me, __func__, peer);
    require_bytes(me, __func__, data, size);
    if (lane >= CW_LANES) {
        context_fail(me, FINDING_MISUSE, "cw_send_message was given lane %u, but lanes are 0 to %u",
                     lane, CW_LANES - 1);
    }
    const cw_path *path = context_path(me);
    if (path->on_message == NULL) {
        context_fail(me, FINDING_MISUSE, "%s sends a message, but has no on_message to take it",
                     path->name);
    }
    struct call call;
    call_start(&call, CALL_SEND_MESSAGE);
    call.message.peer = peer;
    call.message.path = me->path;
    call.message.lane = lane;
    call.message.depth = path->lane_depth[lane];
    call.message.id = id;
    call.message.data = size > 0 ? data : "";
    call.message.size = size;
    return call_perform(me, &call);
}
