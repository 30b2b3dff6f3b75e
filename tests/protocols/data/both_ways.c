/* Two ranks each have two messages in flight towards the other. */
#include <causeway/workload.h>

static cw_span new_span(cw_app *app) {
    const uint64_t size = cw_app_size(app);
    return (cw_span){.buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size};
}

static void list(cw_app *app) {
    const int rank = cw_app_rank(app);
    for (int tag = 0; rank < 2 && tag < 2; tag++) {
        cw_app_receive(app, new_span(app), 1 - rank, tag);
        cw_app_send(app, new_span(app), 1 - rank, tag);
    }
    cw_app_wait_all(app);
}

CW_WORKLOAD(both_ways) = {
    .version = CW_VERSION, .name = "both_ways", .minimum_ranks = 2, .list = list};
