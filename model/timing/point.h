/* What is predicted for one size, and the rounds that it is taken over. */
#ifndef MODEL_TIMING_POINT_H
#define MODEL_TIMING_POINT_H

#include <stdint.h>

/* The first round sets connections up, and the second fills caches of mappings. */
#define TIMING_WARM_UP_ROUNDS 2
#define TIMING_ROUNDS 4

/* The rounds of ranks that share a GPU differ by whole changes of turn, so a mean needs many. */
#define TIMING_SHARED_GPU_ROUNDS 102

/* The round in which the steps since the first come to so many is the last. Beside a round that
 * long, neither filling a cache nor a change of turn takes much time. */
#define TIMING_ENOUGH_STEPS 10000
#define TIMING_SHARED_GPU_ENOUGH_STEPS 20000

struct timing_point {
    uint64_t size;
    double round_us;      /* the mean of the rounds after the warm-up, on the slowest rank */
    double latency_us;    /* that, divided by the one-way trips in a round */
    double bandwidth_mbs; /* 10^6 bytes a second */
};

#endif
