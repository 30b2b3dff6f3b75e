/* Which ranks can reach each other, and how. */
#define CW_WITHOUT_SITES
#include <causeway/paths.h>

struct ipc_permission {
    bool granted;
};

const cw_path_options *cw_options(cw_context *me) {
    return CW_COMMON_VIEW(me, cw_path_options, 0);
}

bool cw_shares_memory(cw_context *me, int peer) {
    return cw_node_of(me, peer) == cw_node_of(me, cw_rank(me)) && !cw_options(me)->no_shared_memory;
}

cw_status cw_own_bus_id(cw_context *me, uint64_t *bus_id) {
    int device = 0;
    CW_TRY(cw_device_get(me, &device));
    return cw_device_bus_id(me, device, bus_id);
}

bool cw_ipc_reaches(cw_context *me, uint64_t bus_id) {
    int mine = 0;
    int theirs = 0;
    if (cw_device_get(me, &mine) != CW_OK || cw_device_by_bus_id(me, bus_id, &theirs) != CW_OK) {
        return false;
    }
    bool is_peer = false;
    return mine == theirs || (cw_can_access_peer(me, mine, theirs, &is_peer) == CW_OK && is_peer);
}

void cw_ipc_allow(cw_context *me, int peer) {
    CW_COMMON_STATE(me, struct ipc_permission, peer)->granted = true;
}

bool cw_ipc_takes(cw_context *me, const cw_transfer *send) {
    return send->size > 0 && send->size >= cw_options(me)->ipc_minimum_bytes &&
           CW_COMMON_VIEW(me, struct ipc_permission, send->peer)->granted;
}
