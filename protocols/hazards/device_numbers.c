/* open-mpi/ompi 11949: ranks exchange device numbers to decide on IPC. When each sees only its own
 * GPU, all are device 0, and seem to share one. */
#include "by_ipc.h"

static bool reaches_number(cw_context *me, uint64_t theirs) {
    int own = 0;
    bool is_peer = false;
    return cw_device_get(me, &own) == CW_OK &&
           (own == (int)theirs ||
            (cw_can_access_peer(me, own, (int)theirs, &is_peer) == CW_OK && is_peer));
}

static cw_status on_device(cw_context *me) {
    if (is_fixed(me)) {
        uint64_t bus_id = 0;
        CW_TRY(cw_own_bus_id(me, &bus_id));
        return allow_ipc_where(me, bus_id, cw_ipc_reaches);
    }
    int device = 0;
    CW_TRY(cw_device_get(me, &device));
    return allow_ipc_where(me, (uint64_t)device, reaches_number);
}

static const cw_path path = {
    .version = CW_VERSION,
    .name = "peer_setup",
    .parameters = HAZARD_PARAMETERS("Exchange bus ids"),
    .on_device = on_device,
};

CW_PROTOCOL(hazard_device_numbers) = {
    .version = CW_VERSION,
    .name = "hazard-device-numbers",
    .summary = "Device numbers are compared between ranks that see different GPUs",
    .paths = CW_PATHS(&path, &cw_path_ipc_get, &cw_path_staged),
};
