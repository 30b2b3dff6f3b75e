/* The value of a limit that is nearest to the present one and passes, in one direction. */
#ifndef ANALYSIS_DIAGNOSE_NEAREST_H
#define ANALYSIS_DIAGNOSE_NEAREST_H

#include "analysis/axis.h"

struct nearest_search {
    struct probe start; /* the present value, which fails */
    uint64_t end;       /* the furthest to try, above or below it */
    bool is_capacity;   /* if the furthest value does not help, none does */
};

struct axis *nearest_axis_new(const struct scenario *scenario, const char *const *keys,
                              const struct nearest_search *search);

/* On a settled axis: the nearest probe that passes, or else one that is undecided, or null. */
const struct probe *nearest_answer(const struct axis *axis);

#endif
