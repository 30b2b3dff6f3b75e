/* Workloads in which ranks 0 and 1 send to each other. Any others only start up and finish. */
#include "harness/workloads/shipped/rounds.h"

static struct round_plan pair_plan(cw_app *app, void (*post)(const struct round *round)) {
    const int slots = cw_app_rank(app) < 2;
    return round_plan(app, slots, slots, 2, post);
}

static cw_app_request send_to_partner(const struct round *round) {
    return cw_app_send(round->app, round->out.first, 1 - round->rank, 0);
}

static cw_app_request receive_from_partner(const struct round *round) {
    return cw_app_receive(round->app, round->in.first, 1 - round->rank, 0);
}

static void send_then_receive(const struct round *round) {
    cw_app_wait(round->app, send_to_partner(round));
    receive_from_partner(round);
}

static void receive_then_send(const struct round *round) {
    cw_app_wait(round->app, receive_from_partner(round));
    send_to_partner(round);
}

static void list_pingpong(cw_app *app) {
    struct round_plan plan =
        pair_plan(app, cw_app_rank(app) == 0 ? send_then_receive : receive_then_send);
    plan.legs = 2;
    rounds_list(app, plan);
}

CW_WORKLOAD(pingpong) = {
    .version = CW_VERSION,
    .name = "pingpong",
    .summary = "Rank 0 sends to rank 1, which then sends back",
    .minimum_ranks = 2,
    .list = list_pingpong,
};

static void post_both(const struct round *round) {
    receive_from_partner(round);
    send_to_partner(round);
}

static void list_exchange(cw_app *app) {
    rounds_list(app, pair_plan(app, post_both));
}

CW_WORKLOAD(exchange) = {
    .version = CW_VERSION,
    .name = "exchange",
    .summary = "Ranks 0 and 1 both post a receive, then send",
    .minimum_ranks = 2,
    .list = list_exchange,
};

static void list_head_to_head(cw_app *app) {
    rounds_list(app, pair_plan(app, send_then_receive));
}

CW_WORKLOAD(head_to_head) = {
    .version = CW_VERSION,
    .name = "head-to-head",
    .summary = "Ranks 0 and 1 both finish a send before they receive, which needs buffering",
    .minimum_ranks = 2,
    .list = list_head_to_head,
};
