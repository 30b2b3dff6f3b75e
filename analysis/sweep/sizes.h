/* The sizes that a sweep checks. docs/analysis.md gives the method. */
#ifndef ANALYSIS_SWEEP_SIZES_H
#define ANALYSIS_SWEEP_SIZES_H

#include "analysis/axis.h"
#include "analysis/sweep/scales.h"

struct size_plan {
    struct scales scales;
    uint64_t origin; /* where the whole range starts, of which an axis may be a later piece */
    uint64_t seed;
    unsigned effort; /* from 1; multiplies the checks that are made without a lead to follow */
};

struct axis *size_axis_new(const struct scenario *scenario, const struct size_plan *plan,
                           uint64_t from, uint64_t to);

#endif
