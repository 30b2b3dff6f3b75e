/* Pageable shared memory for one message from each rank to each, with room for flags in front. */
#ifndef PROTOCOLS_HAZARDS_MAILBOX_H
#define PROTOCOLS_HAZARDS_MAILBOX_H

#include "hazard.h"

#define MAILBOX_FLAG_BYTES (4 * CW_KIB)
#define MAILBOX_BYTES (4 * CW_MIB)

/* An on_init. */
static inline cw_status mailboxes_create(cw_context *me) {
    return cw_grid_create(me, MAILBOX_FLAG_BYTES + MAILBOX_BYTES, 0, CW_STATE(me, cw_grid, 0));
}

/* An on_device, for a path whose streams use the flags. */
static inline cw_status mailboxes_pin(cw_context *me) {
    cw_grid_pin(me, CW_VIEW(me, cw_grid, 0));
    return CW_OK;
}

static inline cw_ptr mailbox_flags(cw_context *me, int sender, int receiver) {
    return cw_grid_part(me, CW_VIEW(me, cw_grid, 0), sender, receiver);
}

static inline cw_ptr mailbox(cw_context *me, int sender, int receiver) {
    return mailbox_flags(me, sender, receiver) + MAILBOX_FLAG_BYTES;
}

static inline bool mailbox_fits(cw_context *me, const cw_transfer *send) {
    return cw_shares_memory(me, send->peer) && send->size <= MAILBOX_BYTES;
}

/* An on_send. The message is in its mailbox before it is announced. */
static inline cw_status offer_by_mailbox(cw_context *me, const cw_transfer *send) {
    if (!mailbox_fits(me, send) || !take_turn(me, send)) {
        return CW_DECLINE;
    }
    CW_TRY(cw_await_producer(me, send));
    CW_TRY(cw_copy(me, mailbox(me, cw_rank(me), send->peer), send->buffer, send->size));
    return cw_announce(me, send->request, NULL, 0);
}

#endif
