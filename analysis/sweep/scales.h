#ifndef ANALYSIS_SWEEP_SCALES_H
#define ANALYSIS_SWEEP_SCALES_H

#include "harness/scenario/run.h"

enum { SCALES_MAX = 48 };

/* The lengths at whose multiples a protocol may change its behaviour. */
struct scales {
    uint64_t bytes[SCALES_MAX]; /* its size parameters, then those times its counts */
    size_t parameter_count;
    size_t count;
};

struct scales scales_of(const struct run *run);

#endif
