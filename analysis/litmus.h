/* Which outcomes of a litmus test the model allows. */
#ifndef ANALYSIS_LITMUS_H
#define ANALYSIS_LITMUS_H

#include "harness/litmus/table.h"

/* Explores every schedule of one round, and marks the row's allowed outcomes. `settings` is a
 * null-ended list of KEY=VALUE for the simulated machine. */
bool litmus_explore(struct litmus_row *row, const char *const *settings, GError **error);

#endif
