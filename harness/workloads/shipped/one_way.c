/* Workloads in which rank 0 sends to rank 1. Any other ranks only start up and finish. */
#include "harness/workloads/shipped/rounds.h"

static void post_one_way(const struct round *round) {
    if (round->rank == 0) {
        cw_app_send(round->app, round->out.first, 1, 0);
    } else {
        cw_app_receive(round->app, round->in.first, 0, 0);
    }
}

static void list_one_way(cw_app *app, uint64_t size) {
    const int rank = cw_app_rank(app);
    struct round_plan plan = round_plan(app, rank == 0, rank == 1, 1, post_one_way);
    plan.out_size = size;
    plan.in_size = size;
    plan.bytes = size;
    rounds_list(app, plan);
}

static void list_send(cw_app *app) {
    list_one_way(app, cw_app_size(app));
}

CW_WORKLOAD(send) = {
    .version = CW_VERSION,
    .name = "send",
    .summary = "Rank 0 sends to rank 1",
    .minimum_ranks = 2,
    .list = list_send,
};

static void list_ramp(cw_app *app) {
    if (cw_app_size(app) == 0) {
        list_one_way(app, 0);
    }
    for (uint64_t size = 1; size != 0 && size <= cw_app_size(app); size *= 2) {
        list_one_way(app, size);
    }
}

CW_WORKLOAD(ramp) = {
    .version = CW_VERSION,
    .name = "ramp",
    .summary = "Rank 0 sends 1, 2, 4... bytes to rank 1, up to the size, each from a new buffer",
    .minimum_ranks = 2,
    .list = list_ramp,
};

/* As in the OSU benchmark, a short reply tells the sender that the whole window has arrived. */
enum { REPLY_BYTES = 4 };

static void post_window(const struct round *round) {
    const int window = (int)cw_app_argument(round->app, "window");
    for (int i = 0; i < window; i++) {
        if (round->rank == 0) {
            cw_app_send(round->app, slot_span(&round->out, i), 1, 0);
        } else {
            cw_app_receive(round->app, slot_span(&round->in, i), 0, 0);
        }
    }
    cw_app_wait_all(round->app);
    if (round->rank == 0) {
        cw_app_receive(round->app, round->in.first, 1, 1);
    } else {
        cw_app_send(round->app, round->out.first, 0, 1);
    }
}

static void list_bandwidth(cw_app *app) {
    const int window = (int)cw_app_argument(app, "window");
    struct round_plan plan = round_plan(app, 0, 0, window, post_window);
    if (cw_app_rank(app) == 0) {
        plan.out_slots = window;
        plan.in_slots = 1;
        plan.in_size = REPLY_BYTES;
    } else if (cw_app_rank(app) == 1) {
        plan.in_slots = window;
        plan.out_slots = 1;
        plan.out_size = REPLY_BYTES;
    }
    rounds_list(app, plan);
}

CW_WORKLOAD(bandwidth) = {
    .version = CW_VERSION,
    .name = "bandwidth",
    .summary = "Rank 0 sends a window of messages to rank 1, which then replies",
    .minimum_ranks = 2,
    .list = list_bandwidth,
};
