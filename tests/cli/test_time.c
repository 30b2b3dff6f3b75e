#include "model/timing/timing.h"
#include "tests/support/command.h"

#include <string.h>

#define TIME(...) CAUSEWAY("time", "--protocol", "smcuda", "--topology", "keeneland", __VA_ARGS__)

static double latency_us(const command *ran, const char *point) {
    return json_real_value(json_object_get(command_json(ran, point), "latency_us"));
}

START_TEST(a_range_gives_its_ends_and_the_powers_of_two) {
    g_autoptr(command) ran = TIME("--place", "1,2", "--size", "3000..10000", "--format", "json");
    ASSERT_STATUS(ran, 0);
    ck_assert_uint_eq(json_array_size(command_json(ran, "points")), 4);
    ck_assert_int_eq(command_integer(ran, "points.1.size"), 4096);
    ck_assert_int_eq(command_integer(ran, "points.3.size"), 10000);
    ck_assert_double_gt(latency_us(ran, "points.3"), latency_us(ran, "points.2"));
}
END_TEST

START_TEST(each_placement_has_a_table) {
    g_autoptr(command) ran = TIME("--place", "1,2;0,1", "--size", "8,1MiB");
    ASSERT_STATUS(ran, 0);
    ASSERT_CONTAINS(ran->out, "place 1,2\n# Predicted with the profile westmere");
    ASSERT_CONTAINS(ran->out, "place 0,1\n");
}
END_TEST

START_TEST(the_sizes_of_one_setting_stay_together) {
    g_autoptr(command) ran =
        TIME("--size", "8,64", "--set", "eager_limit=100,200", "--format", "json");
    ck_assert_str_eq(command_string(ran, "points.0.name"), command_string(ran, "points.1.name"));
    ck_assert_int_eq(command_integer(ran, "points.1.size"), 64);
    ASSERT_CONTAINS(command_string(ran, "points.2.name"), "eager_limit=200");
}
END_TEST

START_TEST(a_profile_changes_the_answer) {
    const char *slow = test_write_file(test_folder(), "slow.yaml",
                                       "version: 1\nbase: westmere\nassumed: {d2h_us: 111.4}\n");
    g_autoptr(command) usual = TIME("--size", "8", "--format", "json");
    g_autoptr(command) slower = TIME("--size", "8", "--format", "json", "--profile", slow);
    ck_assert_double_eq_tol(latency_us(slower, "points.0"), latency_us(usual, "points.0") + 100,
                            0.01);
}
END_TEST

START_TEST(a_failing_size_has_no_time) {
    g_autoptr(command) ran =
        TIME("--place", "0,1", "--set", "peer_check=none", "--size", "1MiB,8", "--format", "json");
    ASSERT_STATUS(ran, 1);
    ck_assert_uint_eq(json_array_size(command_json(ran, "points")), 1);
    ASSERT_CONTAINS(command_string(ran, "failures.0.message"), "217");
}
END_TEST

START_TEST(a_hang_has_no_time) {
    g_autoptr(command) ran = TIME("--workload", "head-to-head", "--size", "1MiB");
    ASSERT_STATUS(ran, 1);
    ASSERT_CONTAINS(ran->out, "it hangs");
}
END_TEST

START_TEST(a_workload_without_rounds_is_bad_input) {
    g_autoptr(command) ran = TIME("--workload", "init");
    ASSERT_STATUS(ran, 2);
    ASSERT_CONTAINS(ran->err, "marks no round");
}
END_TEST

/* A copy of the program in a prefix that has the data but not the module. */
START_TEST(only_time_needs_simgrid) {
    const char *prefix = test_folder();
    test_write_file(prefix, "bin/.keep", "");
    test_write_file(prefix, "share/causeway/.keep", "");
    g_autoptr(command) program = COMMAND_IN(prefix, "cp", TEST_PROGRAM, "bin");
    g_autoptr(command) data = COMMAND_IN(prefix, "cp", "-r", TEST_SOURCE_DIR "/topologies",
                                         TEST_SOURCE_DIR "/profiles", "share/causeway");
    g_autofree char *copy = g_build_filename(prefix, "bin", "causeway", NULL);

    g_autoptr(command) timed = COMMAND_IN(NULL, copy, "time", "--protocol", "smcuda");
    ASSERT_STATUS(timed, 4);
    ASSERT_CONTAINS(timed->err, "SimGrid");
    g_autoptr(command) checked = COMMAND_IN(NULL, copy, "check", "--protocol", "smcuda");
    ASSERT_STATUS(checked, 0);
    g_autoptr(command) libraries = COMMAND_IN(NULL, "ldd", copy);
    ASSERT_CONTAINS(libraries->out, "hwloc");
    ck_assert_ptr_null(strstr(libraries->out, "simgrid"));
}
END_TEST

void add_tests(TCase *tests) {
    if (!timing_is_available(NULL)) {
        test_skip("built without SimGrid");
    }
    tcase_add_test(tests, a_range_gives_its_ends_and_the_powers_of_two);
    tcase_add_test(tests, each_placement_has_a_table);
    tcase_add_test(tests, the_sizes_of_one_setting_stay_together);
    tcase_add_test(tests, a_profile_changes_the_answer);
    tcase_add_test(tests, a_failing_size_has_no_time);
    tcase_add_test(tests, a_hang_has_no_time);
    tcase_add_test(tests, a_workload_without_rounds_is_bad_input);
    tcase_add_test(tests, only_time_needs_simgrid);
}
