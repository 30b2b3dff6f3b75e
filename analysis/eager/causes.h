/* Why limits are not safe. */
#ifndef ANALYSIS_EAGER_CAUSES_H
#define ANALYSIS_EAGER_CAUSES_H

#include "analysis/eager/safety.h"

/* An entry for every range of limits that is not safe, from 0. */
json_t *causes_to_json(const struct eager_question *question, const GArray *ranges, GError **error);

#endif
