/* The application's buffers, and the oracle that judges every byte of them. */
#ifndef REAL_RANK_BUFFERS_H
#define REAL_RANK_BUFFERS_H

#include "real/rank/rank.h"

void buffers_open(struct rank *rank);

/* Past the guard zone. */
cw_ptr buffers_address(const struct rank *rank, cw_app_buffer buffer);

void buffers_allocate(struct rank *rank, cw_app_buffer buffer);

/* Ends the run if the buffer or its guard zones hold anything but what the application left. */
void buffers_free(struct rank *rank, cw_app_buffer buffer);

/* OP_PRODUCE, given the stream of its span; and OP_OVERWRITE. */
void buffers_produce(struct rank *rank, uint32_t operation, cw_stream stream);
void buffers_overwrite(struct rank *rank, const cw_span *span);

/* Checks the request's bytes, overwrites them, and marks the request complete. */
void buffers_complete(struct rank *rank, const struct finished_request *request);

/* For timing. In between, buffers are neither written nor checked; resuming makes up for it.
 * No request may be outstanding at either moment. */
void buffers_suspend(struct rank *rank);
void buffers_resume(struct rank *rank);

#endif
