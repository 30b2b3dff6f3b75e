/* Running a scenario for real: one process per rank, real bytes, and a watchdog. */
#ifndef REAL_REAL_H
#define REAL_REAL_H

#include "harness/result/expectation.h"
#include "harness/scenario/run.h"

#include <signal.h>

/* Asks for the first rounds that the workload marks to be timed. They run back to back, with the
 * application leaving its buffers alone. What comes before and after them is verified. */
struct real_timing {
    uint32_t warmup_rounds; /* run in the same way, ahead of the timed ones */
    uint32_t timed_rounds;
    /* What the first rank with rounds measured, summed over the timed ones. */
    double seconds;
    uint64_t bytes;
    uint64_t legs;
};

/* Every field but the first may be left zero. */
struct real_options {
    enum backend_kind backend; /* BACKEND_HOST or BACKEND_CUDA */
    bool this_machine;         /* the run's topology was discovered here, so nothing is emulated */
    uint64_t seed;
    bool no_delays;          /* leave out the host adapter's random delays */
    double watchdog_seconds; /* without progress, before it is a hang; 0 picks a default */
    double timeout_seconds;  /* for the whole run, which is then incomplete; 0 is none */
    const volatile sig_atomic_t *interrupted; /* the run ends incomplete once this is set */
    const struct schedule *schedule;          /* to force, or null */
    struct real_timing *timing;               /* or null */
    /* Optional. Called at the end of a passing run, for each rank and each mark that it reached. */
    void (*on_mark)(const char *name, uint64_t count, void *user);
    /* Optional. Called for each line of cw_log. */
    void (*on_log)(int rank, const char *line, void *user);
    void *user;
};

/* Forks the ranks and waits for them, so the caller must have no other thread and must not have
 * initialised CUDA. Null, with `error`, if the back end is not available here. */
struct result *real_run(const struct run *run, const struct real_options *options, GError **error);

#endif
