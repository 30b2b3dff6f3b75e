/* Packets between the ranks of one node: an unbounded queue for each reader, without locks. Those
 * of one sender stay in order. */
#ifndef REAL_RANK_INBOX_H
#define REAL_RANK_INBOX_H

#include "real/rank/rank.h"

#define PACKET_MAX (LANE_MESSAGE_MAX + 64U)

/* A rank's own end. Starts as all zero. */
struct inbox {
    uint64_t watched;  /* where the next packet will be */
    uint64_t spent;    /* read, and yet to be given back */
    uint64_t prepared; /* for the next packet that is sent */
    uint64_t spare;
};

void inbox_send(struct rank *rank, struct inbox *inbox, int peer, const void *packet, size_t size);

/* The next packet, valid until this is next called or the inbox tidied; or null. */
const void *inbox_receive(struct rank *rank, struct inbox *inbox, size_t *size);

/* Housekeeping, for when there is nothing better to do. */
void inbox_tidy(struct rank *rank, struct inbox *inbox);

#endif
