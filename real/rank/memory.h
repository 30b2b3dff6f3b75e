/* Allocations, shared segments and pinning, within the scenario's limits. */
#ifndef REAL_RANK_MEMORY_H
#define REAL_RANK_MEMORY_H

#include "real/rank/address_map.h"

cw_status memory_allocate(struct rank *rank, enum area_origin origin, cw_memory memory,
                          uint64_t size, cw_ptr *address);
cw_status memory_free(struct rank *rank, enum area_origin origin, cw_ptr address);

/* Gives an allocation's bytes back to its GPU's budget, once no rank maps it. */
void memory_refund_export(struct rank *rank, const struct export *export);

/* CALL_ALLOC to CALL_SYNC_MEMOPS. */
cw_status memory_perform(struct rank *rank, struct call *call);

#endif
