/* After MVAPICH2: eager sends, CUDA IPC for long messages between peers, and pipelines through
 * shared memory and over the network for the rest. */
#include <causeway/paths.h>

enum { IPC_SETUP_ALL_RANKS, IPC_SETUP_PEERS_ONLY };
enum { IPC_TABLE_KEY, IPC_TABLE_BYTES_PER_PAIR = 256 };

struct device_card {
    uint64_t bus_id;
    uint64_t has_device;
};

/* A rank that chooses its GPU after start-up is nobody's peer. */
static cw_status find_ipc_peers(cw_context *me, bool *found) {
    struct device_card mine = {0};
    struct device_card cards[CW_RANKS_MAX];
    mine.has_device = cw_own_bus_id(me, &mine.bus_id) == CW_OK;
    CW_TRY(cw_allgather(me, CW_NODE, &mine, sizeof mine, cards));
    for (int peer = 0; peer < cw_rank_count(me); peer++) {
        if (peer == cw_rank(me) || !cw_shares_memory(me, peer)) {
            continue;
        }
        const struct device_card *card = &cards[cw_local_rank(me, peer)];
        if (card->has_device && cw_ipc_reaches(me, card->bus_id)) {
            cw_ipc_allow(me, peer);
            *found = true;
        }
    }
    return CW_OK;
}

/* Where the library keeps its IPC handles. Ours travel in messages, but the wait is the same. */
static cw_status share_ipc_table(cw_context *me) {
    cw_ptr table = 0;
    if (cw_local_rank(me, cw_rank(me)) == 0) {
        const uint64_t ranks = (uint64_t)cw_local_count(me);
        const uint64_t size = ranks * ranks * IPC_TABLE_BYTES_PER_PAIR;
        CW_RETRY(cw_shared_create(me, IPC_TABLE_KEY, size, &table));
    } else {
        CW_POLL_UNTIL(me, cw_shared_attach(me, IPC_TABLE_KEY, &table) == CW_OK);
    }
    return CW_OK;
}

static cw_status set_up_ipc(cw_context *me) {
    bool has_peer = false;
    CW_TRY(find_ipc_peers(me, &has_peer));
    /* The mistake is for each rank to decide alone: the first may then skip what others await. */
    int64_t takes_part = has_peer;
    if (cw_setting(me, "ipc_setup") == IPC_SETUP_ALL_RANKS) {
        CW_TRY(cw_allreduce(me, CW_NODE, CW_SUM, has_peer, &takes_part));
    }
    if (takes_part != 0) {
        cw_mark(me, "IPC set up");
        CW_TRY(share_ipc_table(me));
    } else {
        cw_mark(me, "IPC set-up skipped");
    }
    return cw_barrier(me, CW_NODE);
}

static cw_status on_init(cw_context *me) {
    const bool use_shared_memory = cw_setting(me, "use_shared_mem") != 0;
    *CW_COMMON_STATE(me, cw_path_options, 0) = (cw_path_options){
        .ipc_minimum_bytes = cw_setting(me, "ipc_threshold"),
        .no_shared_memory = !use_shared_memory,
        .blocking_streams = cw_setting(me, "nonblocking_streams") == 0,
    };
    return use_shared_memory && cw_setting(me, "use_cuda_ipc") != 0 ? set_up_ipc(me) : CW_OK;
}

static const cw_path start_up = {
    .version = CW_VERSION,
    .name = "start_up",
    .summary = "Finds the node's IPC peers and configures the other paths",
    .marks = CW_NAMES("IPC set up", "IPC set-up skipped"),
    .on_init = on_init,
};

static const cw_parameter parameters[] = {
    {.name = "eager_limit",
     .type = CW_SIZE,
     .summary = "The longest message that is sent without waiting for its receive",
     .value = 16 * CW_KIB,
     .maximum = CW_BUFFER_MAX},
    {.name = "use_shared_mem",
     .type = CW_SWITCH,
     .summary = "Use shared memory and IPC within a node, and not the network",
     .value = 1,
     .aliases = CW_NAMES("MV2_USE_SHARED_MEM")},
    {.name = "use_cuda_ipc",
     .type = CW_SWITCH,
     .summary = "Copy between peer GPUs by CUDA IPC",
     .value = 1},
    {.name = "ipc_threshold",
     .type = CW_SIZE,
     .summary = "The shortest message that goes by IPC",
     .value = 512 * CW_KIB},
    {.name = "nonblocking_streams",
     .type = CW_SWITCH,
     .summary = "The pipelines' streams do not synchronise with the default stream",
     .value = 1,
     .aliases = CW_NAMES("MV2_CUDA_NONBLOCKING_STREAMS")},
    {.name = "ipc_setup",
     .type = CW_CHOICE,
     .summary = "Who enters IPC set-up: every rank if any has a peer, or only those that have one",
     .choices = CW_NAMES("all_ranks", "peers_only"),
     .design = true},
    {0},
};

CW_PROTOCOL(mvapich) = {
    .version = CW_VERSION,
    .name = "mvapich",
    .summary = "Eager, CUDA IPC, shared-memory and network pipelines and GPUDirect, after MVAPICH2",
    .paths = CW_PATHS(&start_up, &cw_path_eager, &cw_path_ipc_get, &cw_path_shm_pipeline,
                      &cw_path_rdma_get, &cw_path_net_pipeline),
    .parameters = parameters,
};
