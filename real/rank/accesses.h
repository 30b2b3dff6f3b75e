/* The calls that touch memory: copies, fills and flags. */
#ifndef REAL_RANK_ACCESSES_H
#define REAL_RANK_ACCESSES_H

#include "real/rank/rank.h"

/* CALL_COPY to CALL_INSPECT. */
cw_status accesses_perform_payload(struct rank *rank, struct call *call);

/* CALL_FLAG_LOAD to CALL_STREAM_SET_FLAG. */
cw_status accesses_perform_flag(struct rank *rank, struct call *call);

#endif
