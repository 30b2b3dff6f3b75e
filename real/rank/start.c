#include "real/rank/start.h"

#include "real/rank/application.h"
#include "real/rank/backend.h"
#include "real/rank/buffers.h"
#include "real/rank/collectives.h"
#include "real/rank/gpus.h"
#include "real/rank/monitor.h"
#include "real/rank/signals.h"
#include "real/rank/sources.h"
#include "real/rank/streams.h"

/* Figures are worth having only if a waiter answers at once; otherwise, leave the core to others.
 */
enum { TIMING_SPIN_US = 100000, CUDA_SPIN_US = 500 };

/* For the default stream, the harness's own, and some that get no turn. */
enum { SPARE_QUEUES = 6 };

static _Noreturn void give_up(const GError *error) {
    g_assert(error != NULL);
    const struct rank_report report = report_new(REPORT_UNAVAILABLE, "%s", error->message);
    report_last(&report);
}

static int64_t spin_for(const struct rank_start *start) {
    const bool on_host = start->options->backend == BACKEND_HOST;
    /* The host adapter's streams need cores too. */
    const guint cores_wanted = (guint)start->run->rank_count * (on_host ? 3U : 1U);
    if (g_get_num_processors() < cores_wanted) {
        return 0;
    }
    if (start->options->timing != NULL) {
        return TIMING_SPIN_US;
    }
    return on_host ? 0 : CUDA_SPIN_US;
}

/* A held stream stalls others in its hardware queue, so a schedule needs a queue for each. It asks
 * for no more, because they make a context slow to create. */
static uint32_t hardware_queues_for(const struct rank *rank) {
    const struct schedule *schedule = rank->options->schedule;
    if (schedule == NULL || rank->settings->hw_queues > 0) {
        return rank->settings->hw_queues;
    }
    uint32_t highest = 0;
    for (guint i = 0; i < schedule->turns->len; i++) {
        highest = MAX(highest, g_array_index(schedule->turns, struct turn, i).stream);
    }
    return highest + SPARE_QUEUES;
}

static struct rank *rank_new(const struct rank_start *start) {
    const struct real_options *options = start->options;
    struct rank *rank = g_new0(struct rank, 1);
    rank->options = options;
    backend_open(rank, start->run, start->rank);
    rank->program = &start->run->program->ranks[start->rank];
    rank->settings = &start->run->nodes[start->run->places[start->rank].node];
    rank->memory = start->memory;
    rank->network = start->network;
    rank->random = backoff_random_new(options->seed, start->rank, 0);
    rank->delays = options->backend == BACKEND_HOST && !options->no_delays &&
                   options->timing == NULL && options->schedule == NULL;
    rank->completed = g_new0(_Atomic bool, rank->program->operation_count);
    rank->app_streams = g_new0(cw_stream, rank->program->stream_count);
    rank->segments = g_hash_table_new(NULL, NULL);
    rank->whereabouts.call = -1;
    rank->whereabouts.peer = -1;
    g_mutex_init(&rank->lock);
    address_map_open(rank);
    buffers_open(rank);
    collectives_open(rank);
    mail_open(rank);
    sources_open(rank);
    streams_open(rank);
    return rank;
}

void rank_main(const struct rank_start *start) {
    GError *error = NULL;
    report_connect(start->report_fd, start->rank);
    backoff_set_spin(spin_for(start));
    struct rank *rank = rank_new(start);
    rank->adapter = start->options->backend == BACKEND_HOST
                        ? host_adapter()
                        : cuda_adapter(hardware_queues_for(rank), &error);
    if (rank->adapter == NULL) {
        give_up(error);
    }
    signals_install(rank);
    rank->whereabouts.setting_up = true;
    monitor_start(rank);
    g_mutex_lock(&rank->lock);
    if (!gpus_open(rank, &error) || !rank->network->open(rank->network, rank, &error)) {
        give_up(error);
    }
    rank->whereabouts.setting_up = false;

    application_run(rank);

    rank->whereabouts.done = true;
    backend_report_marks(rank);
    const struct rank_report done = report_new(REPORT_DONE, "%s", "");
    report_last(&done);
}
