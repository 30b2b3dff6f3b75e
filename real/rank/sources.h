/* What waits for a handler: the messages of each lane, the announcements of each peer, and the
 * completions of each stream and NIC target. Each source is in order; they have none among them. */
#ifndef REAL_RANK_SOURCES_H
#define REAL_RANK_SOURCES_H

#include "real/rank/mail.h"

void sources_open(struct rank *rank);

/* Takes a message or an announcement. */
void sources_add_packet(struct rank *rank, struct packet *packet);
void sources_add_receive(struct rank *rank, uint32_t operation);

/* Once `marker` has been reached: runs the completion's handler, or else completes the request.
 * Either may be null. */
void sources_add_completion(struct rank *rank, uint32_t stream, device_event marker,
                            const struct completion *completion,
                            const struct finished_request *request);

/* For a transfer that has finished. Copies the note. */
void sources_add_nic_completion(struct rank *rank, int peer, const struct completion *completion);

/* Collects the mail, and runs one handler or a step of matching. False if nothing was ready. While
 * a schedule is being forced, it runs no handler. */
bool sources_run_any(struct rank *rank);

/* The same for the one source that a schedule's turn names. */
bool sources_run_turn(struct rank *rank, const struct turn *turn);

/* For a schedule: carries out a stream's cw_complete_on_stream calls up to that number, ahead of
 * its handlers. True if the stream has yet to reach one of them. */
bool sources_complete_requests(struct rank *rank, uint32_t stream, uint32_t last_call);

/* Whether nothing waits but announcements and receives that have no partner. */
bool sources_are_idle(struct rank *rank);

#endif
