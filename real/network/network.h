/* What a rank needs of a network: packets to other nodes, and the NIC calls. Whoever starts the
 * rank supplies one, embedding this struct at the start of its own. All of these are called with
 * the rank's lock held. */
#ifndef REAL_NETWORK_NETWORK_H
#define REAL_NETWORK_NETWORK_H

#include "harness/driver/call.h"

struct rank;

struct network {
    /* Called once, in the rank's process, before any handler. Sets the rank's `has_nic`. */
    bool (*open)(struct network *network, struct rank *rank, GError **error);
    /* Copies a packet for a rank on another node. Reliable, in order, and never blocks. */
    void (*send)(struct network *network, int peer, const void *packet, size_t size);
    /* Hands packets that arrived to mail_deliver, and the completions of finished transfers to
     * sources_add_nic_completion. Called whenever the rank waits outside the device's driver. */
    void (*poll)(struct network *network);
    /* One of the CALL_NIC_ kinds. */
    cw_status (*perform)(struct network *network, struct call *call);
    /* That allocation is about to be freed, which its registrations do not survive. */
    void (*revoke)(struct network *network, cw_ptr base, uint64_t size);
    /* Whether every transfer that this rank queued has finished. */
    bool (*is_idle)(struct network *network);
    /* After on_finalize: ends the run with a finding if a registration is still open. */
    void (*check_leaks)(struct network *network);
};

#endif
