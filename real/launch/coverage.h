/* What a real run ran on and what it exercised, gathered for its result. */
#ifndef REAL_LAUNCH_COVERAGE_H
#define REAL_LAUNCH_COVERAGE_H

#include "real/common/report.h"
#include "real/real.h"

struct coverage {
    GPtrArray *devices;
    char *network;  /* the first port that a rank opened, or null */
    char *unforced; /* which turn of the schedule could not be forced and why, or null */
};

void coverage_init(struct coverage *coverage);

/* Ignores the reports that decide the verdict. */
void coverage_hear(struct coverage *coverage, const struct real_options *options,
                   const struct rank_report *report, struct result *result);

/* Completes the result, and frees what the coverage holds. */
void coverage_finish(struct coverage *coverage, const struct run *run,
                     const struct real_options *options, struct result *result);

#endif
