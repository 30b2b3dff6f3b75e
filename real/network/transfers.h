/* Puts and gets. No ordering that libfabric can be asked for covers a put of the bytes that an
 * earlier get brought, so each transfer to a target starts once the one before it is complete. */
#ifndef REAL_NETWORK_TRANSFERS_H
#define REAL_NETWORK_TRANSFERS_H

#include "real/network/regions.h"

struct transfers {
    struct wire *wire;
    GQueue queued[CW_RANKS_MAX];
    size_t queued_count;
    GQueue finished;
};

/* CALL_NIC_PUT and CALL_NIC_GET. */
void transfers_queue(struct transfers *transfers, const struct regions *regions,
                     const struct call *call);

/* Retires what the port has finished, and starts what comes next. */
void transfers_advance(struct transfers *transfers);

/* In the rank's thread: hands finished transfers to their handlers' sources. */
void transfers_deliver(struct transfers *transfers);

bool transfers_are_idle(const struct transfers *transfers);

#endif
