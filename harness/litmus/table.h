/* What the model allows and what a back end showed, for each test. */
#ifndef HARNESS_LITMUS_TABLE_H
#define HARNESS_LITMUS_TABLE_H

#include "harness/litmus/litmus.h"

struct litmus_outcome {
    const char *name; /* interned */
    bool allowed;
    uint64_t seen;
};

enum litmus_state {
    LITMUS_NOT_RUN,
    LITMUS_RAN,
    LITMUS_SKIPPED,
    LITMUS_FAILED, /* a call failed or hung, which the model allows in no test */
    LITMUS_INTERRUPTED,
};

struct litmus_row {
    const struct litmus_group *group;
    const struct litmus_test *test;
    GArray *outcomes; /* of struct litmus_outcome, by name */
    enum litmus_state state;
    char *reason; /* why it was skipped, or how it failed */
};

/* An array of rows, for the tests and groups named, or for all if there are no names. */
GArray *litmus_table_new(const char *const *names, GError **error);

struct litmus_row *litmus_table_row(const GArray *table, guint index);

/* Adds the outcome if it is new. The pointer is valid until the next call. */
struct litmus_outcome *litmus_row_outcome(struct litmus_row *row, const char *name);

void litmus_row_conclude(struct litmus_row *row, enum litmus_state state, const char *reason);

/* Whether it failed, or showed an outcome that the model forbids. */
bool litmus_row_contradicts_model(const struct litmus_row *row);

enum exit_status litmus_table_status(const GArray *table);

#endif
