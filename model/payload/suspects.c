#include "model/payload/suspects.h"

#include "model/payload/delivery.h"
#include "model/payload/ordering.h"

bool suspects_include_path(struct machine *machine, const step_list *path, struct budget *budget) {
    struct path_race race;
    if (ordering_find_on_path(machine->study, path,
                              (struct ordering_scope){.strict = machine->mode.fine}, budget,
                              &race)) {
        return true;
    }
    struct analysis *delivery = delivery_new(machine->study, path);
    const bool is_wrong = flow_along_path(delivery, path, budget) < path->count;
    delivery_free(delivery);
    return is_wrong;
}

/* The path by which the edge was first found will usually do. */
static bool find_wrong_path(struct analysis *analysis, const struct graph *graph, uint32_t blamed,
                            struct budget *budget, step_list *path) {
    graph_path_through(graph, blamed, path);
    return flow_along_path(analysis, path, budget) < path->count ||
           flow_exact(analysis, graph, budget, path);
}

static bool find_race(struct machine *machine, const struct graph *graph, const step_list *steps,
                      struct budget *budget, step_list *path) {
    slot_set cleared = {0}; /* objects that were blamed only for want of precision */
    const bool strict = machine->mode.fine;
    bool found = false;
    while (!found && !budget_is_spent(budget)) {
        struct analysis *all = ordering_new(
            machine->study, steps, (struct ordering_scope){.strict = strict, .skipped = &cleared});
        for (uint32_t edge = 1; !graph->has_cycle && edge < graph->edges.count; edge++) {
            ordering_expect(all, graph->edges.items[edge].step);
        }
        const uint32_t blamed = flow_merged(all, graph, budget);
        const slot_id object = ordering_race(all).object;
        ordering_free(all);
        if (blamed == 0) {
            break;
        }
        struct analysis *one = ordering_new(
            machine->study, steps, (struct ordering_scope){.strict = strict, .only = object});
        found = find_wrong_path(one, graph, blamed, budget, path);
        ordering_free(one);
        LIST_AT(cleared, object) = true;
    }
    LIST_FREE(cleared);
    return found;
}

static bool find_wrong_data(struct machine *machine, const struct graph *graph,
                            const step_list *steps, struct budget *budget, step_list *path) {
    struct analysis *delivery = delivery_new(machine->study, steps);
    const uint32_t blamed = flow_merged(delivery, graph, budget);
    const bool found = blamed != 0 && find_wrong_path(delivery, graph, blamed, budget, path);
    delivery_free(delivery);
    return found;
}

bool suspects_find(struct machine *machine, const struct graph *graph, struct budget *budget,
                   step_list *path) {
    step_list steps = {0};
    graph_distinct_steps(graph, &steps);
    budget->standing_bytes = machine_bytes(machine) + graph_bytes(graph);
    const bool found = find_race(machine, graph, &steps, budget, path) ||
                       (!machine->mode.fine && !machine_is_outdated(machine) &&
                        find_wrong_data(machine, graph, &steps, budget, path));
    budget->standing_bytes = 0;
    LIST_FREE(steps);
    return found;
}
