#include "real/network/wire.h"

/* One fault breaks a connection for all who use it, so the likelier cause gets to speak first: a
 * peer's death, then a transfer that was refused, and last the packets that were lost with it. */
enum { TRANSFER_DELAY_US = 300000, PACKET_DELAY_US = 1500000 };

struct wire *wire_open(struct rank *rank, const struct directory *directory, enum port_reach reach,
                       GError **error) {
    const struct port_calls *calls = port_load(error);
    if (calls == NULL) {
        return NULL;
    }
    struct wire *wire = g_new0(struct wire, 1);
    wire->rank = rank;
    wire->calls = calls;
    wire->directory = directory;
    wire->port = calls->open(reach, &wire->facts, wire->problem);
    if (wire->port == NULL) {
        unavailable(error, "libfabric gives rank %d no endpoint: %s", rank->context.rank,
                    wire->problem);
        g_free(wire);
        return NULL;
    }
    g_mutex_init(&wire->lock);
    directory_publish(&wire->facts);
    return wire;
}

void wire_post(struct wire *wire, int peer, struct port_operation *operation) {
    if (!wire->peers[peer].added) {
        const struct port_address *address = directory_find(wire->directory, peer);
        if (address == NULL) {
            return;
        }
        if (!wire->calls->add_peer(wire->port, address, &wire->peers[peer].name, wire->problem)) {
            wire_give_up(wire, "use a peer's address");
        }
        wire->peers[peer].added = true;
    }
    operation->peer = wire->peers[peer].name;
    wire->calls->post(wire->port, operation, wire->problem);
}

void wire_give_up(const struct wire *wire, const char *action) {
    const struct rank_report report =
        report_new(REPORT_UNAVAILABLE, "rank %d cannot %s through libfabric's %s: %s",
                   wire->rank->context.rank, action, wire->facts.name, wire->problem);
    g_usleep(PACKET_DELAY_US);
    report_last(&report);
}

void wire_fail(const struct rank_report *finding) {
    g_usleep(TRANSFER_DELAY_US);
    report_last(finding);
}
