#include "harness/error.h"
#include "tests/support/suite.h"

START_TEST(bad_input_carries_its_exit_status) {
    g_autoptr(GError) error = NULL;
    ck_assert(!bad_input(&error, "no rank %d", 7));
    ck_assert(g_error_matches(error, causeway_error_quark(), EXIT_BAD_INPUT));
    ck_assert_str_eq(error->message, "no rank 7");
}
END_TEST

START_TEST(unavailable_carries_its_exit_status) {
    g_autoptr(GError) error = NULL;
    ck_assert(!unavailable(&error, "no GPU"));
    ck_assert(g_error_matches(error, causeway_error_quark(), EXIT_UNAVAILABLE));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, bad_input_carries_its_exit_status);
    tcase_add_test(tests, unavailable_carries_its_exit_status);
}
