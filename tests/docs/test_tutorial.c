#include "tests/docs/support_tutorial.h"
#include "tests/support/suite.h"

START_TEST(the_commands_print_what_the_page_shows) {
    tutorial_follow(NULL);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_commands_print_what_the_page_shows);
}
