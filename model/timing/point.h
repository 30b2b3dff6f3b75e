/* What is predicted for one size, and the rounds that it is taken over. */
#ifndef MODEL_TIMING_POINT_H
#define MODEL_TIMING_POINT_H

#include <stdint.h>

/* The first round sets connections up, and the second fills caches of mappings. */
#define TIMING_WARM_UP_ROUNDS 2
#define TIMING_ROUNDS 4

/* The turns of ranks that share a GPU make a pattern of several rounds. */
#define TIMING_SHARED_GPU_ROUNDS 10

/* Beside a round of that many steps, filling a cache takes no time. */
#define TIMING_LONG_ROUND_STEPS 10000
#define TIMING_LONG_ROUNDS 2

struct timing_point {
    uint64_t size;
    double round_us;      /* the mean of the rounds after the warm-up, on the slowest rank */
    double latency_us;    /* that, divided by the one-way trips in a round */
    double bandwidth_mbs; /* 10^6 bytes a second */
};

#endif
