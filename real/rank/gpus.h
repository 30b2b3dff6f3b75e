/* The scenario's GPUs, laid over the adapter's. On this machine's own topology they are matched by
 * bus id. Those of another topology take the real ones in turn, so several may share one, and two
 * are peers only if both the topology and the hardware allow it. */
#ifndef REAL_RANK_GPUS_H
#define REAL_RANK_GPUS_H

#include "real/rank/rank.h"

/* Also opens the adapter. */
bool gpus_open(struct rank *rank, GError **error);

/* The adapter's number for the rank's GPU. */
int gpus_own_native_number(const struct rank *rank);

/* Does nothing if the rank has a context. */
void gpus_create_context(struct rank *rank);

/* CALL_DEVICE_GET to CALL_PEER_DISABLE. */
cw_status gpus_perform(struct rank *rank, struct call *call);

/* Claims peer access to another rank's GPU for a mapping, and gives it up again. */
cw_status gpus_link(struct rank *rank, int other_rank);
void gpus_unlink(struct rank *rank, int other_rank);

#endif
