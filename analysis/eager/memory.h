/* What a limit costs in shared memory. */
#ifndef ANALYSIS_EAGER_MEMORY_H
#define ANALYSIS_EAGER_MEMORY_H

#include "analysis/eager/safety.h"

/* For powers of four, the present limit and the recommended one: the least `shm_size` at which the
 * workload's smallest message fares as it does with no bound. */
json_t *memory_costs_to_json(const struct eager_question *question, const struct safety *safety,
                             GError **error);

#endif
