/* The workloads that are built in. */
#ifndef HARNESS_WORKLOADS_SHIPPED_H
#define HARNESS_WORKLOADS_SHIPPED_H

#include <causeway/workload.h>

/* Ends with null. */
extern const cw_workload *const shipped_workloads[];

/* By its exact name; null if there is none. */
const cw_workload *shipped_workload_find(const char *name);

#endif
