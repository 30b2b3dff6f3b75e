/* The handlers that take a plan through its tests, round by round. */
#ifndef HARNESS_LITMUS_ROUNDS_H
#define HARNESS_LITMUS_ROUNDS_H

#include <causeway/protocol/base.h>

cw_status rounds_start(cw_context *me);

/* The completion handler of bench_put. Its note is the bench. */
cw_status rounds_resume(cw_context *me, const cw_completion *done);

#endif
