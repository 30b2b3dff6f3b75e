/* NVIDIA/nccl 257: the driver reports peer access, but the IOMMU drops writes to the peer. No call
 * fails, so the only cure in software is to keep off that route, as NCCL_P2P_DISABLE does. */
#include "by_ipc.h"

static bool is_own_gpu(cw_context *me, uint64_t bus_id) {
    uint64_t own = 0;
    return cw_own_bus_id(me, &own) == CW_OK && own == bus_id;
}

static cw_status on_device(cw_context *me) {
    uint64_t bus_id = 0;
    CW_TRY(cw_own_bus_id(me, &bus_id));
    return allow_ipc_where(me, bus_id, is_fixed(me) ? is_own_gpu : cw_ipc_reaches);
}

static const cw_path path = {
    .version = CW_VERSION,
    .name = "peer_setup",
    .parameters = HAZARD_PARAMETERS("Stage through the host between different GPUs"),
    .on_device = on_device,
};

CW_PROTOCOL(hazard_dropped_writes) = {
    .version = CW_VERSION,
    .name = "hazard-dropped-writes",
    .summary = "Peer access is reported, but writes to the peer vanish",
    .paths = CW_PATHS(&path, &cw_path_ipc_put, &cw_path_staged),
};
