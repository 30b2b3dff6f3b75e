#include "model/timing/stopwatch.h"

static uint32_t warm_up_rounds(const struct rank_rounds *rounds) {
    return MIN(TIMING_WARM_UP_ROUNDS, rounds->total - 1);
}

void stopwatch_init(struct stopwatch *stopwatch, const struct program *program) {
    *stopwatch = (struct stopwatch){0};
    for (int rank = 0; rank < program->rank_count; rank++) {
        const struct rank_program *own = &program->ranks[rank];
        for (uint32_t i = 0; i < own->operation_count; i++) {
            stopwatch->ranks[rank].total += own->operations[i].kind == OP_ROUND_END;
        }
        stopwatch->ranks_running += stopwatch->ranks[rank].total > 0;
    }
    stopwatch->ranks_in_first_round = stopwatch->ranks_running;
}

void stopwatch_count_step(struct stopwatch *stopwatch) {
    if (stopwatch->ranks_in_first_round > 0 ||
        ++stopwatch->later_steps != TIMING_LONG_ROUND_STEPS) {
        return;
    }
    for (int rank = 0; rank < CW_RANKS_MAX; rank++) {
        const struct rank_rounds *rounds = &stopwatch->ranks[rank];
        const bool is_default =
            rounds->total == TIMING_ROUNDS || rounds->total == TIMING_SHARED_GPU_ROUNDS;
        if (rounds->ended > 1 || (rounds->total != 0 && !is_default)) {
            return;
        }
    }
    for (int rank = 0; rank < CW_RANKS_MAX; rank++) {
        stopwatch->ranks[rank].total = MIN(stopwatch->ranks[rank].total, TIMING_LONG_ROUNDS);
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
