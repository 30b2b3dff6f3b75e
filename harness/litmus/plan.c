#include "harness/litmus/plan.h"

#include "harness/driver/context.h"
#include "harness/litmus/rounds.h"

#include <string.h>

#define SEPARATOR ": "

static const cw_path path = {.version = CW_VERSION, .name = "litmus", .on_device = rounds_start};
static const cw_path *const paths[] = {&path, NULL};

struct scenario *litmus_plan_scenario(struct litmus_plan *plan, const char *topology, int gpu,
                                      int other_gpu) {
    plan->protocol = (cw_protocol){.version = CW_VERSION, .name = "litmus", .paths = paths};
    const enum litmus_needs needs = plan->tests[0]->needs;
    g_autofree char *place =
        needs == LITMUS_TWO_RANKS || needs == LITMUS_TWO_GPUS
            ? g_strdup_printf("%d,%d", gpu, needs == LITMUS_TWO_GPUS ? other_gpu : gpu)
            : g_strdup_printf("%d", gpu);
    struct scenario *scenario = scenario_new();
    scenario->protocol = &plan->protocol;
    scenario_choose(scenario, SCENARIO_TOPOLOGY, topology);
    scenario_choose(scenario, SCENARIO_WORKLOAD, "init");
    scenario_choose(scenario, SCENARIO_PLACE, place);
    return scenario;
}

const char *litmus_mark(const struct litmus_test *test, const char *outcome) {
    g_autofree char *mark = g_strconcat(test->name, SEPARATOR, outcome, NULL);
    return g_intern_string(mark);
}

const char *litmus_outcome_of_mark(const struct litmus_test *test, const char *mark) {
    const char *prefix = litmus_mark(test, "");
    return g_str_has_prefix(mark, prefix) ? mark + strlen(prefix) : NULL;
}

const struct litmus_plan *litmus_plan_of(const cw_context *me) {
    return (const struct litmus_plan *)me->run->protocol;
}
