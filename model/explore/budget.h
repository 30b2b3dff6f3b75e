/* The bounds on one check, and its progress reports. */
#ifndef MODEL_EXPLORE_BUDGET_H
#define MODEL_EXPLORE_BUDGET_H

#include "model/model.h"

struct budget {
    struct search_options options;
    struct search_stats stats;
    gint64 start_microseconds;
    double reported_seconds;
    uint64_t standing_bytes; /* held by a finished search while its graph is analysed */
    char reason[700];        /* why the check is incomplete, or empty */
};

void budget_begin(struct budget *budget, const struct search_options *options);
double budget_seconds(const struct budget *budget);

/* Looks at the clock, so call it every few hundred steps. False once a bound has been reached. */
bool budget_allows(struct budget *budget, uint64_t bytes);

/* Returns false, for the caller to pass on. The first reason stands. */
bool budget_stop(struct budget *budget, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool budget_is_spent(const struct budget *budget) {
    return budget->reason[0] != '\0';
}

#endif
