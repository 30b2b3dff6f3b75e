/* Collectives, for the protocol and for the harness: each member sends its share to every member.
 * Those on one channel match by their order. */
#ifndef REAL_RANK_COLLECTIVES_H
#define REAL_RANK_COLLECTIVES_H

#include "real/rank/mail.h"

enum channel {
    CHANNEL_NODE,
    CHANNEL_WORLD,
    CHANNEL_APPLICATION,
    CHANNEL_TIMING, /* among the ranks whose programs have rounds */
    CHANNEL_QUIET,
    CHANNEL_COUNT
};

void collectives_open(struct rank *rank);

/* Takes the packet. */
void collectives_add_share(struct rank *rank, struct packet *share);

void collectives_begin(struct rank *rank, enum channel channel, const void *mine, size_t size);

/* If every member's share has arrived, puts them in `all` by rank and ends the collective. */
bool collectives_try_end(struct rank *rank, enum channel channel, size_t size, void *all);

/* CALL_ALLGATHER. */
cw_status collectives_perform(struct rank *rank, struct call *call);

#endif
