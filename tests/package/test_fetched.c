/* This builds the whole of the checkout's last commit again, so it is the slowest of the tests. */
#include "tests/package/support_project.h"

enum { BUILD_TIMEOUT_SECONDS = 1400 };

START_TEST(fetch_content_serves_a_new_project) {
    const char *origin = test_folder();
    RUN_IN(origin, "git", "init", "--quiet", "--bare", "--initial-branch=fetched");
    RUN_IN(origin, "git", "fetch", "--quiet", "--depth=1", TEST_SOURCE_DIR, "HEAD:fetched");
    g_autofree char *finding = g_strdup_printf(
        "include(FetchContent)\n"
        "FetchContent_Declare(Causeway GIT_REPOSITORY \"file://%s\" GIT_TAG fetched)\n"
        "FetchContent_MakeAvailable(Causeway)",
        origin);
    project_build_and_test(project_new(TEST_PROGRAM, finding), "-DCMAKE_BUILD_TYPE=Debug");
}
END_TEST

void add_tests(TCase *tests) {
    if (TEST_SANITIZED) {
        test_skip("the fetched build would be the same as without sanitizers");
    }
    if (!g_file_test(TEST_SOURCE_DIR "/.git", G_FILE_TEST_EXISTS)) {
        test_skip("the source is not a git checkout");
    }
    tcase_set_timeout(tests, BUILD_TIMEOUT_SECONDS);
    tcase_add_test(tests, fetch_content_serves_a_new_project);
}
