/* Runs the built `causeway`, or any other program, and keeps what it printed. */
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include "tests/support/suite.h"

#include <jansson.h>

typedef struct {
    int status; /* the exit status, or 128 plus the signal that ended it */
    char *out;
    char *err;
    json_t *json; /* `out` parsed, or null if it is not JSON */
} command;

/* `arguments` ends with null, and starts with a program that is looked up in PATH. It runs in
 * `folder`, or in a new, empty one if that is null. */
command *command_run(const char *folder, const char *const *arguments);
void command_free(command *ran);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(command, command_free)

/* g_autoptr(command) ran = CAUSEWAY("check", "--format", "json"); */
#define COMMAND_IN(folder, ...) command_run(folder, (const char *const[]){__VA_ARGS__, NULL})
#define CAUSEWAY_IN(folder, ...) COMMAND_IN(folder, TEST_PROGRAM, __VA_ARGS__)
#define CAUSEWAY(...) CAUSEWAY_IN(NULL, __VA_ARGS__)

/* The value at a path such as "results.0.findings.0.kind". The test fails if there is none, or if
 * its type is wrong. */
json_t *command_json(const command *ran, const char *path);
const char *command_string(const command *ran, const char *path);
json_int_t command_integer(const command *ran, const char *path);

void command_assert_status(const command *ran, int status, const char *file, int line);

/* Shows the output if the status is another. */
#define ASSERT_STATUS(ran, status) command_assert_status(ran, status, __FILE__, __LINE__)

#endif
