/* Predictions whose right answer has a closed form. */
#ifndef TESTS_MODEL_TIMING_SUPPORT_TIMING_H
#define TESTS_MODEL_TIMING_SUPPORT_TIMING_H

#include "model/timing/timing.h"

struct scenario *scenario_of(const char *protocol, const char *topology, const char *place,
                             const char *workload, uint64_t size);

/* It frees the scenario. */
struct timing_point predict(struct scenario *scenario, const struct profile *profile);

/* Only bytes cost anything: 4 GB/s out of a GPU, and 2 GB/s into one. */
struct profile ideal_profile(void);

#endif
