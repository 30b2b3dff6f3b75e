/* Rank 0 has more buffers in flight towards rank 1 than a cache of IPC mappings holds. */
#include <causeway/workload.h>

enum { BUFFERS = 65 };

static void list(cw_app *app) {
    const uint64_t size = cw_app_size(app);
    for (int i = 0; cw_app_rank(app) < 2 && i < BUFFERS; i++) {
        const cw_span span = {.buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size};
        if (cw_app_rank(app) == 0) {
            cw_app_send(app, span, 1, 0);
        } else {
            cw_app_receive(app, span, 0, 0);
        }
    }
    cw_app_wait_all(app);
}

CW_WORKLOAD(many_buffers) = {
    .version = CW_VERSION, .name = "many_buffers", .minimum_ranks = 2, .list = list};
