/* Starts each step when its actor is ready and its host or GPU is free. A step that moves bytes is
 * taken when they have flowed. */
#include "model/timing/scheduler.h"

#include "model/machine/engine/nic_queues.h"
#include "model/timing/tenancy.h"

#include <math.h>

/* A protocol that never ends, or a run of too many chunks, ends the timing at one of these. */
enum { MAX_STEPS = 50000000, MAX_MEMORY_GIB = 4, STEPS_PER_MEMORY_CHECK = 4096 };

/* One schedule seldom repeats a step, so the memo of them only fills the caches and the memory. */
enum { STEPS_PER_MEMO = 16384 };

/* A prediction is the same every time. */
enum { JITTER_SEED = 1 };

static struct timed_gpu *gpu_of(struct timeline *timeline, uint32_t source) {
    return &timeline->gpus[timeline_first_on_gpu(timeline, timeline_key(timeline, source).rank)];
}

/* A copy engine does one copy at a time. */
static bool has_engine(struct timeline *timeline, uint32_t source) {
    const enum engine engine = timeline->actors.items[source].engine;
    if (engine == ENGINE_NONE) {
        return true;
    }
    const struct timed_gpu *gpu = gpu_of(timeline, source);
    if (engine != ENGINE_MULTIPROCESSORS) {
        return !gpu->is_copying[engine];
    }
    return !gpu->tenancy.is_shared ||
           (gpu->tenancy.admits && gpu->tenancy.holder == timeline_key(timeline, source).rank);
}

/* A copy takes longer to start while the other copy engine is busy. */
static double start_on_engine_us(const struct timeline *timeline, const struct timed_gpu *gpu,
                                 enum engine engine) {
    if (engine == ENGINE_MULTIPROCESSORS) {
        return MAX(timeline->now_us, gpu->tenancy.since_us);
    }
    const enum engine opposite = engine == ENGINE_COPY_IN ? ENGINE_COPY_OUT : ENGINE_COPY_IN;
    const bool is_both_ways = engine != ENGINE_NONE && gpu->is_copying[opposite];
    return timeline->now_us + (is_both_ways ? timeline->figures[FIGURE_BOTH_WAYS_US] : 0);
}

/* Its time has passed. Meanwhile a flag that it waited for may have changed again. */
static void finish_step(struct timeline *timeline, uint32_t source) {
    const struct key key = timeline_key(timeline, source);
    const bool on_host = carrier_of(key) == CARRIER_CPU;
    if (on_host) {
        timeline->host_free_us[key.rank] = timeline->now_us;
    }
    gpu_of(timeline, source)->is_copying[timeline->actors.items[source].engine] = false;
    const struct transition *step = timeline_next_step(timeline, source);
    if (step == NULL) {
        timeline->actors.items[source].phase = PHASE_DISABLED;
    } else {
        timeline_take(timeline, step, on_host ? walk_tell(&timeline->walk, source, step) : NULL);
    }
}

static void start_step(struct timeline *timeline, uint32_t source) {
    const struct key key = timeline_key(timeline, source);
    const struct transition *step = timeline_next_step(timeline, source);
    const struct narration *told = walk_tell(&timeline->walk, source, step);
    const struct charge charge =
        key.kind == KEY_BLOCK
            ? costs_charge_block(timeline->costs, key.rank, told)
            : costs_charge(timeline->costs, stamps_needed(timeline->stamps, step).submission, told);
    struct actor *actor = &timeline->actors.items[source];
    struct timed_gpu *gpu = gpu_of(timeline, source);
    const double start_us = start_on_engine_us(timeline, gpu, actor->engine);
    if (charge.flow.bytes == 0 && start_us + charge.latency_us == timeline->now_us) {
        timeline_take(timeline, step, told);
        return;
    }
    *actor =
        (struct actor){PHASE_STARTING, start_us + charge.latency_us, charge.flow, actor->engine};
    gpu->is_copying[actor->engine] = true;
    if (carrier_of(key) == CARRIER_CPU) {
        timeline->host_free_us[key.rank] = INFINITY;
    }
}

static void advance(struct timeline *timeline, uint32_t source) {
    struct actor *actor = &timeline->actors.items[source];
    if (actor->phase == PHASE_READY) {
        start_step(timeline, source);
    } else if (actor->flow.bytes == 0) {
        finish_step(timeline, source);
    } else {
        actor->phase = PHASE_FLOWING;
        timeline->clock->start_flow(actor->flow.from, actor->flow.to, actor->flow.bytes,
                                    GUINT_TO_POINTER(source + 1));
    }
}

struct next_event {
    uint32_t source;
    double time_us; /* infinite if only flows are left */
    bool has_flows;
};

/* Of those that can go at one time, the lowest goes first. */
struct precedence {
    uint32_t in_round_robin; /* 0 for all that need no host */
    double due_us;
};

/* As in a real rank, the application goes on as soon as it can, and handlers' sources take turns.
 * An engine takes whatever has waited longest. */
static struct precedence precedence_of(const struct timeline *timeline, uint32_t source) {
    const struct actor *actor = &timeline->actors.items[source];
    const struct key key = timeline_key(timeline, source);
    const uint32_t count = timeline->actors.count;
    struct precedence precedence = {.due_us = actor->due_us};
    if (actor->phase == PHASE_READY && carrier_of(key) == CARRIER_CPU &&
        key.kind != KEY_APPLICATION) {
        precedence.in_round_robin =
            1 + (source + count - timeline->last_handled[key.rank] - 1) % count;
    }
    return precedence;
}

static bool precedes(const struct timeline *timeline, uint32_t source, uint32_t other_source) {
    const struct precedence own = precedence_of(timeline, source);
    const struct precedence other = precedence_of(timeline, other_source);
    return own.in_round_robin != other.in_round_robin ? own.in_round_robin < other.in_round_robin
                                                      : own.due_us < other.due_us;
}

static struct next_event find_next(struct timeline *timeline) {
    struct next_event next = {.time_us = INFINITY};
    for (uint32_t source = 0; source < timeline->actors.count; source++) {
        const struct actor *actor = &timeline->actors.items[source];
        next.has_flows |= actor->phase == PHASE_FLOWING;
        if (actor->phase != PHASE_READY && actor->phase != PHASE_STARTING) {
            continue;
        }
        const struct key key = timeline_key(timeline, source);
        if (actor->phase == PHASE_READY && !has_engine(timeline, source)) {
            continue;
        }
        double time_us = MAX(actor->due_us, timeline->now_us);
        if (actor->phase == PHASE_READY && carrier_of(key) == CARRIER_CPU) {
            time_us = MAX(time_us, timeline->host_free_us[key.rank]);
        }
        if (time_us < next.time_us ||
            (time_us == next.time_us && precedes(timeline, source, next.source))) {
            next.source = source;
            next.time_us = time_us;
        }
    }
    return next;
}

/* Until a flow ends, the next event, or a change of turn before that. */
static void pass_time(struct timeline *timeline, struct next_event next, double review_us) {
    const double deadline_us = MIN(next.time_us, review_us);
    void *ended = NULL;
    if (deadline_us > timeline->now_us) {
        ended = timeline->clock->wait(deadline_us);
        timeline->now_us = ended != NULL ? timeline->clock->now_us() : deadline_us;
    }
    if (ended != NULL) {
        finish_step(timeline, GPOINTER_TO_UINT(ended) - 1);
    } else if (next.time_us < review_us) {
        advance(timeline, next.source);
    }
}

/* `check` runs one round by default, and a leak, say, may need many. */
static bool fail(const struct timeline *timeline, GError **error, enum exit_status status,
                 const char *what) {
    const uint32_t round = stopwatch_round(&timeline->stopwatch);
    g_autofree char *rounds =
        round > 1 ? g_strdup_printf(" with `--set iterations=%u`", round) : g_strdup("");
    g_set_error(error, causeway_error_quark(), (int)status,
                "the timed schedule fails, which `causeway check` explains%s: %s", rounds, what);
    return false;
}

bool scheduler_is_within_limits(uint64_t steps, uint64_t bytes, GError **error) {
    if (steps <= MAX_STEPS && bytes <= MAX_MEMORY_GIB * CW_GIB) {
        return true;
    }
    g_set_error(error, causeway_error_quark(), EXIT_INCOMPLETE,
                "timing stopped at its limit of %d %s; try a smaller window or size, or larger "
                "chunks",
                steps > MAX_STEPS ? MAX_STEPS : MAX_MEMORY_GIB,
                steps > MAX_STEPS ? "steps" : "GiB of memory");
    return false;
}

static uint64_t sample_memory(const struct timeline *timeline) {
    const struct machine *machine = timeline->walk.machine;
    return timeline->steps % STEPS_PER_MEMORY_CHECK == 0 ? machine_bytes(machine) : 0;
}

static bool run_rounds(struct timeline *timeline, uint32_t extra_rails, GError **error) {
    uint32_t forget_at = STEPS_PER_MEMO;
    timeline_wake(timeline, NULL, 0);
    while (timeline->stopwatch.ranks_running > 0) {
        const struct tenancy_review review = tenancies_update(timeline);
        const struct next_event next = find_next(timeline);
        if (isinf(next.time_us) && !next.has_flows && !review.has_waiters) {
            return fail(timeline, error, EXIT_FINDING, "it hangs");
        }
        if (!isinf(next.time_us) &&
            nic_of_source(timeline->walk.machine->model, timeline_key(timeline, next.source)) >
                extra_rails) {
            timeline->lacks_rails = true;
            return true;
        }
        pass_time(timeline, next, review.time_us);
        if (timeline->failure != NULL) {
            return fail(timeline, error,
                        timeline->failure->is_limit ? EXIT_INCOMPLETE : EXIT_FINDING,
                        timeline->failure->message);
        }
        if (timeline->endless_line != 0) {
            g_set_error(error, causeway_error_quark(), EXIT_INCOMPLETE,
                        "timing stopped, as a kernel seems to loop for ever at line %u",
                        timeline->endless_line);
            return false;
        }
        if (timeline->steps >= forget_at) {
            engine_forget_moves(timeline->walk.machine);
            forget_at = timeline->steps + STEPS_PER_MEMO;
        }
        if (!scheduler_is_within_limits(timeline->steps, sample_memory(timeline), error)) {
            return false;
        }
    }
    return true;
}

bool scheduler_run(const struct run *run, const struct platform *platform,
                   const struct clock *clock, struct timing_answer *answer, GError **error) {
    struct timeline timeline = {.run = run,
                                .figures = platform->profile->figures,
                                .clock = clock,
                                .costs = costs_new(run, platform),
                                .submitter = submitter_new(run, platform->profile),
                                .stamps = stamps_new(),
                                .jitter = g_rand_new_with_seed(JITTER_SEED)};
    struct model *model = model_new(run);
    struct machine *machine = machine_new_exact(model, conditions_of(run, NULL));
    stopwatch_init(&timeline.stopwatch, run->program);
    walk_begin(&timeline.walk, machine);
    tenancies_init(&timeline);

    const bool ok = run_rounds(&timeline, platform->extra_rails, error);
    *answer = (struct timing_answer){stopwatch_read(&timeline.stopwatch), timeline.lacks_rails};
    answer->point.size = run->size;

    walk_end(&timeline.walk);
    machine_free(machine);
    model_free(model);
    stamps_free(timeline.stamps);
    g_rand_free(timeline.jitter);
    submitter_free(timeline.submitter);
    costs_free(timeline.costs);
    LIST_FREE(timeline.actors);
    LIST_FREE(timeline.block_steps);
    return ok;
}
