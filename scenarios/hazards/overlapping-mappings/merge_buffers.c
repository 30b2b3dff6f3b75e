/* Rank 0 sends from two buffers, frees both, and sends from a larger one that takes their place. */
#include <causeway/workload.h>

static cw_app_buffer transfer_from_new_buffer(cw_app *app, uint64_t size) {
    const cw_span span = {.buffer = cw_app_allocate(app, CW_DEVICE, size), .size = size};
    if (cw_app_rank(app) == 0) {
        cw_app_send(app, span, 1, 0);
    } else {
        cw_app_receive(app, span, 0, 0);
    }
    cw_app_wait_all(app);
    return span.buffer;
}

static void list(cw_app *app) {
    if (cw_app_rank(app) > 1) {
        return;
    }
    const cw_app_buffer first = transfer_from_new_buffer(app, cw_app_size(app));
    const cw_app_buffer second = transfer_from_new_buffer(app, cw_app_size(app));
    cw_app_free(app, first);
    cw_app_free(app, second);
    transfer_from_new_buffer(app, 2 * cw_app_size(app));
}

CW_WORKLOAD(merge_buffers) = {
    .version = CW_VERSION,
    .name = "merge-buffers",
    .summary = "Rank 0 sends from two buffers, then from one that replaces both",
    .minimum_ranks = 2,
    .list = list,
};
