/* This process's fair share of the machine, when a launcher has started others like it. */
#ifndef HARNESS_POOL_RESOURCES_H
#define HARNESS_POOL_RESOURCES_H

#include <stdint.h>

unsigned resources_core_count(void);

/* Of the RAM, or of the control group's or the address space's limit where that is less. */
uint64_t resources_memory_bytes(void);

#endif
