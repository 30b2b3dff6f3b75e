/* One path of a user's own between the library's eager and staged paths: a device message of up to
 * 1 MiB crosses in one piece, through a shared segment made for it. */
#include <causeway/paths.h>

struct sent {
    uint32_t count;
};

static cw_status on_send(cw_context *me, const cw_transfer *send) {
    if (send->size > CW_MIB || !cw_shares_memory(me, send->peer)) {
        return CW_DECLINE;
    }
    const uint32_t key =
        CW_STATE(me, struct sent, 0)->count++ * CW_RANKS_MAX + (uint32_t)cw_rank(me);
    cw_ptr segment = 0;
    CW_TRY(cw_shared_create(me, key, send->size, &segment));
    CW_TRY(cw_await_producer(me, send));
    CW_TRY(cw_copy(me, segment, send->buffer, send->size));
    return cw_announce(me, send->request, &key, sizeof key);
}

static cw_status on_match(cw_context *me, const cw_match *match) {
    const cw_transfer *receive = match->receive;
    cw_ptr segment = 0;
    CW_TRY(cw_shared_attach(me, *(const uint32_t *)match->header, &segment));
    CW_TRY(cw_unpack(me, receive, segment, 0, receive->size, CW_DEFAULT_STREAM));
    CW_TRY(cw_stream_synchronize(me, CW_DEFAULT_STREAM));
    CW_TRY(CW_SEND(me, receive->peer, 0, 0, match->send));
    return cw_complete(me, receive->request);
}

static cw_status on_message(cw_context *me, const cw_message *message) {
    return cw_complete(me, *(const cw_request *)message->data);
}

static const cw_path whole_message = {
    .version = CW_VERSION,
    .name = "whole_message",
    .summary = "One copy into shared memory and one out",
    .send_memory = CW_DEVICE,
    .receive_memory = CW_DEVICE,
    .on_send = on_send,
    .on_match = on_match,
    .on_message = on_message,
};

CW_PROTOCOL(whole_message) = {
    .version = CW_VERSION,
    .name = "whole_message",
    .summary = "A path of one's own among the library's",
    .paths = CW_PATHS(&cw_path_eager, &whole_message, &cw_path_staged),
};
