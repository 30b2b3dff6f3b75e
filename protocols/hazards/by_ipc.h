/* The correct parts of an IPC get, for the hazards that need one. */
#ifndef PROTOCOLS_HAZARDS_BY_IPC_H
#define PROTOCOLS_HAZARDS_BY_IPC_H

#include "hazard.h"

static inline bool is_for_ipc(cw_context *me, const cw_transfer *send) {
    return send->size > 0 && send->peer != cw_rank(me) && cw_shares_memory(me, send->peer);
}

/* An on_send. The announcement's header is a cw_ipc_buffer. */
static inline cw_status offer_by_ipc(cw_context *me, const cw_transfer *send) {
    if (!is_for_ipc(me, send)) {
        return CW_DECLINE;
    }
    cw_ipc_buffer offer = {0};
    CW_TRY(cw_ipc_describe(me, send, &offer));
    CW_TRY(cw_await_producer(me, send));
    return cw_announce(me, send->request, &offer, sizeof offer);
}

/* Copies a contiguous message into the receive's buffer, and waits for the copy. */
static inline cw_status pull_now(cw_context *me, const cw_transfer *receive, cw_ptr source) {
    CW_TRY(cw_unpack(me, receive, source, 0, receive->size, CW_DEFAULT_STREAM));
    return cw_stream_synchronize(me, CW_DEFAULT_STREAM);
}

/* Gathers one value from each rank of the node, and allows IPC with the ranks whose value passes
 * `reaches`. */
static inline cw_status allow_ipc_where(cw_context *me, uint64_t mine,
                                        bool (*reaches)(cw_context *me, uint64_t theirs)) {
    uint64_t all[CW_RANKS_MAX];
    CW_TRY(cw_allgather(me, CW_NODE, &mine, sizeof mine, all));
    for (int peer = 0; peer < cw_rank_count(me); peer++) {
        if (peer != cw_rank(me) && cw_shares_memory(me, peer) &&
            reaches(me, all[cw_local_rank(me, peer)])) {
            cw_ipc_allow(me, peer);
        }
    }
    return CW_OK;
}

#endif
