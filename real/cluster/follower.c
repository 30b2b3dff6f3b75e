#include "real/cluster/follower.h"

#include <string.h>

enum { POLL_MS = 10, SILENCE_SECONDS = 30 };

struct follower {
    struct cluster *cluster;
    struct run *run;
    struct real_options options;
    struct stage stage;
    struct children *children;
    bool has_resigned;
};

static void tell_leader(struct follower *follower, const struct parcel *parcel) {
    courier_send(&follower->cluster->courier, LEADER, parcel);
}

static void on_report(const struct rank_report *report, void *follower) {
    tell_leader(follower, &(struct parcel){.kind = PARCEL_REPORT, .report = *report});
}

static void on_death(int rank, int wait_status, void *follower) {
    (void)rank;
    tell_leader(follower, &(struct parcel){.kind = PARCEL_DEATH, .number = wait_status});
}

static void refuse(struct follower *follower, const GError *error) {
    struct parcel refusal = {.kind = PARCEL_REFUSAL,
                             .number = error->domain == causeway_error_quark() ? error->code
                                                                               : EXIT_BAD_INPUT};
    g_strlcpy(refusal.text, error->message, sizeof refusal.text);
    tell_leader(follower, &refusal);
}

static bool is_leaders_run(const struct run *run, const struct parcel *order, GError **error) {
    char mine[PARCEL_TEXT_BYTES];
    cluster_describe(run, mine);
    return strcmp(mine, order->text) == 0 ||
           bad_input(error, "this rank would run %s, and rank 0 %s", mine, order->text);
}

static void get_ready(struct follower *follower, const struct parcel *order,
                      follower_resolver resolve, void *user) {
    g_autoptr(GError) error = NULL;
    struct parcel ready = {.kind = PARCEL_READY};
    follower->run = resolve((unsigned)order->number, &follower->options, user, &error);
    if (follower->run == NULL || !is_leaders_run(follower->run, order, &error) ||
        !cluster_open_stage(follower->cluster, follower->run, &follower->options, &follower->stage,
                            &ready.memory, &error)) {
        refuse(follower, error);
    }
    tell_leader(follower, &ready);
}

static void start(struct follower *follower, const struct memory_handle *handle) {
    const int rank = follower->cluster->rank;
    struct node_memory *memory = &follower->stage.nodes[follower->run->places[rank].node];
    g_autoptr(GError) error = NULL;
    if ((memory->header == NULL && !node_memory_attach(handle->pid, handle->fd, memory, &error)) ||
        !stage_spawn(&follower->stage, follower->children, rank, &error)) {
        refuse(follower, error);
    }
}

/* It stays meanwhile: mpirun kills the others as soon as one has gone, before rank 0 can report. */
static void resign_if_interrupted(struct follower *follower) {
    const volatile sig_atomic_t *interrupted = follower->options.interrupted;
    if (interrupted != NULL && *interrupted != 0 && !follower->has_resigned) {
        follower->has_resigned = true;
        tell_leader(follower, &(struct parcel){.kind = PARCEL_LOST});
    }
}

/* True once the leader says to stop. */
static bool obey(struct follower *follower) {
    struct courier *courier = &follower->cluster->courier;
    struct patience patience = {.seconds_left = SILENCE_SECONDS};
    while (!courier->is_cut && patience_lasts(&patience)) {
        struct parcel parcel;
        while (courier_receive(courier, 0, &parcel)) {
            patience.seconds_left = SILENCE_SECONDS;
            if (parcel.kind == PARCEL_STOP) {
                return true;
            }
            if (parcel.kind == PARCEL_START) {
                start(follower, &parcel.memory);
            } else if (parcel.kind == PARCEL_REPORT) {
                directory_hear(follower->stage.directory, &parcel.report);
            }
        }
        resign_if_interrupted(follower);
        children_poll(follower->children, POLL_MS);
    }
    return false;
}

static bool take_part(struct cluster *cluster, const struct parcel *order,
                      follower_resolver resolve, void *user) {
    struct follower follower = {.cluster = cluster};
    const struct children_listener listener = {on_report, on_death, &follower};
    follower.children = children_new(&listener);
    get_ready(&follower, order, resolve, user);
    const bool was_stopped = obey(&follower);
    children_stop(follower.children);
    stage_close(&follower.stage);
    run_free(follower.run);
    tell_leader(&follower, &(struct parcel){.kind = PARCEL_STOPPED});
    return was_stopped;
}

bool follower_serve(struct cluster *cluster, follower_resolver resolve, void *user,
                    GError **error) {
    while (!cluster->is_broken) {
        struct parcel order;
        if (!courier_receive(&cluster->courier, -1, &order)) {
            cluster->is_broken = cluster->courier.is_cut;
        } else if (order.kind == PARCEL_END) {
            return true;
        } else if (order.kind == PARCEL_RUN) {
            cluster->is_broken = !take_part(cluster, &order, resolve, user);
        }
    }
    return unavailable(error, "rank %d no longer hears from rank 0, and ends the job",
                       cluster->rank);
}
