#include "tests/real/support_gpu.h"

#include "harness/error.h"
#include "tests/support/suite.h"

#include <sys/wait.h>

void test_require_cuda(void) {
    const char *const probe[] = {TEST_PROGRAM, "run",  "--protocol", "smcuda",
                                 "--workload", "init", NULL};
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    /* hwloc's PCI plugin leaks, which under a sanitizer would replace the exit status. */
    g_setenv("HWLOC_PLUGINS_PATH", "", TRUE);
    if (g_spawn_sync(NULL, (char **)probe, NULL, 0, NULL, NULL, &output, &complaint, &status,
                     NULL) &&
        WIFEXITED(status) && WEXITSTATUS(status) == EXIT_UNAVAILABLE) {
        test_skip(g_strchomp(complaint));
    }
}
