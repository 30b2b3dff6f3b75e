/* What the hazards have in common, so that each file holds little more than its mistake. They
 * include this by its bare name, which lets `causeway check --protocol` compile one in place. */
#ifndef PROTOCOLS_HAZARDS_HAZARD_H
#define PROTOCOLS_HAZARDS_HAZARD_H

#include <causeway/paths.h>

#define HAZARD_FIXED(remedy)                                                                       \
    { .name = "fixed", .type = CW_SWITCH, .summary = (remedy), .design = true }

/* The parameters of a hazard that has no other. */
#define HAZARD_PARAMETERS(remedy) ((const cw_parameter[]){HAZARD_FIXED(remedy), {0}})

/* The id, and the lane, of the receiver's word that it is done with a send. */
enum { FINISHED };

struct matched {
    cw_request receive;
    cw_request send;
};

/* The send that a connection is busy with, for paths that serve one at a time. */
struct turn {
    cw_request send;
};

static inline bool is_fixed(cw_context *me) {
    return cw_setting(me, "fixed") != 0;
}

static inline struct matched matched_of(const cw_match *match) {
    return (struct matched){match->receive->request, match->send};
}

/* False if the connection is busy. It is free again once the send has finished. */
static inline bool take_turn(cw_context *me, const cw_transfer *send) {
    struct turn *turn = CW_STATE(me, struct turn, send->peer);
    if (turn->send != 0) {
        return false;
    }
    turn->send = send->request;
    return true;
}

/* Completes the receive, and tells the sender to complete the send. */
static inline cw_status finish(cw_context *me, struct matched matched) {
    CW_TRY(
        CW_SEND(me, cw_transfer_of(me, matched.receive)->peer, FINISHED, FINISHED, matched.send));
    return cw_complete(me, matched.receive);
}

/* A completion handler whose note is a struct matched. */
static inline cw_status finish_when_done(cw_context *me, const cw_completion *done) {
    return finish(me, *(const struct matched *)done->note);
}

/* The handler for FINISHED. */
static inline cw_status on_finished(cw_context *me, const cw_message *message) {
    CW_STATE(me, struct turn, message->peer)->send = 0;
    return cw_complete(me, *(const cw_request *)message->data);
}

#endif
