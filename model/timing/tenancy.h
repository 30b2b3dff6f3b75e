/* Ranks that share a GPU take turns at its multiprocessors. */
#ifndef MODEL_TIMING_TENANCY_H
#define MODEL_TIMING_TENANCY_H

#include "model/timing/timeline.h"

/* When a turn may next change, if no step comes first. */
struct tenancy_review {
    double time_us;
    bool has_waiters; /* a step can be taken once it has its turn */
};

void tenancies_init(struct timeline *timeline);

/* Ends and begins turns, as the actors stand now. */
struct tenancy_review tenancies_update(struct timeline *timeline);

#endif
