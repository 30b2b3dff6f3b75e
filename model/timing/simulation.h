/* Runs a function on SimGrid's clock, in a process of its own. */
#ifndef MODEL_TIMING_SIMULATION_H
#define MODEL_TIMING_SIMULATION_H

#include "harness/error.h"
#include "model/timing/clock.h"

/* Null, with EXIT_UNAVAILABLE, if the module or SimGrid is missing. */
const struct clock *simulation_load_clock(GError **error);

/* Of all that it changes, only `answer` and `error` reach the caller. */
typedef bool (*simulation_body)(const struct clock *clock, const void *input, void *answer,
                                GError **error);

bool simulation_run(const char *platform_xml, simulation_body body, const void *input, void *answer,
                    size_t answer_size, GError **error);

#endif
