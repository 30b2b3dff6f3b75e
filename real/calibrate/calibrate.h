/* Measures a node's primitives, one at a time. No protocol runs. */
#ifndef REAL_CALIBRATE_CALIBRATE_H
#define REAL_CALIBRATE_CALIBRATE_H

#include "harness/profile/profile.h"
#include "real/real.h"

struct calibrate_options {
    enum backend_kind backend;
    const struct topology *topology; /* null leaves the paths between GPUs unmeasured */
    int gpu;                         /* in the order of bus ids */
    uint64_t large_bytes;            /* the size at which rates are measured */
    int repeats;                     /* of each measurement, of which the median counts */
};

/* Replaces the figures that this node lets it measure, and marks the others as assumed. It forks,
 * so the caller must not have initialised CUDA. */
bool calibrate(const struct calibrate_options *options, struct profile *profile, GError **error);

#endif
