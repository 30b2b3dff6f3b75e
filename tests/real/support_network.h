/* What the tests of several nodes share. */
#ifndef TESTS_REAL_SUPPORT_NETWORK_H
#define TESTS_REAL_SUPPORT_NETWORK_H

#include "tests/support/command.h"

#include <stdbool.h>

/* For add_tests: skips in a build without libfabric, and otherwise chooses that provider. */
void test_require_libfabric(const char *provider);

/* Whether a list in the command's JSON, such as "results.0.paths", has that string. */
bool command_lists(const command *ran, const char *path, const char *item);

#endif
