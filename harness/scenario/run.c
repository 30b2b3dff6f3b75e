#include "harness/scenario/run.h"

#include "harness/rules/domains.h"

bool run_gpus_are_peers(const struct run *run, int node, int gpu, int other_gpu) {
    return rule_peer_facts(run->topology, &run->nodes[node], gpu, other_gpu).obstacle == NULL;
}

bool run_share_domain(const struct run *run, int rank, int other_rank) {
    return rule_domain_of(run->domain_nodes, run->places[rank].node) ==
           rule_domain_of(run->domain_nodes, run->places[other_rank].node);
}

struct peer_facts run_peer_facts(const struct run *run, struct rank_place here,
                                 struct rank_place there) {
    return here.node == there.node
               ? rule_peer_facts(run->topology, &run->nodes[here.node], here.gpu, there.gpu)
               : rule_fabric_facts(run->domain_nodes, run->nodes, here, there);
}

const char *run_path_class(const struct run *run, int rank, int other_rank) {
    const struct rank_place here = run->places[rank];
    const struct rank_place there = run->places[other_rank];
    if (here.node == there.node) {
        return topology_path_class(run->topology, here.gpu, there.gpu);
    }
    return run_share_domain(run, rank, other_rank)
               ? topology_fabric_class(run->topology, here.gpu, there.gpu)
               : "NET";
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

int run_first_on_gpu(const struct run *run, int rank) {
    int first = 0;
    while (run->places[first].node != run->places[rank].node ||
           run->places[first].gpu != run->places[rank].gpu) {
        first++;
    }
    return first;
}
