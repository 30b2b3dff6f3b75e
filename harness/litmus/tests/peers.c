/* Peer access. */
#include "harness/litmus/bench.h"

static cw_status peer_self(cw_context *me, struct bench *bench) {
    int device = 0;
    bool can = false;
    CW_TRY(cw_device_get(me, &device));
    CW_TRY(cw_can_access_peer(me, device, device, &can));
    return bench_report(me, bench, can ? "yes" : "no");
}

/* For rank 0, which has opened nothing of rank 1's, and so has no access to its GPU yet. */
static cw_status other_device(cw_context *me, int *device) {
    int own = 0;
    uint64_t mine = 0;
    uint64_t all[2];
    CW_TRY(cw_device_get(me, &own));
    CW_TRY(cw_device_bus_id(me, own, &mine));
    CW_TRY(cw_allgather(me, CW_WORLD, &mine, sizeof mine, all));
    return cw_device_by_bus_id(me, all[1 - cw_rank(me)], device);
}

static cw_status peer_enable_twice(cw_context *me, struct bench *bench) {
    int device = 0;
    CW_TRY(other_device(me, &device));
    if (cw_rank(me) == 1) {
        return CW_OK;
    }
    CW_TRY(cw_peer_enable(me, device));
    CW_TRY(bench_report_status(me, bench, cw_peer_enable(me, device)));
    return cw_peer_disable(me, device);
}

static cw_status peer_one_way(cw_context *me, struct bench *bench) {
    int device = 0;
    CW_TRY(other_device(me, &device));
    if (cw_rank(me) == 1) {
        return CW_OK;
    }
    return bench_report_status(me, bench, cw_peer_disable(me, device));
}

static const struct litmus_test tests[] = {
    {.name = "peer-self",
     .rule = "A GPU is not its own peer",
     .allowed = CW_NAMES("no"),
     .forbidden = "yes",
     .run = peer_self},
    {.name = "peer-enable-twice",
     .rule = "Enabling peer access again gives 704",
     .allowed = CW_NAMES("704"),
     .forbidden = "success",
     .needs = LITMUS_TWO_GPUS,
     .run = peer_enable_twice},
    {.name = "peer-one-way",
     .rule = "One GPU's access to another does not enable the reverse",
     .allowed = CW_NAMES("705"),
     .forbidden = "success",
     .needs = LITMUS_TWO_GPUS,
     .run = peer_one_way},
    {0},
};

const struct litmus_group litmus_peers = {
    .name = "peers",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__PEER__ACCESS.html",
    .tests = tests,
};
