/* Litmus tests made into a run, for any back end. */
#ifndef HARNESS_LITMUS_PLAN_H
#define HARNESS_LITMUS_PLAN_H

#include "harness/litmus/litmus.h"
#include "harness/scenario/scenario.h"

/* Makes real streams late. The model needs none, since it explores every delay. */
struct litmus_gate {
    /* Holds `stream` until `flag` reaches `value`, which another thread sees to shortly. */
    cw_status (*hold)(cw_context *me, cw_stream stream, cw_ptr flag, uint32_t value);
    /* Returns once nothing is held, and tells the watchdog that the rank is getting on. */
    void (*end_round)(cw_context *me);
};

struct litmus_plan {
    cw_protocol protocol; /* first, so that handlers find the plan; litmus_plan_scenario sets it */
    const struct litmus_test *const *tests; /* all with the same needs */
    uint32_t test_count;
    uint32_t rounds;
    uint64_t short_bytes; /* rounds alternate between these two sizes */
    uint64_t long_bytes;
    const struct litmus_gate *gate; /* or null */
};

/* A scenario that runs the plan, which must outlive it. Only LITMUS_TWO_GPUS uses `other_gpu`. */
struct scenario *litmus_plan_scenario(struct litmus_plan *plan, const char *topology, int gpu,
                                      int other_gpu);

const struct litmus_plan *litmus_plan_of(const cw_context *me);

/* An outcome travels as the mark "TEST: OUTCOME". The second gives null for another test's mark. */
const char *litmus_mark(const struct litmus_test *test, const char *outcome);
const char *litmus_outcome_of_mark(const struct litmus_test *test, const char *mark);

#endif
