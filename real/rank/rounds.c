#include "real/rank/rounds.h"

#include "real/rank/buffers.h"
#include "real/rank/waiting.h"

#include <time.h>

#define NS_PER_SECOND 1000000000

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* The first touch of each page that a forked process inherited costs a fault. */
static void touch_programs(struct rank *rank) {
    const struct program *program = rank->context.run->program;
    for (int other = 0; other < program->rank_count; other++) {
        const volatile struct operation *operations = program->ranks[other].operations;
        for (uint32_t i = 0; i < program->ranks[other].operation_count; i++) {
            (void)operations[i].kind;
        }
    }
    for (uint32_t i = 0; i < rank->program->operation_count; i++) {
        const bool completed = rank->completed[i];
        rank->completed[i] = completed;
    }
}

void rounds_begin(struct rank *rank, struct rounds *rounds) {
    const struct real_timing *timing = rank->options->timing;
    if (timing != NULL && rounds->ended == 0) {
        touch_programs(rank);
        waiting_at_barrier(rank, CHANNEL_TIMING);
        buffers_suspend(rank);
    }
    if (timing != NULL && rounds->ended == timing->warmup_rounds) {
        rounds->started_ns = now_ns();
    }
}

void rounds_end(struct rank *rank, struct rounds *rounds, const struct operation *end) {
    const struct real_timing *timing = rank->options->timing;
    if (timing == NULL || ++rounds->ended <= timing->warmup_rounds) {
        return;
    }
    rounds->bytes += end->round.bytes;
    rounds->legs += end->round.legs;
    if (rounds->ended == timing->warmup_rounds + timing->timed_rounds) {
        const int64_t elapsed_ns = now_ns() - rounds->started_ns;
        struct rank_report report = report_new(REPORT_TIMING, "%s", "");
        report.seconds = (double)elapsed_ns / NS_PER_SECOND;
        report.count = rounds->bytes;
        report.legs = rounds->legs;
        report_send(&report);
        waiting_at_barrier(rank, CHANNEL_TIMING);
        buffers_resume(rank);
    }
}
