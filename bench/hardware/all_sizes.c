/* A ring exchange at every size of interest up to the scenario's, in one run: starting a CUDA
 * process takes far longer than most messages do. */
#include <causeway/workload.h>

#define UNEVEN_SIZES_MAX (4 * CW_MIB)

static void exchange(cw_app *app, uint64_t size) {
    const int rank = cw_app_rank(app);
    const int count = cw_app_rank_count(app);
    const cw_span in = {.buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size};
    const cw_span out = {.buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size};
    cw_app_produce(app, out, (cw_producer)cw_app_argument(app, "producer"));
    cw_app_receive(app, in, (rank + count - 1) % count, 0);
    cw_app_send(app, out, (rank + 1) % count, 0);
    cw_app_wait_all(app);
    cw_app_free(app, in.buffer);
    cw_app_free(app, out.buffer);
}

static void list(cw_app *app) {
    exchange(app, 0);
    for (uint64_t size = 1; size <= cw_app_size(app); size *= 2) {
        exchange(app, size);
        if (size > 1 && size < cw_app_size(app) && size <= UNEVEN_SIZES_MAX) {
            exchange(app, size + 1);
        }
    }
}

CW_WORKLOAD(all_sizes) = {
    .version = CW_VERSION,
    .name = "all_sizes",
    .summary = "A ring at no bytes, at each power of two, and at one byte more up to 4 MiB",
    .minimum_ranks = 2,
    .list = list,
};
