/* Typed parameters with their current values: a protocol's, or a workload's. */
#ifndef HARNESS_SCENARIO_VALUES_H
#define HARNESS_SCENARIO_VALUES_H

#include <causeway/types.h>

struct value {
    const cw_parameter *parameter;
    uint64_t number;
};

struct values {
    struct value *items;
    size_t count;
};

/* By its exact name; null if there is none. */
const struct value *values_find(const struct values *values, const char *name);

#endif
