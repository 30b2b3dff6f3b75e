#include "tests/docs/support_tutorial.h"
#include "tests/support/suite.h"

START_TEST(the_debugger_stops_where_the_page_shows) {
    tutorial_follow("gdb");
}
END_TEST

void add_tests(TCase *tests) {
    g_autofree char *debugger = g_find_program_in_path("gdb");
    if (debugger == NULL) {
        test_skip("gdb is not installed");
    }
    tcase_add_test(tests, the_debugger_stops_where_the_page_shows);
}
