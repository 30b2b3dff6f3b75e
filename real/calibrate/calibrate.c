/* One testbed on a single GPU, and then one for each kind of path between peers. */
#include "real/calibrate/calibrate.h"

#include "harness/topology/tree.h"
#include "real/calibrate/testbed.h"

#include <math.h>
#include <string.h>

struct peer_path {
    enum figure rate;
    enum figure latency;
    int links; /* that the rate is divided by */
};

static void measure_one_gpu(struct testbed *testbed, void *user) {
    (void)user;
    measure_rates(testbed);
    measure_resources(testbed);
    measure_sharing(testbed);
    measure_calls(testbed);
    measure_staging(testbed);
    if (testbed->options->details != NULL) {
        measure_probes(testbed);
    }
}

static void measure_peers(struct testbed *testbed, void *user) {
    const struct peer_path *path = user;
    /* A pair that the driver refuses after all keeps the assumed figures. */
    if (testbed->adapter->ipc_open(&testbed->shared->partners_memory, &testbed->partners_memory) !=
        CW_OK) {
        return;
    }
    testbed_record_line(testbed, PRIMITIVE_PULL, path->rate, path->latency);
    testbed_require(testbed, testbed->adapter->ipc_close(testbed->partners_memory),
                    "closing a peer's memory");
    if (path->rate != FIGURE_COUNT) {
        testbed->shared->figures[path->rate] /= path->links;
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

G_GNUC_PRINTF(2, 3)
static void warn(const struct calibrate_options *options, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (options->details != NULL) {
        g_ptr_array_add(options->details->warnings, g_strdup_vprintf(format, arguments));
    }
    va_end(arguments);
}

static void warn_of_noise(const struct calibrate_options *options,
                          const struct testbed_state *shared) {
    g_autoptr(GString) noisy = g_string_new(NULL);
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        const double percent = shared->noise_percents[figure];
        if (isinf(percent)) {
            warn(options, "%s stays assumed: a large copy took no longer than a small one",
                 figure_names[figure]);
        } else if (percent > 0) {
            g_string_append_printf(noisy, "%s%s %.0f%%", noisy->len > 0 ? ", " : "",
                                   figure_names[figure], percent);
        }
    }
    if (noisy->len > 0) {
        warn(options, "these figures are noisy, with their quartiles so far apart: %s", noisy->str);
    }
}

static void take_figures(const struct calibrate_options *options, struct profile *profile,
                         const struct testbed_state *shared) {
    warn_of_noise(options, shared);
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        if (shared->measured[figure]) {
            profile->figures[figure] = shared->figures[figure];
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
        if (profile->measured[path.latency]) {
            continue;
        }
        struct testbed_state shared;
        if (testbed_run(options, (int[]){options->gpu, other}, measure_peers, &path, &shared,
                        NULL)) {
            take_figures(options, profile, &shared);
        }
        if (!profile->measured[path.latency]) {
            warn(options, "a copy from GPU %d to its peer %d could not be timed", other,
                 options->gpu);
        }
    }
}

bool calibrate(const struct calibrate_options *options, struct profile *profile, GError **error) {
    if (options->topology != NULL &&
        (options->gpu < 0 || options->gpu >= topology_gpu_count(options->topology))) {
        return bad_input(error, "%s has no GPU %d", topology_name(options->topology), options->gpu);
    }
    struct testbed_state shared;
    if (!testbed_run(options, (int[]){options->gpu, options->gpu}, measure_one_gpu, NULL, &shared,
                     error)) {
        return false;
    }
    memset(profile->measured, 0, sizeof profile->measured);
    take_figures(options, profile, &shared);
    if (options->details != NULL) {
        g_strlcpy(options->details->device, shared.device, sizeof options->details->device);
        memcpy(options->details->probes, shared.probes, sizeof shared.probes);
        options->details->probe_count = shared.probe_count;
    }
    g_free(profile->summary);
    profile->summary = g_strdup_printf("Calibrated on %s; assumed figures are those of %s",
                                       shared.device, profile->name);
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
