/* Scenario files, as docs/scenarios.md describes them. */
#ifndef HARNESS_SCENARIO_FILE_H
#define HARNESS_SCENARIO_FILE_H

#include "harness/scenario/scenario.h"

/* Adds the scenarios of a file to the array; or, in name order, those of every .yaml and .yml file
 * under a folder. Finding none is an error. */
bool scenario_load(const char *path, GPtrArray *scenarios, GError **error);

/* The same for a file's bytes. `file` names it in messages, and anchors its relative paths. */
bool scenario_parse(const char *file, const char *bytes, size_t size, GPtrArray *scenarios,
                    GError **error);

#endif
