/* NVIDIA/nccl 51: peer access is enabled to every GPU that could be a peer. Without an NVSwitch, a
 * GPU has eight peers at most. */
#include "by_ipc.h"

static cw_status enable_every_peer(cw_context *me) {
    int own = 0;
    int count = 0;
    CW_TRY(cw_device_get(me, &own));
    CW_TRY(cw_device_count(me, &count));
    for (int device = 0; device < count; device++) {
        bool can = false;
        CW_TRY(cw_can_access_peer(me, own, device, &can));
        if (can) {
            CW_TRY(cw_peer_enable(me, device));
        }
    }
    return CW_OK;
}

/* Opening a handle enables access by itself, and the get declines when a GPU has no peer left. */
static cw_status on_device(cw_context *me) {
    if (!is_fixed(me)) {
        CW_TRY(enable_every_peer(me));
    }
    uint64_t bus_id = 0;
    CW_TRY(cw_own_bus_id(me, &bus_id));
    return allow_ipc_where(me, bus_id, cw_ipc_reaches);
}

static const cw_path path = {
    .version = CW_VERSION,
    .name = "peer_setup",
    .parameters = HAZARD_PARAMETERS("Enable access only to the GPUs that messages come from"),
    .on_device = on_device,
};

CW_PROTOCOL(hazard_ninth_peer) = {
    .version = CW_VERSION,
    .name = "hazard-ninth-peer",
    .summary = "Peer access is enabled to more than eight GPUs",
    .paths = CW_PATHS(&path, &cw_path_ipc_get, &cw_path_staged),
};
