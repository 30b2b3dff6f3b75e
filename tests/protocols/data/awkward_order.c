/* Rank 0 sends a long, an empty, a short and another long message, to rank 1 and to itself, from a
 * stream of its own. Each is received only after the ones that were sent later. */
#include <causeway/workload.h>

enum { MESSAGES = 4 };

static cw_span new_span(cw_app *app, int tag, cw_app_stream stream) {
    const uint64_t sizes[MESSAGES] = {cw_app_size(app), 0, 8, cw_app_size(app)};
    const uint64_t size = sizes[tag];
    return (cw_span){
        .buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size, .stream = stream};
}

static void list(cw_app *app) {
    if (cw_app_rank(app) == 0) {
        const cw_app_stream stream = cw_app_stream_create(app);
        for (int i = 0; i < 2 * MESSAGES; i++) {
            const cw_span span = new_span(app, i % MESSAGES, stream);
            cw_app_produce(app, span, CW_ASYNC);
            cw_app_send(app, span, i / MESSAGES, i % MESSAGES);
        }
    }
    for (int tag = MESSAGES - 1; tag >= 0 && cw_app_rank(app) < 2; tag--) {
        cw_app_wait(app, cw_app_receive(app, new_span(app, tag, 0), 0, tag));
    }
    cw_app_wait_all(app);
}

CW_WORKLOAD(awkward_order) = {
    .version = CW_VERSION,
    .name = "awkward_order",
    .summary = "Receives in the reverse order of the sends, self sends included",
    .minimum_ranks = 2,
    .list = list,
};
