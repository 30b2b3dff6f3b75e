/* The correct parts of an RDMA get, for the hazards that need one. */
#ifndef PROTOCOLS_HAZARDS_BY_NIC_H
#define PROTOCOLS_HAZARDS_BY_NIC_H

#include "hazard.h"

static inline bool is_for_nic(cw_context *me, const cw_transfer *send) {
    return send->size > 0 && !cw_shares_memory(me, send->peer);
}

/* Announces a send whose bytes start its region. */
static inline cw_status offer_region(cw_context *me, const cw_transfer *send,
                                     const cw_region *region) {
    CW_TRY(cw_await_producer(me, send));
    return cw_announce(me, send->request, region, sizeof *region);
}

/* Reads the offered message to the start of `target`. The handler's note is a struct matched. */
static inline cw_status get_offer(cw_context *me, const cw_match *match, const cw_region *target,
                                  cw_completion_handler handler) {
    const cw_region *source = match->header;
    const cw_nic_transfer transfer = {.local = target->address,
                                      .local_region = *target,
                                      .remote = source->address,
                                      .remote_region = *source,
                                      .size = match->receive->size};
    const struct matched matched = matched_of(match);
    return cw_nic_get(me, &transfer, handler, &matched, sizeof matched);
}

/* Registers a request's buffer until unregister_request. */
static inline cw_status register_request(cw_context *me, const cw_transfer *transfer,
                                         const cw_region **region) {
    cw_region *kept = CW_STATE(me, cw_region, transfer->request);
    *region = kept;
    return cw_nic_register(me, transfer->buffer, transfer->size, kept);
}

static inline cw_status unregister_request(cw_context *me, cw_request request) {
    cw_region *kept = CW_STATE(me, cw_region, request);
    CW_TRY(cw_nic_deregister(me, kept));
    *kept = (cw_region){0};
    return CW_OK;
}

/* The handlers that end a send which was given to register_request. */
static inline cw_status unregister_finished(cw_context *me, const cw_message *message) {
    CW_TRY(unregister_request(me, *(const cw_request *)message->data));
    return on_finished(me, message);
}

static inline cw_status unregister_declined(cw_context *me, const cw_transfer *send) {
    CW_STATE(me, struct turn, send->peer)->send = 0;
    return unregister_request(me, send->request);
}

#endif
