#include "harness/scenario/run.h"

bool run_gpus_are_peers(const struct run *run, int node, int gpu, int other_gpu) {
    const enum peer_access access = run->nodes[node].peer_access;
    if (gpu == other_gpu || access == PEER_ACCESS_ALL) {
        return true;
    }
    return access == PEER_ACCESS_AUTO && topology_are_peers(run->topology, gpu, other_gpu);
}

void run_free(struct run *run) {
    if (run == NULL) {
        return;
    }
    if (run->program != NULL) {
        program_free(run->program);
    }
    for (int node = 0; run->node_values != NULL && node < run->node_count; node++) {
        values_free(run->node_values[node]);
    }
    g_free(run->node_values);
    values_free(run->parameters);
    values_free(run->arguments);
    g_free(run->nodes);
    g_free(run->places);
    g_free(run->protocol_source);
    g_free(run->workload_source);
    g_free(run->topology_source);
    g_free(run->name);
    g_free(run);
}
