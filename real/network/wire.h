/* A rank's open port, as its packets, regions and transfers share it. The rank's thread and the
 * NIC's both use them, and hold `lock` while they do. */
#ifndef REAL_NETWORK_WIRE_H
#define REAL_NETWORK_WIRE_H

#include "real/network/directory.h"
#include "real/rank/rank.h"

struct wire {
    struct rank *rank;
    const struct port_calls *calls;
    struct port *port;
    struct port_facts facts;
    const struct directory *directory;
    GMutex lock;
    char problem[PORT_TEXT_BYTES]; /* why the last failure happened */
    struct {
        bool added;
        uint64_t name;
    } peers[CW_RANKS_MAX];
};

/* Loads libfabric, opens a port and publishes it. */
struct wire *wire_open(struct rank *rank, const struct directory *directory, enum port_reach reach,
                       GError **error);

/* Tries to post an unposted operation towards a rank, whose address may not be known yet. */
void wire_post(struct wire *wire, int peer, struct port_operation *operation);

/* Ends the run: the network has failed, through no fault of the protocol's. */
_Noreturn void wire_give_up(const struct wire *wire, const char *action);

/* Ends the run with a finding about a transfer that the network refused. */
_Noreturn void wire_fail(const struct rank_report *finding);

#endif
