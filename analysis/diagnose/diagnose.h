/* Which single change makes a failing scenario pass? */
#ifndef ANALYSIS_DIAGNOSE_DIAGNOSE_H
#define ANALYSIS_DIAGNOSE_DIAGNOSE_H

#include "analysis/batch.h"
#include "harness/profile/profile.h"

/* The document that docs/analysis.md describes, for a scenario with no lists. A null profile is the
 * topology's default. */
json_t *diagnose_run(const struct scenario *scenario, const struct profile *profile,
                     const struct batch_options *options, GError **error);

/* That of a check of the scenario as it is. */
enum exit_status diagnose_status(const json_t *document);

#endif
