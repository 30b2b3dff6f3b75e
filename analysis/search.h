/* The search that a scenario asks for. */
#ifndef ANALYSIS_SEARCH_H
#define ANALYSIS_SEARCH_H

#include "harness/scenario/scenario.h"
#include "model/model.h"

/* For a scenario with no lists. A bound that it does not give is 0. */
bool search_options_read(const struct scenario *scenario, struct search_options *options,
                         GError **error);

#endif
