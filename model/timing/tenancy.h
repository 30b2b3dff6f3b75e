/* Ranks that share a GPU take turns at its multiprocessors. */
#ifndef MODEL_TIMING_TENANCY_H
#define MODEL_TIMING_TENANCY_H

#include "harness/scenario/run.h"

enum { NO_TENANT = -1 };

struct tenancy {
    bool is_shared;
    int holder;      /* whose context is on the multiprocessors, or NO_TENANT */
    double since_us; /* when its turn began, which is after the switch */
    bool is_in_turn; /* it has not been idle since */
    bool admits;     /* it may start work */
    bool yields;     /* it has just recorded an interprocess event, which lets a waiting rival in */
    uint32_t close_calls;
};

struct timeline;

/* When a turn may next change, if no step comes first. */
struct tenancy_review {
    double time_us;
    bool has_waiters; /* a step can be taken once it has its turn */
};

/* The lowest rank on the same GPU. */
int tenancy_first_on_gpu(const struct run *run, int rank);

void tenancies_init(struct timeline *timeline);

/* Ends and begins turns, as the actors stand now. */
struct tenancy_review tenancies_update(struct timeline *timeline);

#endif
