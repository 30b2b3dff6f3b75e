/* Rank 0 sends a buffer that a kernel on a stream of its own may still be writing. */
#include <causeway/workload.h>

static void list(cw_app *app) {
    const uint64_t size = cw_app_size(app);
    cw_span span = {.buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size};
    if (cw_app_rank(app) == 0) {
        span.stream = cw_app_stream_create(app);
        cw_app_produce(app, span, CW_ASYNC);
        cw_app_send(app, span, 1, 0);
    } else if (cw_app_rank(app) == 1) {
        cw_app_receive(app, span, 0, 0);
    }
    cw_app_wait_all(app);
}

CW_WORKLOAD(own_stream) = {
    .version = CW_VERSION, .name = "own_stream", .minimum_ranks = 2, .list = list};
