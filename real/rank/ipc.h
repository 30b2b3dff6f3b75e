/* IPC memory and events. A handle names a shared record, which tells the importer whose the memory
 * is, so that the scenario's peer matrix can be imposed before the adapter is asked. */
#ifndef REAL_RANK_IPC_H
#define REAL_RANK_IPC_H

#include "real/rank/rank.h"

/* CALL_IPC_EXPORT to CALL_IPC_OPEN_EVENT. */
cw_status ipc_perform(struct rank *rank, struct call *call);

/* Ends the run if a mapping is still open. */
void ipc_check_leaks(struct rank *rank);

#endif
