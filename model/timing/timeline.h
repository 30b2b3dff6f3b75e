/* The machine, and when each of its sources can next act. */
#ifndef MODEL_TIMING_TIMELINE_H
#define MODEL_TIMING_TIMELINE_H

#include "model/machine/walk.h"
#include "model/timing/clock.h"
#include "model/timing/costs.h"
#include "model/timing/stamps.h"
#include "model/timing/stopwatch.h"

enum phase { PHASE_DISABLED, PHASE_READY, PHASE_STARTING, PHASE_FLOWING };

struct actor {
    enum phase phase;
    double due_us; /* the earliest start when it is ready, and the end of its latency after that */
    struct flow flow;
    enum engine engine; /* of its rank's GPU, which the step needs */
};

enum { NO_TENANT = -1 };

struct tenancy {
    bool is_shared;
    int holder;      /* whose context is on the multiprocessors, or NO_TENANT */
    double since_us; /* when its turn began, which is after the switch */
    bool is_in_turn; /* it has not been idle since */
    bool admits;     /* it may start work */
    bool yields;     /* it has just recorded an interprocess event, which lets a waiting rival in */
};

struct timed_gpu {
    struct tenancy tenancy;
    bool is_copying[ENGINE_COUNT];
};

struct timeline {
    const struct run *run;
    const double *figures;
    const struct clock *clock;
    struct walk walk;
    struct costs *costs;
    struct submitter *submitter;
    struct stamps *stamps;
    struct stopwatch stopwatch;
    LIST(struct actor) actors; /* by source */
    id_list block_steps;       /* by source: since that block started */
    double host_free_us[CW_RANKS_MAX];
    uint32_t last_handled[CW_RANKS_MAX]; /* the source of each host's latest handler */
    GRand *jitter;
    uint32_t kernels[CW_RANKS_MAX];      /* whose blocks have started, and not all ended */
    struct timed_gpu gpus[CW_RANKS_MAX]; /* by the first rank on each */
    bool shares_gpus;
    double now_us;
    uint32_t steps;
    const struct failure *failure;
    bool lacks_rails;
    uint32_t endless_line; /* of a block that has taken too many steps */
};

static inline struct key timeline_key(const struct timeline *timeline, uint32_t source) {
    return timeline->walk.machine->sources.items[source].key;
}

static inline int timeline_first_on_gpu(const struct timeline *timeline, int rank) {
    return timeline->walk.machine->model->gpu_leaders[rank];
}

static inline enum carrier carrier_of(struct key key) {
    if (key.kind == KEY_STREAM) {
        return CARRIER_STREAM;
    }
    if (key.kind == KEY_BLOCK) {
        return CARRIER_BLOCK;
    }
    return key.kind == KEY_NIC ? CARRIER_NIC : CARRIER_CPU;
}

static inline const struct transition *timeline_next_step(struct timeline *timeline,
                                                          uint32_t source) {
    const struct move *move = walk_move(&timeline->walk, source);
    return move != NULL ? &move->transitions[0] : NULL;
}

/* Finds the sources that `cause`, which ends at `end_us`, has enabled. It is null at the start. */
void timeline_wake(struct timeline *timeline, const struct transition *cause, double end_us);

/* Takes the step now. Only a host's step has to be `told`. */
void timeline_take(struct timeline *timeline, const struct transition *step,
                   const struct narration *told);

#endif
