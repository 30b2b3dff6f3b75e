/* A host's step is taken when it starts, and keeps that host busy for the cost of its calls. Stamps
 * hold its effects back meanwhile. */
#include "model/timing/timeline.h"

#include "model/machine/streams/work.h"

#include <math.h>

enum { BLOCK_STEPS_MAX = 1 << 19 };

static bool pushes_to(const struct transition *step, slot_id queue) {
    for (uint32_t i = 0; i < step->change_count; i++) {
        if (step->changes[i].kind == CHANGE_PUSH && step->changes[i].slot == queue) {
            return true;
        }
    }
    return false;
}

/* When a source can act on a step that ended at `end_us` and enabled it. */
static double woken_us(const struct timeline *timeline, uint32_t source,
                       const struct transition *cause, double end_us) {
    if (cause == NULL || pushes_to(cause, timeline->walk.machine->sources.items[source].slot)) {
        return timeline->now_us; /* the item's stamp tells */
    }
    const struct key from = timeline_key(timeline, cause->source);
    const struct key to = timeline_key(timeline, source);
    if (carrier_of(from) == CARRIER_CPU) {
        return end_us + costs_of_message_us(timeline->costs, from.rank, to.rank);
    }
    return carrier_of(to) == CARRIER_CPU
               ? end_us + costs_of_notice_us(timeline->costs, carrier_of(from), false)
               : end_us;
}

void timeline_wake(struct timeline *timeline, const struct transition *cause, double end_us) {
    for (uint32_t source = 0; source < timeline->walk.machine->sources.count; source++) {
        if (source == timeline->actors.count) {
            LIST_ADD(timeline->actors, (struct actor){.phase = PHASE_DISABLED});
        }
        struct actor *actor = &timeline->actors.items[source];
        if (actor->phase > PHASE_READY) {
            continue;
        }
        const struct transition *step = timeline_next_step(timeline, source);
        if (step == NULL) {
            actor->phase = PHASE_DISABLED;
            continue;
        }
        if (actor->phase == PHASE_DISABLED) {
            const bool continues = cause != NULL && cause->source == source;
            *actor = (struct actor){
                .phase = PHASE_READY,
                .due_us = continues ? end_us : woken_us(timeline, source, cause, end_us)};
        }
        const struct stamp stamp = stamps_needed(timeline->stamps, step);
        actor->due_us = MAX(actor->due_us, stamp.ready_us);
        actor->engine = timeline_key(timeline, source).kind == KEY_BLOCK ? ENGINE_MULTIPROCESSORS
                                                                         : stamp.submission.engine;
    }
}

/* A step's messages are its pushes to lanes and announcements, in the same order. */
static slot_id next_message_queue(const struct timeline *timeline, const struct transition *step,
                                  uint32_t *change) {
    while (*change < step->change_count) {
        const struct change next = step->changes[(*change)++];
        const uint32_t kind = model_key(timeline->walk.machine->model, next.slot).kind;
        if (next.kind == CHANGE_PUSH && (kind == KEY_LANE || kind == KEY_ANNOUNCEMENTS)) {
            return next.slot;
        }
    }
    return 0;
}

/* Where a host has got to in its step. */
struct host_progress {
    int rank;
    double now_us;
    enum call_kind call;
    double call_start_us;
    bool is_graph_node;
};

static void queue_work(struct timeline *timeline, struct host_progress *host,
                       const struct fact *queued) {
    struct stamp stamp = stamp_at(host->now_us);
    if (model_key(timeline->walk.machine->model, queued->queue).kind == KEY_STREAM) {
        stamp.submission = submitter_submit(timeline->submitter, host->rank, host->call, queued,
                                            host->call_start_us);
    }
    if (!host->is_graph_node) {
        host->now_us += costs_of_submission_us(timeline->costs, stamp.submission, queued->bytes);
        stamp.ready_us = host->now_us;
    }
    stamps_promise(timeline->stamps, queued->queue, stamp);
}

/* What to multiply a step's costs by: 1 on average, never much less, and now and then far more. On
 * a shared GPU a microsecond can decide a change of turn, so rounds must differ as real ones do. */
static double draw_jitter(const struct timeline *timeline) {
    if (!timeline->shares_gpus) {
        return 1;
    }
    const double share = MIN(timeline->figures[FIGURE_JITTER_PERCENT] / 100, 1);
    const double exponential = -log(1 - g_rand_double(timeline->jitter));
    return 1 - share + share * exponential;
}

/* Returns when the host is through with the step. */
static double follow_host(struct timeline *timeline, struct key key, const struct transition *step,
                          const struct narration *told) {
    const int rank = key.rank;
    /* The model cuts a handler into steps, which a real rank does not. */
    const struct machine *machine = timeline->walk.machine;
    const bool resumes = machine->values.items[machine->sources.items[step->source].pause] != 0;
    struct host_progress host = {.rank = rank, .now_us = timeline->now_us, .call = CALL_KIND_COUNT};
    const double jitter = draw_jitter(timeline);
    host.now_us += resumes ? 0 : jitter * costs_of_step_us(timeline->costs, key.kind);
    uint32_t change = 0;
    for (uint32_t i = 0; i < told->facts.count; i++) {
        const struct fact *fact = &told->facts.items[i];
        if (fact->kind == FACT_CALL || fact->kind == FACT_NODE) {
            host.call = fact->call;
            host.call_start_us = host.now_us;
            host.is_graph_node = fact->kind == FACT_NODE;
            const bool uses_ipc_event =
                submitter_uses_ipc_event(timeline->submitter, rank, fact->call);
            host.now_us +=
                host.is_graph_node
                    ? 0
                    : jitter * costs_of_made_call_us(timeline->costs, fact, uses_ipc_event);
            submitter_note_call(timeline->submitter, rank, fact->call);
        } else if (fact->kind == FACT_QUEUED) {
            queue_work(timeline, &host, fact);
        } else if (fact->kind == FACT_MESSAGE) {
            const double delay_us = costs_of_message_us(timeline->costs, rank, fact->to.rank);
            stamps_promise(timeline->stamps, next_message_queue(timeline, step, &change),
                           stamp_at(host.now_us + delay_us));
        } else if (fact->kind == FACT_ROUND_BEGIN) {
            stopwatch_begin_round(&timeline->stopwatch, rank, host.now_us);
        } else if (fact->kind == FACT_ROUND_END) {
            stopwatch_end_round(&timeline->stopwatch, rank, fact->bytes, fact->legs, host.now_us);
        }
    }
    return host.now_us;
}

/* Returns when what the step puts in queues gets there. */
static double follow_stream(struct timeline *timeline, struct key key,
                            const struct transition *step) {
    const struct submission submission = stamps_needed(timeline->stamps, step).submission;
    const double seen_us =
        timeline->now_us + costs_of_notice_us(timeline->costs, CARRIER_STREAM, true);
    if (submission.engine != ENGINE_NONE) {
        submitter_note_done(timeline->submitter,
                            timeline->walk.machine->sources.items[step->source].slot, seen_us);
    }
    timeline->gpus[timeline_first_on_gpu(timeline, key.rank)].tenancy.yields =
        submission_is_ipc_record(submission);
    timeline->kernels[key.rank] += submission.work == WORK_START_BLOCKS;
    timeline->kernels[key.rank] -= submission.work == WORK_AWAIT_BLOCKS;
    return submission.work == WORK_START_BLOCKS ? timeline->now_us : seen_us;
}

void timeline_take(struct timeline *timeline, const struct transition *step,
                   const struct narration *told) {
    const struct key key = timeline_key(timeline, step->source);
    double end_us = timeline->now_us;
    double arrival_us = end_us;
    if (carrier_of(key) == CARRIER_CPU) {
        end_us = arrival_us = follow_host(timeline, key, step, told);
        timeline->host_free_us[key.rank] = end_us;
        if (key.kind != KEY_APPLICATION) {
            timeline->last_handled[key.rank] = step->source;
        }
    } else if (key.kind == KEY_STREAM) {
        arrival_us = follow_stream(timeline, key, step);
    } else if (key.kind == KEY_NIC) {
        arrival_us += costs_of_notice_us(timeline->costs, CARRIER_NIC, true);
    } else {
        uint32_t *steps = &LIST_AT(timeline->block_steps, step->source);
        *steps = step->progress.paused ? *steps + 1 : 0;
        timeline->endless_line = *steps > BLOCK_STEPS_MAX ? step->progress.calls : 0;
    }
    timeline->failure = step->failure;
    timeline->steps++;
    stopwatch_count_step(&timeline->stopwatch);
    timeline->actors.items[step->source].phase = PHASE_DISABLED;
    stamps_apply(timeline->stamps, step, arrival_us);
    machine_apply(timeline->walk.machine, step);
    timeline_wake(timeline, step, end_us);
}
