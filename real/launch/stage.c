#include "real/launch/stage.h"

#include "harness/scenario/place.h"
#include "real/network/nic.h"

bool stage_open(struct stage *stage, const struct run *run, const struct real_options *options,
                enum port_reach reach, GError **error) {
    *stage = (struct stage){.run = run, .options = options, .reach = reach};
    port_prepare_environment();
    /* Loading takes a while, and this way happens once for all ranks and runs. */
    if (place_used_node_count(run) > 1 && port_load(error) == NULL) {
        return false;
    }
    stage->directory = directory_new(error);
    return stage->directory != NULL;
}

void stage_close(struct stage *stage) {
    for (int node = 0; node < CW_RANKS_MAX; node++) {
        if (stage->nodes[node].header != NULL) {
            node_memory_close(&stage->nodes[node]);
        }
    }
    g_clear_pointer(&stage->directory, directory_free);
}

/* Nodes share no counter, so the run's faults are dealt out among them, from a node that the seed
 * picks. */
static uint64_t faults_of_node(const struct stage *stage, int node) {
    const uint64_t count = (uint64_t)stage->run->node_count;
    return (stage->run->faults + (stage->options->seed + (uint64_t)node) % count) / count;
}

bool stage_create_node(struct stage *stage, int node, GError **error) {
    if (!node_memory_create(&stage->nodes[node], error)) {
        return false;
    }
    stage->nodes[node].header->faults = stage->run->faults - faults_of_node(stage, node);
    return true;
}

bool stage_spawn(struct stage *stage, struct children *children, int rank, GError **error) {
    g_autofree struct network *network = nic_new(stage->directory, stage->reach);
    const struct rank_start start = {.run = stage->run,
                                     .options = stage->options,
                                     .rank = rank,
                                     .memory = &stage->nodes[stage->run->places[rank].node],
                                     .network = network};
    return children_spawn(children, &start, error);
}
