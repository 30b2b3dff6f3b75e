/* Workloads in which every rank does the same: with nobody, itself or its neighbours. */
#include "harness/workloads/shipped/rounds.h"

enum { TAG_RIGHTWARD, TAG_LEFTWARD };

static void list_init(cw_app *app) {
    rounds_list(app, round_plan(app, 0, 0, 0, NULL));
}

CW_WORKLOAD(init) = {
    .version = CW_VERSION,
    .name = "init",
    .summary = "Start up and finish, with no messages",
    .minimum_ranks = 1,
    .list = list_init,
};

static void post_self(const struct round *round) {
    cw_app_receive(round->app, round->in.first, round->rank, 0);
    cw_app_send(round->app, round->out.first, round->rank, 0);
}

static void list_self(cw_app *app) {
    rounds_list(app, round_plan(app, 1, 1, 1, post_self));
}

CW_WORKLOAD(self) = {
    .version = CW_VERSION,
    .name = "self",
    .summary = "Every rank sends to itself",
    .minimum_ranks = 1,
    .list = list_self,
};

static int left_of(const struct round *round) {
    return (round->rank + round->rank_count - 1) % round->rank_count;
}

static int right_of(const struct round *round) {
    return (round->rank + 1) % round->rank_count;
}

static void post_ring(const struct round *round) {
    cw_app_receive(round->app, round->in.first, left_of(round), TAG_RIGHTWARD);
    cw_app_send(round->app, round->out.first, right_of(round), TAG_RIGHTWARD);
}

static void list_ring(cw_app *app) {
    rounds_list(app, round_plan(app, 1, 1, 1, post_ring));
}

CW_WORKLOAD(ring) = {
    .version = CW_VERSION,
    .name = "ring",
    .summary = "Every rank receives from the left and sends to the right",
    .minimum_ranks = 1,
    .list = list_ring,
};

static void post_halo(const struct round *round) {
    cw_app_receive(round->app, slot_span(&round->in, 0), left_of(round), TAG_RIGHTWARD);
    cw_app_receive(round->app, slot_span(&round->in, 1), right_of(round), TAG_LEFTWARD);
    cw_app_send(round->app, slot_span(&round->out, 0), right_of(round), TAG_RIGHTWARD);
    cw_app_send(round->app, slot_span(&round->out, 1), left_of(round), TAG_LEFTWARD);
}

static void list_halo(cw_app *app) {
    rounds_list(app, round_plan(app, 2, 2, 2, post_halo));
}

CW_WORKLOAD(halo) = {
    .version = CW_VERSION,
    .name = "halo",
    .summary = "Every rank exchanges with both of its neighbours in a ring",
    .minimum_ranks = 1,
    .list = list_halo,
};
