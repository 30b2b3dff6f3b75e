/* Litmus tests: a few calls each, with the outcomes that one rule of the machine allows. A test is
 * written once, and runs as a protocol on the model and on real back ends alike. */
#ifndef HARNESS_LITMUS_LITMUS_H
#define HARNESS_LITMUS_LITMUS_H

#include "harness/error.h"

#include <causeway/protocol/kernels.h>

struct fixture;

enum litmus_needs {
    LITMUS_ONE_RANK,
    LITMUS_TWO_RANKS,  /* on one GPU */
    LITMUS_TWO_GPUS,   /* that are peers, with a rank on each */
    LITMUS_NIC,        /* one rank, and GPUDirect RDMA */
    LITMUS_NO_CONTEXT, /* one rank, that has not chosen its device */
    LITMUS_FABRIC,     /* one rank, on a node that can make fabric handles */
    LITMUS_NO_FABRIC,  /* one rank, on a node that cannot */
    LITMUS_MULTICAST,  /* two GPUs behind NVSwitch, with a rank on each */
};

/* What a rule rests on until its test has run on a GPU. */
enum litmus_basis { LITMUS_ON_A_RUN, LITMUS_ON_DOCUMENTS };

struct litmus_test {
    const char *name;
    const char *rule;
    /* What the rule allows, which the project's tests hold the model to; and what would break it.
     * Hardware is judged by the model's own list. */
    const char *const *allowed;
    const char *forbidden; /* null if the rule promises nothing */
    enum litmus_needs needs;
    enum litmus_basis basis;
    bool asks_if_call_waits; /* it uses fixture_hold */
    /* CUDA leaves it undefined, so it is `bad-access` to the model and to a rank. It runs only on a
     * GPU, to show what a driver does, and `allowed` lists all that it might. */
    bool is_undefined;
    /* Optional machine settings, as KEY=VALUE: for every back end, and for the model alone. */
    const char *setting;
    const char *model_setting;
    /* One round, on every rank. One of them reports an outcome. */
    cw_status (*run)(cw_context *me, struct fixture *fixture);
    /* The rest of the round, for a `run` that ends with rounds_put. */
    cw_status (*resume)(cw_context *me, struct fixture *fixture);
    const cw_kernel_function *const *kernels; /* that `run` launches, or null */
    const void *data;                         /* for a `run` that several tests share */
};

struct litmus_group {
    const char *name;
    const char *source;              /* where its rules are documented */
    const struct litmus_test *tests; /* ends with one that has no name */
};

#endif
