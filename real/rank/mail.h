/* Everything that ranks say to each other travels as packets, through shared memory within a node
 * and through the network beyond it. */
#ifndef REAL_RANK_MAIL_H
#define REAL_RANK_MAIL_H

#include "real/rank/inbox.h"

enum packet_kind {
    PACKET_MESSAGE,
    PACKET_ANNOUNCEMENT,
    PACKET_CREDIT, /* a message of a lane with a depth was handed to its handler */
    PACKET_SHARE,  /* a rank's part in a collective; `lane` is the channel */
};

struct packet {
    enum packet_kind kind;
    int32_t source;
    int32_t path;
    uint32_t lane;
    uint32_t id;
    uint32_t size;
    bool wants_credit;
    _Alignas(16) uint8_t data[LANE_MESSAGE_MAX];
};

void mail_open(struct rank *rank);

/* Fills in the source. Only `size` bytes of the data travel. */
void mail_send(struct rank *rank, int peer, struct packet *packet);

/* Takes in all that has arrived, and runs no handler. */
void mail_collect(struct rank *rank);
void mail_deliver(struct rank *rank, const void *packet, size_t size);

/* Takes in mail up to the next message or announcement from this node, and gives that, or null. It
 * lies in shared memory, and is gone once mail is next taken in; mail_keep makes a copy to free. */
const struct packet *mail_next(struct rank *rank);
struct packet *mail_keep(const struct packet *packet);

/* CALL_SEND_MESSAGE and CALL_ANNOUNCE. */
cw_status mail_perform(struct rank *rank, struct call *call);

/* To be called just before a message goes to its handler. */
void mail_acknowledge(struct rank *rank, const struct packet *message);

/* Messages and announcements sent, less those received. Its sum over all ranks is in flight. */
int64_t mail_balance(const struct rank *rank);

#endif
