/* The parts of the analyses that need predicted times. */
#include "harness/record/json.h"
#include "model/timing/timing.h"
#include "tests/analysis/support_analysis.h"

#define PEERS "--protocol=smcuda", "--topology=keeneland", "--place=1,2"

START_TEST(cures_are_ranked_with_design_fixes_last) {
    g_autoptr(command) ran = CAUSEWAY("diagnose", ACROSS_HUBS, "--size=1MiB", "--format=json");
    const json_t *cures = command_json(ran, "cures");
    const size_t last = json_array_size(cures) - 1;
    double before_us = 1;
    for (size_t i = 0; i < last; i++) {
        const double latency_us =
            json_real_value(json_object_get(json_array_get(cures, i), "latency_us"));
        ck_assert_double_ge(latency_us, before_us);
        before_us = latency_us;
    }
    ck_assert_str_eq(command_string(ran, "cures.0.place"), "1,0");
    ck_assert_str_eq(json_text_at(json_array_get(cures, last), "category"), "design");
}
END_TEST

static double latency_us(json_int_t size, const char *limit) {
    g_autofree char *flag = g_strdup_printf("--size=%lld", size);
    g_autoptr(command) ran = CAUSEWAY("time", PEERS, flag, "--set", limit, "--format=json");
    return json_real_value(command_json(ran, "points.0.latency_us"));
}

START_TEST(the_crossover_is_where_the_predictions_cross) {
    g_autoptr(command) ran = CAUSEWAY("eager", PEERS, "--size=8", "--format=json");
    const json_int_t size = command_integer(ran, "placements.0.crossover");
    const json_int_t above = size + size / 8 + 1;
    ck_assert_double_lt(latency_us(size, "eager_limit=1MiB"), latency_us(size, "eager_limit=56"));
    ck_assert_double_gt(latency_us(above, "eager_limit=1MiB"), latency_us(above, "eager_limit=56"));
    ck_assert_int_eq(command_integer(ran, "placements.0.recommended"), size + 56);
}
END_TEST

START_TEST(pages_draw_predicted_and_measured_curves) {
    const char *folder = test_folder();
    g_autoptr(command) real =
        CAUSEWAY_IN(folder, "run", "--backend=host", PEERS, "--workload=pingpong", "--size=1..4",
                    "--set=iterations=3", "--format=json", "--output=run.json");
    ASSERT_STATUS(real, 0);
    g_autoptr(command) timed =
        CAUSEWAY_IN(folder, "time", PEERS, "--size=1..64", "--measured=run.json", "--format=html");
    assert_is_page(timed->out);
    ASSERT_CONTAINS(timed->out, "Predicted: smcuda pingpong");
    ASSERT_CONTAINS(timed->out, "Measured: smcuda pingpong on keeneland at 1,2</p>");
    g_autoptr(command) eager =
        CAUSEWAY_IN(folder, "eager", PEERS, "--size=8", "--measured=run.json", "--format=html");
    assert_is_page(eager->out);
    ASSERT_CONTAINS(eager->out, ">crossover ");
    ASSERT_CONTAINS(eager->out, "Predicted: rendezvous");
    ASSERT_CONTAINS(eager->out, "Measured: ");
}
END_TEST

START_TEST(a_prediction_is_not_taken_for_a_measurement) {
    const char *folder = test_folder();
    g_autoptr(command) first =
        CAUSEWAY_IN(folder, "time", PEERS, "--size=8", "--format=json", "-o", "t");
    g_autoptr(command) ran = CAUSEWAY_IN(folder, "time", PEERS, "--measured=t", "--format=html");
    ASSERT_STATUS(ran, 2);
    ASSERT_CONTAINS(ran->err, "t: it holds no measurements");
}
END_TEST

void add_tests(TCase *tests) {
    if (!timing_is_available(NULL)) {
        test_skip("built without SimGrid");
    }
    tcase_add_test(tests, cures_are_ranked_with_design_fixes_last);
    tcase_add_test(tests, the_crossover_is_where_the_predictions_cross);
    tcase_add_test(tests, pages_draw_predicted_and_measured_curves);
    tcase_add_test(tests, a_prediction_is_not_taken_for_a_measurement);
}
