/* After Open MPI's smcuda transport: eager and staged sends through a pool of shared memory, and
 * CUDA IPC between GPUs that are peers. */
#include <causeway/paths.h>

enum { PEER_CHECK_HANDSHAKE, PEER_CHECK_NONE };
enum { PRODUCER_SYNC_EVENT, PRODUCER_SYNC_NONE };
enum { CACHE_KEY_HANDLE, CACHE_KEY_ADDRESS };
enum { IPC_MODE_GET, IPC_MODE_PUT };

enum {
    HEADER_BYTES = 56,
    FRAGMENT_OVERHEAD_BYTES = 256,
    QUEUE_BYTES = 4096 * 8,
    SPARE_EAGER_FRAGMENTS = 64,
    STAGED_FRAGMENTS = 8,
};

#define POOL_MINIMUM_BYTES (64 * CW_MIB)

/* The library reserves all of this at start-up, so it grows with the eager limit, used or not. */
static uint64_t pool_bytes(uint64_t ranks, uint64_t eager_limit, uint64_t max_send_size) {
    const uint64_t per_rank =
        QUEUE_BYTES +
        (2 * ranks + SPARE_EAGER_FRAGMENTS) * (eager_limit + FRAGMENT_OVERHEAD_BYTES) +
        STAGED_FRAGMENTS * (max_send_size + FRAGMENT_OVERHEAD_BYTES);
    return cw_max(ranks * per_rank, POOL_MINIMUM_BYTES);
}

/* The staged path takes its slots out of the pool, and the eager path has the rest. */
static uint64_t eager_segment_bytes(cw_context *me) {
    const uint64_t ranks = (uint64_t)cw_local_count(me);
    const uint64_t max_send_size = cw_setting(me, "max_send_size");
    const uint64_t pool = pool_bytes(ranks, cw_setting(me, "eager_limit"), max_send_size);
    const uint64_t staged = ranks * ranks * CW_STAGED_SLOTS * max_send_size;
    return pool > staged ? pool - staged : 0;
}

/* The mistake: every rank of the node is taken to be a peer. */
static void allow_every_local_rank(cw_context *me) {
    for (int peer = 0; peer < cw_rank_count(me); peer++) {
        if (peer != cw_rank(me) && cw_shares_memory(me, peer)) {
            cw_ipc_allow(me, peer);
        }
    }
}

static cw_status on_init(cw_context *me) {
    const bool use_ipc = cw_setting(me, "use_cuda_ipc") != 0;
    const bool check_peers = cw_setting(me, "peer_check") == PEER_CHECK_HANDSHAKE;
    *CW_COMMON_STATE(me, cw_path_options, 0) = (cw_path_options){
        .eager_header_bytes = HEADER_BYTES,
        .eager_segment_bytes = eager_segment_bytes(me),
        .ipc_minimum_bytes = cw_setting(me, "eager_limit") - HEADER_BYTES + 1,
        .no_ipc_handshake = !use_ipc || !check_peers,
        .no_ipc_get = cw_setting(me, "ipc_mode") != IPC_MODE_GET,
        .no_ipc_put = cw_setting(me, "ipc_mode") != IPC_MODE_PUT,
        .no_ipc_on_same_gpu = cw_setting(me, "use_cuda_ipc_same_gpu") == 0,
        .ipc_ignores_producer = cw_setting(me, "producer_sync") == PRODUCER_SYNC_NONE,
        .ipc_trusts_address = cw_setting(me, "cache_key") == CACHE_KEY_ADDRESS,
    };
    if (use_ipc && !check_peers) {
        allow_every_local_rank(me);
    }
    return CW_OK;
}

static const cw_path start_up = {
    .version = CW_VERSION,
    .name = "start_up",
    .summary = "Sizes the pool and configures the other paths",
    .on_init = on_init,
};

static const cw_parameter parameters[] = {
    {.name = "eager_limit",
     .type = CW_SIZE,
     .summary = "The longest eager fragment, its 56-byte header included",
     .value = 4 * CW_KIB,
     .minimum = HEADER_BYTES,
     .maximum = CW_BUFFER_MAX,
     .aliases = CW_NAMES("btl_smcuda_eager_limit")},
    {.name = "use_cuda_ipc",
     .type = CW_SWITCH,
     .summary = "Copy between device buffers by CUDA IPC",
     .value = 1,
     .aliases = CW_NAMES("btl_smcuda_use_cuda_ipc")},
    {.name = "use_cuda_ipc_same_gpu",
     .type = CW_SWITCH,
     .summary = "Also between ranks that share a GPU",
     .value = 1,
     .aliases = CW_NAMES("btl_smcuda_use_cuda_ipc_same_gpu")},
    {.name = "peer_check",
     .type = CW_CHOICE,
     .summary = "Ask a peer before using IPC with it, or assume that it works",
     .choices = CW_NAMES("handshake", "none"),
     .design = true},
    {.name = "producer_sync",
     .type = CW_CHOICE,
     .summary = "Order an IPC copy after the kernel that writes its source, or not",
     .choices = CW_NAMES("event", "none"),
     .design = true},
    {.name = "cache_key",
     .type = CW_CHOICE,
     .summary = "What must be equal for a cached mapping to be used again",
     .choices = CW_NAMES("handle", "address"),
     .design = true},
    {.name = "ipc_mode",
     .type = CW_CHOICE,
     .summary = "Which end copies by IPC: the receiver or the sender",
     .choices = CW_NAMES("get", "put"),
     .design = true},
    {0},
};

CW_PROTOCOL(smcuda) = {
    .version = CW_VERSION,
    .name = "smcuda",
    .summary = "Eager, CUDA IPC and staged sends within a node, after Open MPI",
    .paths = CW_PATHS(&start_up, &cw_path_one_node, &cw_path_ipc_handshake, &cw_path_eager,
                      &cw_path_ipc_get, &cw_path_ipc_put, &cw_path_staged),
    .parameters = parameters,
};
