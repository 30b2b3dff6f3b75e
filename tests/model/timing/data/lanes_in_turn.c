/* Its messages reach a busy rank out of their lanes' order, and one that is handled out of that
 * order costs an allocation. Only the first send, which opens the lanes, has them in order. */
#include <causeway/paths.h>

enum { LANES = 3 };

struct counts {
    uint32_t sends;
    uint32_t handled;
};

static cw_status take_time(cw_context *me) {
    cw_event event = 0;
    CW_TRY(cw_event_create(me, 0, &event));
    return cw_event_destroy(me, event);
}

static cw_status on_send(cw_context *me, const cw_transfer *send) {
    static const uint32_t later_order[LANES] = {0, 2, 1};
    const bool is_first = CW_STATE(me, struct counts, 0)->sends++ == 0;
    for (uint32_t i = 0; i < LANES; i++) {
        CW_TRY(cw_send_message(me, send->peer, is_first ? i : later_order[i], 0, NULL, 0));
        CW_TRY(take_time(me));
    }
    return CW_DECLINE;
}

static cw_status on_message(cw_context *me, const cw_message *message) {
    if (message->lane == CW_STATE(me, struct counts, 0)->handled++ % LANES) {
        return CW_OK;
    }
    cw_ptr memory = 0;
    CW_TRY(cw_alloc(me, CW_DEVICE, 1, &memory));
    return cw_free(me, memory);
}

static const cw_path lanes_path = {
    .version = CW_VERSION,
    .name = "lanes",
    .on_send = on_send,
    .on_message = on_message,
};

CW_PROTOCOL(lanes_in_turn) = {
    .version = CW_VERSION,
    .name = "lanes_in_turn",
    .paths = CW_PATHS(&lanes_path, &cw_path_eager, &cw_path_staged),
};
