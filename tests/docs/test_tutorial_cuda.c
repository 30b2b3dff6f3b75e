#include "tests/docs/support_tutorial.h"
#include "tests/real/support_gpu.h"
#include "tests/support/suite.h"

START_TEST(the_gpu_shows_the_race_and_passes_the_fix) {
    tutorial_follow("cuda");
}
END_TEST

void add_tests(TCase *tests) {
    test_require_cuda();
    tcase_add_test(tests, the_gpu_shows_the_race_and_passes_the_fix);
}
