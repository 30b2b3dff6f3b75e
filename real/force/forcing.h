/* Forcing one schedule: the points at which a rank's host waits for its turn. Each does nothing if
 * the run has no schedule, or once forcing has ended. */
#ifndef REAL_FORCE_FORCING_H
#define REAL_FORCE_FORCING_H

#include "real/rank/streams.h"

/* Returns when it is the rank's turn to run on_init. */
void forcing_start(struct rank *rank);
void forcing_context_created(struct rank *rank);

bool forcing_is_active(struct rank *rank);

/* Takes the turns of handlers until the application may carry out this operation. With the count of
 * its operations, it returns when forcing ends. */
void forcing_before_operation(struct rank *rank, uint32_t operation);

void forcing_before_call(struct rank *rank);
void forcing_after_handler(struct rank *rank);

/* The schedule does not count the calls of failed polling rounds. */
void forcing_poll_begin(struct rank *rank);
void forcing_poll_again(struct rank *rank);

/* The number of the call in progress; 0 without a schedule. */
uint32_t forcing_call_number(const struct rank *rank);

/* While forcing is active, all work is queued through this. */
cw_status forcing_submit(struct rank *rank, const struct stream *stream, const struct work *work,
                         bool blocking);

/* Lets go of every stream. Safe in a signal handler. */
void forcing_release_streams(const struct rank *rank);

#endif
