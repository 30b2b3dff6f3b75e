/* Litmus tests: a few calls each, with the outcomes that one rule of the machine allows. A test is
 * written once, and runs as a protocol on the model and on real back ends alike. */
#ifndef HARNESS_LITMUS_LITMUS_H
#define HARNESS_LITMUS_LITMUS_H

#include "harness/error.h"

#include <causeway/protocol/base.h>

struct bench;

enum litmus_needs {
    LITMUS_ONE_RANK,
    LITMUS_TWO_RANKS, /* on one GPU */
    LITMUS_TWO_GPUS,  /* that are peers, with a rank on each */
    LITMUS_NIC,       /* one rank, and GPUDirect RDMA */
    LITMUS_NEEDS_COUNT
};

struct litmus_test {
    const char *name;
    const char *rule;
    /* What the rule allows, which the project's tests hold the model to; and what would break it.
     * Hardware is judged by the model's own list. */
    const char *const *allowed;
    const char *forbidden; /* null if the rule promises nothing */
    enum litmus_needs needs;
    /* One round, on every rank. One of them reports an outcome. */
    cw_status (*run)(cw_context *me, struct bench *bench);
    /* The rest of the round, for a `run` that ends with bench_put. */
    cw_status (*resume)(cw_context *me, struct bench *bench);
};

struct litmus_group {
    const char *name;
    const char *source;              /* where its rules are documented */
    const struct litmus_test *tests; /* ends with one that has no name */
};

/* Ends with a null pointer. */
extern const struct litmus_group *const litmus_groups[];

extern const struct litmus_group litmus_copies;
extern const struct litmus_group litmus_sync_memops;
extern const struct litmus_group litmus_streams;
extern const struct litmus_group litmus_events;
extern const struct litmus_group litmus_flags;
extern const struct litmus_group litmus_ipc;
extern const struct litmus_group litmus_nic;

#endif
