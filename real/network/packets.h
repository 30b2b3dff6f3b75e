/* Packets between nodes: reliable, in order for each peer, and never refused. */
#ifndef REAL_NETWORK_PACKETS_H
#define REAL_NETWORK_PACKETS_H

#include "real/network/wire.h"

struct packets;

struct packets *packets_new(struct wire *wire);
void packets_send(struct packets *packets, int peer, const void *packet, size_t size);

/* Takes in what the port has received, and gives it what it has room for. */
void packets_advance(struct packets *packets);

/* In the rank's thread: hands what has arrived to its mail. */
void packets_deliver(struct packets *packets);

#endif
