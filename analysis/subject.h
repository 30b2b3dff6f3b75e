/* The scenario that an analysis is about, when it has a range of sizes or `place: all`. */
#ifndef ANALYSIS_SUBJECT_H
#define ANALYSIS_SUBJECT_H

#include "harness/record/json.h"
#include "harness/scenario/scenario.h"

typedef struct run owned_run;
typedef struct scenario owned_scenario;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_run, run_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_scenario, scenario_free)

/* The run at the largest size. It also refuses search options that make no sense. */
struct run *subject_resolve(const struct scenario *scenario, GError **error);

/* Whether any rank sends. */
bool subject_has_messages(const struct run *run);

/* Adds a copy of the scenario for each class of placements. A placement that the scenario has gives
 * the ranks and their nodes, unless `rank_count` is more than 0. With neither, it is the workload's
 * fewest ranks, and three as well where a third would take part. */
bool subject_place_everywhere(const struct scenario *scenario, int rank_count, GPtrArray *placed,
                              GError **error);

/* "protocol", "workload", "topology", "place", "class", and the "settings" that were given. */
json_t *subject_to_json(const struct run *run);

#endif
