/* What every test program has: a main, visible skips, scratch folders and a few assertions.
 *
 * The build defines TEST_SOURCE_DIR, TEST_BUILD_DIR, TEST_SHARED_DIR and TEST_PROGRAM as paths.
 */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <glib.h>

/* Each test file defines this, and adds its tests with tcase_add_test or tcase_add_loop_test. */
void add_tests(TCase *tests);

/* For add_tests: ends the program, and ctest lists all of it as skipped. So tests that may be
 * skipped have a file of their own. */
_Noreturn void test_skip(const char *reason);

/* For add_tests: skips unless the reference material beside the checkout is there. */
void test_require_shared(void);

/* A new, empty folder. It is removed when the program ends, and the caller frees nothing. */
const char *test_folder(void);

/* Writes `text` to `name` in `folder`, making folders on the way. The caller does not free the
 * path that it returns. */
const char *test_write_file(const char *folder, const char *name, const char *text);

void test_assert_contains(const char *text, const char *part, const char *file, int line);
void test_assert_no_error(const GError *error, const char *file, int line);

#define ASSERT_CONTAINS(text, part) test_assert_contains(text, part, __FILE__, __LINE__)
#define ASSERT_NO_ERROR(error) test_assert_no_error(error, __FILE__, __LINE__)

#endif
