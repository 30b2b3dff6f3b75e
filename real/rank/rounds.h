/* Timing the rounds of a workload, if the run asks for it. */
#ifndef REAL_RANK_ROUNDS_H
#define REAL_RANK_ROUNDS_H

#include "real/rank/rank.h"

/* Starts as all zero. */
struct rounds {
    uint32_t ended;
    int64_t started_ns;
    uint64_t bytes;
    uint64_t legs;
};

void rounds_begin(struct rank *rank, struct rounds *rounds);
void rounds_end(struct rank *rank, struct rounds *rounds, const struct operation *end);

#endif
