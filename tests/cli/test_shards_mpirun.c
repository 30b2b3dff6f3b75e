#include "tests/cli/support_cli.h"
#include "tests/support/mpirun.h"

START_TEST(mpirun_splits_a_check_by_itself) {
    const char *folder = test_folder();
    test_write_file(folder, "s.yaml", MIXED_SCENARIO);
    g_autoptr(command) launched =
        MPIRUN_IN(folder, 4, "--mca orte_abort_on_non_zero_status 0", TEST_PROGRAM, "check",
                  "s.yaml", "--format=json", "--output=part.json");
    g_autoptr(command) merged = CAUSEWAY_IN(folder, "merge", "part-1.json", "part-2.json",
                                            "part-3.json", "part-4.json", "--format=json");
    ck_assert_msg(merged->status == 1, "%.999s\n%.999s", launched->err, merged->err);
    g_autoptr(command) whole = CAUSEWAY_IN(folder, "check", "s.yaml", "--format=json");
    assert_same_results(merged, whole);
}
END_TEST

void add_tests(TCase *tests) {
    test_require_mpirun();
    tcase_add_test(tests, mpirun_splits_a_check_by_itself);
}
