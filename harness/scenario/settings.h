/* Finds what each `--set` of a scenario names, and sets it. */
#ifndef HARNESS_SCENARIO_SETTINGS_H
#define HARNESS_SCENARIO_SETTINGS_H

#include "harness/scenario/scenario.h"

/* Changes the run's `parameters`, `arguments` and `node_values`, which are at their defaults. */
bool settings_apply(const struct scenario *scenario, struct run *run, GError **error);

#endif
