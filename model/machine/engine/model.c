#include "model/machine/engine/model.h"

#include "harness/rules/domains.h"
#include "harness/scenario/descriptors.h"

struct model *model_new(const struct run *run) {
    struct model *model = g_new0(struct model, 1);
    model->run = run;
    model->has_kernels = protocol_has_kernels(run->protocol);
    tuples_init(&model->keys, sizeof(struct key) / sizeof(uint32_t));
    LIST_ADD(model->key_facts, (struct key_facts){NOT_SHARED, 0});
    blobs_init(&model->blobs);
    model->sums = g_new(struct blobs, 1);
    blobs_init(model->sums);
    queues_init(&model->queues);
    blobs_init(&model->type_names);
    tuples_init(&model->types, 2);
    coverage_begin(&model->coverage);
    for (int rank = 0; rank < run->rank_count; rank++) {
        model->gpu_leaders[rank] = run_first_on_gpu(run, rank);
    }
    return model;
}

void model_free(struct model *model) {
    tuples_clear(&model->keys);
    LIST_FREE(model->key_facts);
    blobs_clear(&model->blobs);
    blobs_clear(model->sums);
    g_free(model->sums);
    queues_clear(&model->queues);
    blobs_clear(&model->type_names);
    tuples_clear(&model->types);
    LIST_FREE(model->type_facts);
    LIST_FREE(model->calls_to_stack);
    LIST_FREE(model->stops_at_stack);
    coverage_end(&model->coverage);
    g_free(model);
}

slot_id model_slot(struct model *model, struct key key) {
    uint32_t words[sizeof key / sizeof(uint32_t)];
    memcpy(words, &key, sizeof key);
    const slot_id slot = tuples_intern(&model->keys, words);
    if (slot == model->key_facts.count) {
        LIST_ADD(model->key_facts, key_facts_of(model->run, key));
    }
    return slot;
}

uint64_t model_bytes(const struct model *model) {
    return tuples_bytes(&model->keys) + blobs_bytes(&model->blobs) + blobs_bytes(model->sums) +
           tuples_bytes(&model->queues.nodes) + LIST_SIZE(model->queues.facts);
}

int model_node_leader(const struct model *model, int rank) {
    int leader = 0;
    while (model->run->places[leader].node != model->run->places[rank].node) {
        leader++;
    }
    return leader;
}

int model_domain_leader(const struct model *model, int rank) {
    const struct run *run = model->run;
    const int domain = rule_domain_of(run->domain_nodes, run->places[rank].node);
    int leader = 0;
    while (rule_domain_of(run->domain_nodes, run->places[leader].node) != domain) {
        leader++;
    }
    return leader;
}
