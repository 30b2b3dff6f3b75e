/* The checker's counterexamples, forced on the host adapter, which adds no delays of its own. */
#include "tests/support/command.h"

enum { REPEATS = 3 };

static const struct {
    const char *folder;
    const char *fix;
} bugs[] = {
    {"incidents/b-wrong-allgather/unordered-producer", "producer_sync=event"},
    {"incidents/b-wrong-allgather/stale-mapping", "cache_key=handle"},
    {"hazards/device-copy", "fixed=true"},
    {"hazards/pageable-copy", "fixed=true"},
};

static const char *find_trace(const char *folder) {
    g_autofree char *scenario =
        g_build_filename(TEST_SOURCE_DIR, "scenarios", folder, "failure.yaml", NULL);
    const char *trace = test_write_file(test_folder(), "trace.json", "");
    g_autoptr(command) checked = CAUSEWAY("check", scenario, "--trace", trace);
    ASSERT_STATUS(checked, 0);
    return trace;
}

START_TEST(a_forced_bug_corrupts_bytes_every_time) {
    const char *trace = find_trace(bugs[_i].folder);
    for (int i = 0; i < REPEATS; i++) {
        g_autoptr(command) ran = CAUSEWAY("replay", trace, "--backend", "host", "--format", "json");
        ASSERT_STATUS(ran, 1);
        ck_assert_str_eq(command_string(ran, "results.0.findings.0.kind"), "wrong-data");
        ASSERT_CONTAINS(ran->out, "every step of the schedule up to here was forced");
    }
}
END_TEST

START_TEST(a_fix_rules_out_a_step_and_says_which) {
    g_autoptr(command) ran =
        CAUSEWAY("replay", find_trace(bugs[_i].folder), "--backend", "host", "--set", bugs[_i].fix);
    ASSERT_STATUS(ran, 3);
    ASSERT_CONTAINS(ran->out, "cannot be forced");
    ASSERT_CONTAINS(ran->out, "every byte was right");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_forced_bug_corrupts_bytes_every_time, 0, G_N_ELEMENTS(bugs));
    tcase_add_loop_test(tests, a_fix_rules_out_a_step_and_says_which, 0, 1);
    tcase_add_loop_test(tests, a_fix_rules_out_a_step_and_says_which, 2, 3);
}
