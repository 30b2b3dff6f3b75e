/* Which figure of a profile each call costs the host. */
#ifndef MODEL_TIMING_CALL_FIGURES_H
#define MODEL_TIMING_CALL_FIGURES_H

#include "harness/calls/calls.h"
#include "harness/profile/profile.h"

#define FIGURE_FREE FIGURE_COUNT

/* FIGURE_FREE also for CALL_KIND_COUNT. */
enum figure figure_of_call(enum call_kind call);

/* Whether what the call queues is a kernel. */
bool call_launches(enum call_kind call);

#endif
