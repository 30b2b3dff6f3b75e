/* For a protocol that has no network: says so, where every path would otherwise decline. */
#include <causeway/paths.h>

static cw_status on_send(cw_context *me, const cw_transfer *send) {
    const int node = cw_node_of(me, cw_rank(me));
    const int peer_node = cw_node_of(me, send->peer);
    if (node != peer_node) {
        cw_fail(me,
                "this protocol has no path between nodes, for a send from node %d to rank %d on "
                "node %d; place the ranks on one node, or use a protocol such as mvapich",
                node, send->peer, peer_node);
    }
    return CW_DECLINE;
}

const cw_path cw_path_one_node = {
    .version = CW_VERSION,
    .name = "one_node",
    .summary = "Refuses sends to another node",
    .strided = true,
    .on_send = on_send,
};
