/* Times each rank's rounds, from the start of the first after the warm-up to the end of the last.
 */
#ifndef MODEL_TIMING_STOPWATCH_H
#define MODEL_TIMING_STOPWATCH_H

#include "harness/workloads/program.h"
#include "model/timing/point.h"

#include <causeway/protocol/ranks.h>

struct rank_rounds {
    uint32_t total;
    uint32_t ended;
    double start_us;
    double end_us;
    uint64_t bytes;
    uint64_t legs;
};

struct stopwatch {
    struct rank_rounds ranks[CW_RANKS_MAX];
    int ranks_running;
    int ranks_in_first_round;
    uint64_t later_steps;
    uint64_t enough_steps;
};

void stopwatch_init(struct stopwatch *stopwatch, const struct program *program);

/* Of the rank that is furthest on, from 1. */
uint32_t stopwatch_round(const struct stopwatch *stopwatch);

/* Enough steps make the round under way the last. Those of the first do not count, as it may be
 * long only because it takes another path. */
void stopwatch_count_step(struct stopwatch *stopwatch);

void stopwatch_begin_round(struct stopwatch *stopwatch, int rank, double now_us);
void stopwatch_end_round(struct stopwatch *stopwatch, int rank, uint64_t bytes, uint32_t legs,
                         double now_us);

/* Of the slowest rank, once none is running. */
struct timing_point stopwatch_read(const struct stopwatch *stopwatch);

#endif
