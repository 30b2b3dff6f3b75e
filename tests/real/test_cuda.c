/* The hardware validation, kept short. It is skipped where the cuda back end is not available. */
#include "tests/real/support_gpu.h"
#include "tests/support/command.h"

enum { TIMEOUT_SECONDS = 300 };

static const char script[] = TEST_SOURCE_DIR "/bench/hardware/validate";
static const char *const parts[] = {"sizes", "replays", "hang"};

START_TEST(holds_on_the_gpu) {
    g_autoptr(command) ran = COMMAND_IN(NULL, "env", "BACKEND=cuda", "REPEATS=2", "LARGEST=4MiB",
                                        script, TEST_PROGRAM, parts[_i]);
    ASSERT_STATUS(ran, 0);
    ASSERT_CONTAINS(ran->out, "ok ");
}
END_TEST

START_TEST(the_gpu_obeys_the_model) {
    g_autoptr(command) ran = CAUSEWAY("litmus", "--rounds=20");
    ASSERT_STATUS(ran, 0);
    ASSERT_CONTAINS(ran->out, "allowed and seen");
}
END_TEST

void add_tests(TCase *tests) {
    test_require_cuda();
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_loop_test(tests, holds_on_the_gpu, 0, G_N_ELEMENTS(parts));
    tcase_add_test(tests, the_gpu_obeys_the_model);
}
