/* apache/tvm PR 16797: each rank's signal flags are zeroed after their handles are exchanged, which
 * erases the signal of a peer that was quicker. */
#include "hazard.h"

static cw_ptr flag_of(cw_ptr flags, int local_rank) {
    return flags + sizeof(uint32_t) * (uint64_t)local_rank;
}

static cw_status zero_flags(cw_context *me, cw_ptr flags) {
    for (int from = 0; from < cw_local_count(me); from++) {
        CW_TRY(cw_stream_set_flag(me, CW_DEFAULT_STREAM, flag_of(flags, from), 0, CW_RELEASE));
    }
    return cw_stream_synchronize(me, CW_DEFAULT_STREAM);
}

static cw_status signal_peer(cw_context *me, const cw_ipc_memory *theirs, int own) {
    cw_ptr flags = 0;
    CW_TRY(cw_ipc_open(me, theirs, 0, &flags));
    CW_TRY(cw_stream_set_flag(me, CW_DEFAULT_STREAM, flag_of(flags, own), 1, CW_RELEASE));
    CW_TRY(cw_stream_synchronize(me, CW_DEFAULT_STREAM));
    return cw_ipc_close(me, flags);
}

/* The first barrier on the GPUs of the node. */
static cw_status meet(cw_context *me, cw_ptr flags, const cw_ipc_memory *all) {
    const int count = cw_local_count(me);
    const int own = cw_local_rank(me, cw_rank(me));
    for (int distance = 1; distance < count; distance++) {
        CW_TRY(signal_peer(me, &all[(own + distance) % count], own));
    }
    for (int distance = 1; distance < count; distance++) {
        const cw_ptr flag = flag_of(flags, (own + distance) % count);
        CW_TRY(cw_stream_wait_flag(me, CW_DEFAULT_STREAM, flag, CW_EQUAL, 1, CW_ACQUIRE));
    }
    return cw_stream_synchronize(me, CW_DEFAULT_STREAM);
}

static cw_status on_device(cw_context *me) {
    cw_ptr flags = 0;
    cw_ipc_memory mine = {0};
    cw_ipc_memory all[CW_RANKS_MAX];
    CW_TRY(cw_alloc(me, CW_DEVICE, sizeof(uint32_t) * CW_RANKS_MAX, &flags));
    CW_TRY(cw_ipc_export(me, flags, &mine));
    if (is_fixed(me)) {
        CW_TRY(zero_flags(me, flags));
    }
    CW_TRY(cw_allgather(me, CW_NODE, &mine, sizeof mine, all));
    if (!is_fixed(me)) {
        CW_TRY(zero_flags(me, flags));
    }
    return meet(me, flags, all);
}

static const cw_path path = {
    .version = CW_VERSION,
    .name = "signal_setup",
    .parameters = HAZARD_PARAMETERS("Zero the flags before anyone can open them"),
    .on_device = on_device,
};

CW_PROTOCOL(hazard_late_zeroing) = {
    .version = CW_VERSION,
    .name = "hazard-late-zeroing",
    .summary = "Flags are zeroed after their handles are exchanged",
    .paths = CW_PATHS(&path, &cw_path_staged),
};
