/* One rig on a single GPU, and then one for each kind of path between peers. */
#include "harness/topology/tree.h"
#include "real/calibrate/rig.h"

#include <string.h>

struct peer_path {
    enum figure rate;
    enum figure latency;
    int links; /* that the rate is divided by */
};

static void measure_one_gpu(struct rig *rig, void *user) {
    (void)user;
    measure_one_process(rig);
    measure_two_processes(rig);
}

static void measure_peers(struct rig *rig, void *user) {
    const struct peer_path *path = user;
    /* A pair that the driver refuses after all keeps the assumed figures. */
    if (rig->adapter->ipc_open(&rig->board->partners_memory, &rig->partners_memory) != CW_OK) {
        return;
    }
    rig_record_line(rig, PRIMITIVE_PULL, path->rate, path->latency);
    rig_require(rig, rig->adapter->ipc_close(rig->partners_memory), "closing a peer's memory");
    if (path->rate != FIGURE_COUNT) {
        rig->board->figures[path->rate] /= path->links;
    }
}

static struct peer_path path_between(const struct topology *topology, int gpu, int other_gpu) {
    const struct part *part = topology_gpu(topology, gpu);
    const struct part *other = topology_gpu(topology, other_gpu);
    int links = topology_direct_links(topology, gpu, other_gpu);
    links = links > 0 ? links : MIN(part->switch_links, other->switch_links);
    if (links > 0) {
        return (struct peer_path){FIGURE_NVLINK_GBS, FIGURE_NVLINK_US, links};
    }
    switch (part_common_ancestor(part, other)->kind) {
    case PART_SWITCH:
        return (struct peer_path){FIGURE_COUNT, FIGURE_SWITCH_PEER_US, 1};
    case PART_MACHINE:
        return (struct peer_path){FIGURE_SOCKET_PEER_GBS, FIGURE_SOCKET_PEER_US, 1};
    default:
        return (struct peer_path){FIGURE_BRIDGE_PEER_GBS, FIGURE_BRIDGE_PEER_US, 1};
    }
}

static void take_figures(struct profile *profile, const struct board *board) {
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        if (board->measured[figure]) {
            profile->figures[figure] = board->figures[figure];
            profile->measured[figure] = true;
        }
    }
}

static void measure_all_peers(const struct calibrate_options *options, struct profile *profile) {
    const struct topology *topology = options->topology;
    for (int other = 0; other < topology_gpu_count(topology); other++) {
        if (other == options->gpu || !topology_are_peers(topology, options->gpu, other)) {
            continue;
        }
        /* A GPU that this process may not use is no reason to give up the rest. */
        struct peer_path path = path_between(topology, options->gpu, other);
        struct board board;
        if (!profile->measured[path.latency] &&
            rig_run(options, (int[]){options->gpu, other}, measure_peers, &path, &board, NULL)) {
            take_figures(profile, &board);
        }
    }
}

bool calibrate(const struct calibrate_options *options, struct profile *profile, GError **error) {
    if (options->topology != NULL &&
        (options->gpu < 0 || options->gpu >= topology_gpu_count(options->topology))) {
        return bad_input(error, "%s has no GPU %d", topology_name(options->topology), options->gpu);
    }
    struct board board;
    if (!rig_run(options, (int[]){options->gpu, options->gpu}, measure_one_gpu, NULL, &board,
                 error)) {
        return false;
    }
    memset(profile->measured, 0, sizeof profile->measured);
    take_figures(profile, &board);
    g_free(profile->summary);
    profile->summary = g_strdup_printf("Calibrated on %s; assumed figures are those of %s",
                                       board.device, profile->name);
    if (options->topology != NULL) {
        measure_all_peers(options, profile);
    }

    /* An assumed link must not hold back a rate that was measured across it. */
    double *figures = profile->figures;
    figures[FIGURE_SOCKET_LINK_GBS] =
        MAX(figures[FIGURE_SOCKET_LINK_GBS], figures[FIGURE_SOCKET_PEER_GBS]);
    figures[FIGURE_MEMORY_GBS] =
        MAX(figures[FIGURE_MEMORY_GBS], figures[FIGURE_PCIE_BOTH_WAYS_GBS]);
    return true;
}
