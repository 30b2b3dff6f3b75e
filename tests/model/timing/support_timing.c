#include "tests/model/timing/support_timing.h"

#include "tests/support/suite.h"

struct timing_point predict(struct scenario *scenario, const struct profile *profile) {
    g_autoptr(GError) error = NULL;
    struct run *run = timing_resolve(scenario, &error);
    ASSERT_NO_ERROR(error);
    struct timing_point point;
    timing_predict(run, profile, &point, &error);
    ASSERT_NO_ERROR(error);
    run_free(run);
    scenario_free(scenario);
    return point;
}

struct scenario *scenario_of(const char *protocol, const char *topology, const char *place,
                             const char *workload, uint64_t size) {
    struct scenario *scenario = scenario_new();
    scenario_choose(scenario, SCENARIO_PROTOCOL, protocol);
    scenario_choose(scenario, SCENARIO_TOPOLOGY, topology);
    scenario_choose(scenario, SCENARIO_PLACE, place);
    scenario_choose(scenario, SCENARIO_WORKLOAD, workload);
    scenario_choose_size(scenario, size);
    return scenario;
}

struct profile ideal_profile(void) {
    struct profile profile = {0};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        profile.figures[figure] = figure_is_rate(figure) ? 1000 : 0;
    }
    profile.figures[FIGURE_D2H_GBS] = 4;
    profile.figures[FIGURE_H2D_GBS] = 2;
    return profile;
}
