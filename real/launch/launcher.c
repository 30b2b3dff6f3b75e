/* Runs every rank on this machine. */
#include "real/real.h"

#include "real/launch/children.h"
#include "real/launch/watch.h"

enum { POLL_MS = 50 };

static void on_report(const struct rank_report *report, void *watch) {
    watch_report(watch, report);
}

static void on_death(int rank, int wait_status, void *watch) {
    watch_death(watch, rank, wait_status);
}

static struct result *launch(const struct run *run, const struct real_options *options,
                             struct node_memory *memory, GError **error) {
    struct watch *watch = watch_new(run, options);
    const struct children_listener listener = {on_report, on_death, watch};
    struct children *children = children_new(&listener);
    bool started = true;
    for (int rank = 0; started && rank < run->rank_count; rank++) {
        const struct rank_start start = {
            .run = run, .options = options, .rank = rank, .memory = memory};
        started = children_spawn(children, &start, error);
    }
    while (started && !watch_is_over(watch)) {
        children_poll(children, POLL_MS);
    }
    children_stop(children);
    struct result *result = watch_finish(watch, started ? error : NULL);
    if (!started) {
        g_clear_pointer(&result, result_free);
    }
    return result;
}

static bool check_schedule(const struct run *run, const struct schedule *schedule, GError **error) {
    if (run->node_count > 1) {
        return unavailable(error, "a schedule can be forced within one node only");
    }
    for (guint i = 0; i < schedule->turns->len; i++) {
        const struct turn *turn = &g_array_index(schedule->turns, struct turn, i);
        if (turn->kind != ACTOR_QUIET && (turn->rank < 0 || turn->rank >= run->rank_count ||
                                          turn->peer < 0 || turn->peer >= run->rank_count)) {
            return bad_input(
                error, "step %u of the schedule names a rank that the run does not have", i + 1);
        }
    }
    return true;
}

struct result *real_run(const struct run *run, const struct real_options *options, GError **error) {
    if (options->schedule != NULL && !check_schedule(run, options->schedule, error)) {
        return NULL;
    }
    for (int rank = 1; rank < run->rank_count; rank++) {
        if (run->places[rank].node != run->places[0].node) {
            unavailable(error, "this placement has several nodes, and this build has no network");
            return NULL;
        }
    }
    struct node_memory memory;
    if (!node_memory_create(&memory, error)) {
        return NULL;
    }
    struct result *result = launch(run, options, &memory, error);
    node_memory_close(&memory);
    return result;
}
