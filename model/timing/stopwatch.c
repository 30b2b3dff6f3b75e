#include "model/timing/stopwatch.h"

static uint32_t warm_up_rounds(const struct rank_rounds *rounds) {
    return MIN(TIMING_WARM_UP_ROUNDS, rounds->total - 1);
}

/* Any other number of rounds is the user's choice, and is never cut short. */
static uint64_t enough_steps_for(uint32_t rounds) {
    if (rounds == TIMING_ROUNDS) {
        return TIMING_ENOUGH_STEPS;
    }
    return rounds == TIMING_SHARED_GPU_ROUNDS ? TIMING_SHARED_GPU_ENOUGH_STEPS : UINT64_MAX;
}

void stopwatch_init(struct stopwatch *stopwatch, const struct program *program) {
    *stopwatch = (struct stopwatch){0};
    uint32_t most_rounds = 0;
    for (int rank = 0; rank < program->rank_count; rank++) {
        const struct rank_program *own = &program->ranks[rank];
        for (uint32_t i = 0; i < own->operation_count; i++) {
            stopwatch->ranks[rank].total += own->operations[i].kind == OP_ROUND_END;
        }
        stopwatch->ranks_running += stopwatch->ranks[rank].total > 0;
        most_rounds = MAX(most_rounds, stopwatch->ranks[rank].total);
    }
    stopwatch->ranks_in_first_round = stopwatch->ranks_running;
    stopwatch->enough_steps = enough_steps_for(most_rounds);
}

uint32_t stopwatch_round(const struct stopwatch *stopwatch) {
    uint32_t ended = 0;
    for (int rank = 0; rank < CW_RANKS_MAX; rank++) {
        ended = MAX(ended, stopwatch->ranks[rank].ended);
    }
    return ended + 1;
}

static void make_this_round_the_last(struct stopwatch *stopwatch) {
    const uint32_t last = stopwatch_round(stopwatch);
    for (int rank = 0; rank < CW_RANKS_MAX; rank++) {
        stopwatch->ranks[rank].total = MIN(stopwatch->ranks[rank].total, last);
    }
}

void stopwatch_count_step(struct stopwatch *stopwatch) {
    if (stopwatch->ranks_in_first_round == 0 &&
        ++stopwatch->later_steps == stopwatch->enough_steps) {
        make_this_round_the_last(stopwatch);
    }
}

void stopwatch_begin_round(struct stopwatch *stopwatch, int rank, double now_us) {
    struct rank_rounds *rounds = &stopwatch->ranks[rank];
    if (rounds->ended <= warm_up_rounds(rounds)) {
        rounds->start_us = now_us;
    }
}

void stopwatch_end_round(struct stopwatch *stopwatch, int rank, uint64_t bytes, uint32_t legs,
                         double now_us) {
    struct rank_rounds *rounds = &stopwatch->ranks[rank];
    if (++rounds->ended > warm_up_rounds(rounds) && rounds->ended <= rounds->total) {
        rounds->end_us = now_us;
        rounds->bytes += bytes;
        rounds->legs += legs;
    }
    stopwatch->ranks_in_first_round -= rounds->ended == 1;
    stopwatch->ranks_running -= rounds->ended == rounds->total;
}

struct timing_point stopwatch_read(const struct stopwatch *stopwatch) {
    struct timing_point slowest = {0};
    for (int rank = 0; rank < CW_RANKS_MAX; rank++) {
        const struct rank_rounds *rounds = &stopwatch->ranks[rank];
        const double elapsed_us = rounds->end_us - rounds->start_us;
        if (elapsed_us <= 0) {
            continue;
        }
        const double round_us = elapsed_us / (rounds->total - warm_up_rounds(rounds));
        if (round_us > slowest.round_us) {
            slowest.round_us = round_us;
            slowest.latency_us = elapsed_us / (double)MAX(rounds->legs, 1);
            slowest.bandwidth_mbs = (double)rounds->bytes / elapsed_us;
        }
    }
    return slowest;
}
