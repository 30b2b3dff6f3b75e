/* Rank 0 has two messages in flight towards itself. */
#include <causeway/workload.h>

static cw_span new_span(cw_app *app) {
    const uint64_t size = cw_app_size(app);
    return (cw_span){.buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size};
}

static void list(cw_app *app) {
    for (int tag = 0; cw_app_rank(app) == 0 && tag < 2; tag++) {
        cw_app_receive(app, new_span(app), 0, tag);
        cw_app_send(app, new_span(app), 0, tag);
    }
    cw_app_wait_all(app);
}

CW_WORKLOAD(to_self) = {.version = CW_VERSION, .name = "to_self", .minimum_ranks = 1, .list = list};
