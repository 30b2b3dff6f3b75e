/* Predicted times for the analyses, which can do without them. */
#ifndef ANALYSIS_FORECAST_H
#define ANALYSIS_FORECAST_H

#include "model/timing/timing.h"

/* Null, or why there is no prediction, as an interned string. */
const char *forecast(const struct scenario *scenario, const struct profile *profile,
                     struct timing_point *point);

#endif
