/* What the watchdog makes of reports that a test hands it. */
#include "harness/scenario/scenario.h"
#include "real/launch/watch.h"
#include "tests/real/support_real.h"

static void hear(struct watch *watch, enum report_type type, const char *text) {
    struct rank_report report = report_new(type, "%s", text);
    report.rank = 0;
    watch_report(watch, &report);
}

START_TEST(a_hang_in_the_middle_of_a_list_of_waits_names_them_all) {
    struct scenario *scenario = scenario_new();
    scenario_choose(scenario, SCENARIO_PROTOCOL, "pipeline");
    scenario_choose(scenario, SCENARIO_WORKLOAD, "init");
    scenario_choose(scenario, SCENARIO_PLACE, "0");
    g_autoptr(GError) error = NULL;
    struct run *run = scenario_resolve(scenario, &error);
    ASSERT_NO_ERROR(error);
    const struct real_options options = {.backend = BACKEND_HOST, .watchdog_seconds = 0.001};
    struct watch *watch = watch_new(run, &options);

    hear(watch, REPORT_WAIT, "the host's wait");
    hear(watch, REPORT_WAIT, "the block's wait");
    hear(watch, REPORT_ALIVE, "");
    hear(watch, REPORT_WAIT, "the host's wait");
    while (!watch_is_over(watch)) {
        g_usleep(1000);
    }
    test_assert_finds(watch_finish(watch, NULL), FINDING_HANG, "the block's wait");
    run_free(run);
    scenario_free(scenario);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_hang_in_the_middle_of_a_list_of_waits_names_them_all);
}
