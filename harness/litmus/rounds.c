#include "harness/litmus/rounds.h"

#include "harness/litmus/plan.h"
#include "harness/litmus/setup.h"

/* After a failure too, so that no process ends with a stream held. */
static cw_status end_round(cw_context *me, struct bench *bench, cw_status status) {
    const struct litmus_plan *plan = litmus_plan_of(me);
    if (plan->gate != NULL) {
        plan->gate->end_round(me);
    }
    CW_TRY(status);
    CW_TRY(cw_device_synchronize(me));
    if (++bench->round == plan->rounds) {
        bench->round = 0;
        bench->test++;
    }
    return cw_barrier(me, CW_WORLD);
}

static cw_status run_rounds(cw_context *me, struct bench *bench) {
    const struct litmus_plan *plan = litmus_plan_of(me);
    while (bench->test < plan->test_count) {
        const struct litmus_test *test = plan->tests[bench->test];
        CW_TRY(setup_reset(me, bench));
        const cw_status status = test->run(me, bench);
        if (status == CW_OK && test->resume != NULL) {
            return CW_OK;
        }
        CW_TRY(end_round(me, bench, status));
    }
    return setup_close(me, bench);
}

cw_status rounds_start(cw_context *me) {
    struct bench bench = {0};
    CW_TRY(setup_open(me, &bench));
    return run_rounds(me, &bench);
}

cw_status rounds_resume(cw_context *me, const cw_completion *done) {
    struct bench bench = *(const struct bench *)done->note;
    CW_TRY(end_round(me, &bench, litmus_plan_of(me)->tests[bench.test]->resume(me, &bench)));
    return run_rounds(me, &bench);
}
