/* A step that moves bytes is taken when they have flowed. A host's step is taken when it starts,
 * and keeps that host busy for the cost of its calls; stamps hold its effects back meanwhile. */
#include "model/timing/scheduler.h"

#include "model/machine/walk.h"
#include "model/timing/costs.h"
#include "model/timing/stamps.h"
#include "model/timing/stopwatch.h"

#include <math.h>

/* A protocol that never ends, or a run of too many chunks, ends the timing at one of these. */
enum { MAX_STEPS = 50000000, STEPS_PER_MEMORY_CHECK = 4096 };
#define MAX_MEMORY_BYTES (4 * CW_GIB)

enum phase { PHASE_DISABLED, PHASE_READY, PHASE_STARTING, PHASE_FLOWING };

struct actor {
    enum phase phase;
    double due_us; /* the earliest start when it is ready, and the end of its latency after that */
    struct flow flow;
    bool needs_multiprocessors; /* known once it has tried to start */
};

/* A GPU's multiprocessors stay with one process until its stream runs dry or waits. */
struct tenancy {
    uint32_t stream; /* that used them last; 0 if none has */
    double since_us;
};

struct scheduler {
    const struct clock *clock;
    struct walk walk;
    struct costs *costs;
    struct stamps *stamps;
    struct stopwatch stopwatch;
    LIST(struct actor) actors; /* by source */
    double host_free_us[CW_RANKS_MAX];
    struct tenancy tenancies[CW_RANKS_MAX]; /* by the first rank on the GPU */
    int first_on_gpu[CW_RANKS_MAX];
    double context_switch_us;
    double now_us;
    uint32_t steps;
    const struct failure *failure;
};

static struct key key_of(const struct scheduler *scheduler, uint32_t source) {
    return scheduler->walk.machine->sources.items[source].key;
}

static enum carrier carrier_of(struct key key) {
    if (key.kind == KEY_STREAM) {
        return CARRIER_STREAM;
    }
    return key.kind == KEY_NIC ? CARRIER_NIC : CARRIER_CPU;
}

static const struct outcome *next_step(struct scheduler *scheduler, uint32_t source) {
    const struct move *move = walk_move(&scheduler->walk, source);
    return move != NULL ? &move->outcomes[0] : NULL;
}

static bool pushes_to(const struct outcome *step, slot_id queue) {
    for (uint32_t i = 0; i < step->change_count; i++) {
        if (step->changes[i].kind == CHANGE_PUSH && step->changes[i].slot == queue) {
            return true;
        }
    }
    return false;
}

/* When a source can act on a step that ended at `end_us` and enabled it. */
static double woken_us(const struct scheduler *scheduler, uint32_t source,
                       const struct outcome *cause, double end_us) {
    if (cause == NULL || pushes_to(cause, scheduler->walk.machine->sources.items[source].slot)) {
        return scheduler->now_us; /* the item's stamp tells */
    }
    const struct key from = key_of(scheduler, cause->source);
    const struct key to = key_of(scheduler, source);
    if (carrier_of(from) == CARRIER_CPU) {
        return end_us + costs_of_message_us(scheduler->costs, from.rank, to.rank);
    }
    return carrier_of(to) == CARRIER_CPU
               ? end_us + costs_of_notice_us(scheduler->costs, carrier_of(from), false)
               : end_us;
}

static void wake_actors(struct scheduler *scheduler, const struct outcome *cause, double end_us) {
    for (uint32_t source = 0; source < scheduler->walk.machine->sources.count; source++) {
        if (source == scheduler->actors.count) {
            LIST_ADD(scheduler->actors, (struct actor){PHASE_DISABLED});
        }
        struct actor *actor = &scheduler->actors.items[source];
        if (actor->phase > PHASE_READY) {
            continue;
        }
        const struct outcome *step = next_step(scheduler, source);
        if (step == NULL) {
            actor->phase = PHASE_DISABLED;
            continue;
        }
        if (actor->phase == PHASE_DISABLED) {
            const bool continues = cause != NULL && cause->source == source;
            *actor = (struct actor){
                .phase = PHASE_READY,
                .due_us = continues ? end_us : woken_us(scheduler, source, cause, end_us)};
        }
        actor->due_us = MAX(actor->due_us, stamps_needed(scheduler->stamps, step).ready_us);
    }
}

/* A step's messages are its pushes to lanes and announcements, in the same order. */
static slot_id next_message_queue(const struct scheduler *scheduler, const struct outcome *step,
                                  uint32_t *change) {
    while (*change < step->change_count) {
        const struct change next = step->changes[(*change)++];
        const uint32_t kind = study_key(scheduler->walk.machine->study, next.slot).kind;
        if (next.kind == CHANGE_PUSH && (kind == KEY_LANE || kind == KEY_ANNOUNCEMENTS)) {
            return next.slot;
        }
    }
    return 0;
}

/* Returns when the host is through with the step. */
static double follow_host(struct scheduler *scheduler, struct key key, const struct outcome *step,
                          const struct narration *told) {
    const int rank = key.rank;
    struct stamp stamp = {scheduler->now_us + costs_of_step_us(scheduler->costs, key.kind),
                          CALL_KIND_COUNT};
    uint32_t change = 0;
    for (uint32_t i = 0; i < told->facts.count; i++) {
        const struct fact *fact = &told->facts.items[i];
        if (fact->kind == FACT_CALL) {
            stamp.call = fact->call;
            stamp.ready_us += costs_of_call_us(scheduler->costs, fact->call);
        } else if (fact->kind == FACT_QUEUED) {
            stamps_promise(scheduler->stamps, fact->queue, stamp);
        } else if (fact->kind == FACT_MESSAGE) {
            const double delay_us = costs_of_message_us(scheduler->costs, rank, fact->to.rank);
            stamps_promise(scheduler->stamps, next_message_queue(scheduler, step, &change),
                           (struct stamp){stamp.ready_us + delay_us, CALL_KIND_COUNT});
        } else if (fact->kind == FACT_ROUND_BEGIN) {
            stopwatch_begin_round(&scheduler->stopwatch, rank, stamp.ready_us);
        } else if (fact->kind == FACT_ROUND_END) {
            stopwatch_end_round(&scheduler->stopwatch, rank, fact->bytes, fact->legs,
                                stamp.ready_us);
        }
    }
    return stamp.ready_us;
}

/* Only a host's step has to be `told`. */
static void take_step(struct scheduler *scheduler, const struct outcome *step,
                      const struct narration *told) {
    const struct key key = key_of(scheduler, step->source);
    double end_us = scheduler->now_us;
    double arrival_us = end_us + costs_of_notice_us(scheduler->costs, carrier_of(key), true);
    if (carrier_of(key) == CARRIER_CPU) {
        end_us = arrival_us = follow_host(scheduler, key, step, told);
        scheduler->host_free_us[key.rank] = end_us;
    }
    scheduler->failure = step->failure;
    scheduler->steps++;
    scheduler->actors.items[step->source].phase = PHASE_DISABLED;
    stamps_apply(scheduler->stamps, step, arrival_us);
    machine_apply(scheduler->walk.machine, step);
    wake_actors(scheduler, step, end_us);
}

/* Its time has passed. Meanwhile a flag that it waited for may have changed again. */
static void finish_step(struct scheduler *scheduler, uint32_t source) {
    const struct key key = key_of(scheduler, source);
    const bool on_host = carrier_of(key) == CARRIER_CPU;
    if (on_host) {
        scheduler->host_free_us[key.rank] = scheduler->now_us;
    }
    const struct outcome *step = next_step(scheduler, source);
    if (step == NULL) {
        scheduler->actors.items[source].phase = PHASE_DISABLED;
    } else {
        take_step(scheduler, step, on_host ? walk_tell(&scheduler->walk, source, step) : NULL);
    }
}

static bool gpu_is_taken(const struct scheduler *scheduler, int rank) {
    const uint32_t tenant = scheduler->tenancies[scheduler->first_on_gpu[rank]].stream;
    return tenant != 0 && key_of(scheduler, tenant).rank != rank &&
           scheduler->actors.items[tenant].phase != PHASE_DISABLED;
}

/* Returns when the stream has the GPU. */
static double take_gpu(struct scheduler *scheduler, uint32_t stream, int rank) {
    struct tenancy *tenancy = &scheduler->tenancies[scheduler->first_on_gpu[rank]];
    tenancy->since_us = MAX(tenancy->since_us, scheduler->now_us);
    if (tenancy->stream != 0 && key_of(scheduler, tenancy->stream).rank != rank) {
        tenancy->since_us += scheduler->context_switch_us;
    }
    tenancy->stream = stream;
    return tenancy->since_us;
}

static void start_step(struct scheduler *scheduler, uint32_t source) {
    const struct key key = key_of(scheduler, source);
    const struct outcome *step = next_step(scheduler, source);
    const struct narration *told = walk_tell(&scheduler->walk, source, step);
    const struct charge charge =
        costs_charge(scheduler->costs, stamps_needed(scheduler->stamps, step).call, told);
    struct actor *actor = &scheduler->actors.items[source];
    if (charge.flow.bytes == 0 && charge.latency_us == 0) {
        take_step(scheduler, step, told);
    } else if (charge.needs_multiprocessors && gpu_is_taken(scheduler, key.rank)) {
        actor->needs_multiprocessors = true;
    } else {
        const double start_us = charge.needs_multiprocessors ? take_gpu(scheduler, source, key.rank)
                                                             : scheduler->now_us;
        *actor = (struct actor){PHASE_STARTING, start_us + charge.latency_us, charge.flow, false};
        if (carrier_of(key) == CARRIER_CPU) {
            scheduler->host_free_us[key.rank] = INFINITY;
        }
    }
}

static void advance(struct scheduler *scheduler, uint32_t source) {
    struct actor *actor = &scheduler->actors.items[source];
    if (actor->phase == PHASE_READY) {
        start_step(scheduler, source);
    } else if (actor->flow.bytes == 0) {
        finish_step(scheduler, source);
    } else {
        actor->phase = PHASE_FLOWING;
        scheduler->clock->start_flow(actor->flow.from, actor->flow.to, actor->flow.bytes,
                                     GUINT_TO_POINTER(source + 1));
    }
}

struct next_event {
    uint32_t source;
    double time_us; /* infinite if only flows are left */
    bool has_flows;
};

/* Of those that wait for one host, the one that has waited longest goes first. */
static struct next_event find_next(const struct scheduler *scheduler) {
    struct next_event next = {.time_us = INFINITY};
    double waiting_since_us = INFINITY;
    for (uint32_t source = 0; source < scheduler->actors.count; source++) {
        const struct actor *actor = &scheduler->actors.items[source];
        next.has_flows |= actor->phase == PHASE_FLOWING;
        if (actor->phase != PHASE_READY && actor->phase != PHASE_STARTING) {
            continue;
        }
        const struct key key = key_of(scheduler, source);
        if (actor->needs_multiprocessors && gpu_is_taken(scheduler, key.rank)) {
            continue;
        }
        double time_us = MAX(actor->due_us, scheduler->now_us);
        if (actor->phase == PHASE_READY && carrier_of(key) == CARRIER_CPU) {
            time_us = MAX(time_us, scheduler->host_free_us[key.rank]);
        }
        if (time_us < next.time_us ||
            (time_us == next.time_us && actor->due_us < waiting_since_us)) {
            next.source = source;
            next.time_us = time_us;
            waiting_since_us = actor->due_us;
        }
    }
    return next;
}

static bool fail(GError **error, enum exit_status status, const char *what) {
    g_set_error(error, causeway_error_quark(), (int)status,
                "the timed schedule fails, which `causeway check` explains: %s", what);
    return false;
}

static bool is_over_limit(const struct scheduler *scheduler) {
    const struct machine *machine = scheduler->walk.machine;
    return scheduler->steps > MAX_STEPS ||
           (scheduler->steps % STEPS_PER_MEMORY_CHECK == 0 &&
            machine_bytes(machine) + study_bytes(machine->study) > MAX_MEMORY_BYTES);
}

static bool run_rounds(struct scheduler *scheduler, GError **error) {
    wake_actors(scheduler, NULL, 0);
    while (scheduler->stopwatch.ranks_running > 0) {
        const struct next_event next = find_next(scheduler);
        if (isinf(next.time_us) && !next.has_flows) {
            return fail(error, EXIT_FINDING, "it hangs");
        }
        void *ended = NULL;
        if (next.time_us > scheduler->now_us) {
            ended = scheduler->clock->wait(next.time_us);
            scheduler->now_us = ended != NULL ? scheduler->clock->now_us() : next.time_us;
        }
        if (ended != NULL) {
            finish_step(scheduler, GPOINTER_TO_UINT(ended) - 1);
        } else {
            advance(scheduler, next.source);
        }
        if (scheduler->failure != NULL) {
            return fail(error, scheduler->failure->is_limit ? EXIT_INCOMPLETE : EXIT_FINDING,
                        scheduler->failure->message);
        }
        if (is_over_limit(scheduler)) {
            g_set_error(error, causeway_error_quark(), EXIT_INCOMPLETE,
                        "timing stopped at its limit, after %u steps; try a smaller window or size",
                        scheduler->steps);
            return false;
        }
    }
    return true;
}

bool scheduler_run(const struct run *run, const struct platform *platform,
                   const struct clock *clock, struct timing_point *point, GError **error) {
    struct scheduler scheduler = {
        .clock = clock, .costs = costs_new(run, platform), .stamps = stamps_new()};
    scheduler.context_switch_us = platform->profile->figures[FIGURE_CONTEXT_SWITCH_US];
    for (int rank = 0; rank < run->rank_count; rank++) {
        int *first = &scheduler.first_on_gpu[rank];
        while (run->places[*first].node != run->places[rank].node ||
               run->places[*first].gpu != run->places[rank].gpu) {
            ++*first;
        }
    }
    struct study *study = study_new(run);
    struct machine *machine = machine_new(study, (struct mode){.fine = true});
    stopwatch_init(&scheduler.stopwatch, run->program);
    walk_begin(&scheduler.walk, machine);

    const bool ok = run_rounds(&scheduler, error);
    *point = stopwatch_read(&scheduler.stopwatch);
    point->size = run->size;

    walk_end(&scheduler.walk);
    machine_free(machine);
    study_free(study);
    stamps_free(scheduler.stamps);
    costs_free(scheduler.costs);
    LIST_FREE(scheduler.actors);
    return ok;
}
