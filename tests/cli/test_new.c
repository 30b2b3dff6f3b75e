#include "tests/support/command.h"

START_TEST(a_new_protocol_passes_its_scenarios) {
    const char *folder = test_folder();
    g_autoptr(command) written = CAUSEWAY_IN(folder, "new", "my work/zero-copy");
    ASSERT_STATUS(written, 0);
    ASSERT_CONTAINS(written->out, "zero-copy/zero-copy.c");
    g_autoptr(command) checked =
        CAUSEWAY_IN(folder, "check", "my work/zero-copy/scenarios", "--format", "json");
    ASSERT_STATUS(checked, 0);
    ck_assert_str_eq(command_string(checked, "results.0.paths.0"), "pull");
}
END_TEST

START_TEST(nothing_is_overwritten) {
    const char *folder = test_folder();
    test_write_file(folder, "mine/CMakeLists.txt", "my own");
    g_autoptr(command) ran = CAUSEWAY_IN(folder, "new", "mine");
    ASSERT_STATUS(ran, 2);
    ASSERT_CONTAINS(ran->err, "CMakeLists.txt exists already");
    g_autoptr(command) kept = COMMAND_IN(folder, "grep", "-r", "", "mine");
    ck_assert_str_eq(kept->out, "mine/CMakeLists.txt:my own\n");
}
END_TEST

static const char *const bad_names[] = {"2fast", "a b", "x\"y", "mine.c", "mine\n"};

START_TEST(a_name_that_code_cannot_carry_is_refused) {
    g_autoptr(command) ran = CAUSEWAY("new", bad_names[_i]);
    ASSERT_STATUS(ran, 2);
    ASSERT_CONTAINS(ran->err, "cannot name a protocol");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_new_protocol_passes_its_scenarios);
    tcase_add_test(tests, nothing_is_overwritten);
    tcase_add_loop_test(tests, a_name_that_code_cannot_carry_is_refused, 0,
                        G_N_ELEMENTS(bad_names));
}
