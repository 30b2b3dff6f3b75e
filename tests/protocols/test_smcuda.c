/* smcuda's thresholds, and its mistakes away from the reported sizes. */
#include "tests/protocols/support_outcome.h"

static const struct outcome unchecked_peers_cases[] = {
    {"--place 2,0 --size 1,4040", .paths = "eager"},
    {"--place 2,0 --size 4041", .kind = "api-error", .code = 217},
    {"--place 1,2 --size 944 --set eager_limit=1000", .paths = "eager"},
    {"--place 1,2 --size 945 --set eager_limit=1000", .kind = "api-error", .code = 217},
    {"--place 2,0 --size 1 --set eager_limit=56", .kind = "api-error", .code = 217},
    {"--place 2,0 --size 4041 --set ipc_mode=put", .kind = "api-error", .code = 217},
    {"--place 2,0 --size 4041 --set recv_memory=host,pinned", .paths = "staged"},
    {"--place 0,1 --size 4041", .paths = "ipc_get"},
    {"--place 0,1 --size 4041 --set ipc_mode=put", .paths = "ipc_put"},
    {"--place 2,2 --size 4041", .paths = "ipc_get"},
    {"--place 2,2 --size 4041 --set use_cuda_ipc_same_gpu=0", .paths = "staged"},
    {"--place 0,1 --size 4041 --set faults=1 --set fault_calls=open", .paths = "ipc_get staged"},
    /* A full eager ring must not send a short message to IPC. */
    {"--place 2,0 --size 4040 --workload bandwidth --set window=130", .paths = "eager staged"},
};

START_TEST(unchecked_peers) {
    assert_outcome("check --protocol smcuda --topology dual-ioh --set peer_check=none",
                   &unchecked_peers_cases[_i]);
}
END_TEST

static const struct outcome handshake_cases[] = {
    {"--place 0,1", .paths = "staged"},
    {"--place 0,1 --set iterations=2", .paths = "ipc_get staged"},
    {"--place 0,1 --set iterations=3 --set late_context=true", .paths = "ipc_get staged"},
    {"--place 0,2 --set iterations=3", .paths = "staged"},
    {"--place 0,0 --set iterations=2", .paths = "ipc_get staged"},
    {"--place 0,0 --set iterations=2 --set use_cuda_ipc_same_gpu=0", .paths = "staged"},
    {"--place 0,1 --set iterations=2 --set isolate_devices=true", .paths = "staged"},
};

START_TEST(handshake) {
    assert_outcome("check --protocol smcuda --topology dual-ioh --size 5000 --workload exchange",
                   &handshake_cases[_i]);
}
END_TEST

static const struct outcome pool_cases[] = {
    /* 2 x (32768 + 68 x (1048576 + 256) + 8 x 33024), and the same for three ranks. */
    {"--place 0,1 --set eager_limit=1MiB --set shm_size=143235072", .paths = "eager"},
    {"--place 0,1 --set eager_limit=1MiB --set shm_size=143235071", .kind = "exhausted"},
    {"--place 0,1,2 --set eager_limit=1MiB --set shm_size=221145600", .paths = "eager"},
    {"--place 0,1,2 --set eager_limit=1MiB --set shm_size=221145599", .kind = "exhausted"},
    {"--place 0,1 --set shm_size=64MiB", .paths = "eager"},
    {"--place 0,1 --set shm_size=63MiB", .kind = "exhausted"},
};

START_TEST(pool) {
    assert_outcome("check --protocol smcuda --topology dual-ioh --size 8", &pool_cases[_i]);
}
END_TEST

static const struct outcome producer_cases[] = {
    {"--size 4041 --set producer_sync=none", .kind = "race"},
    {"--size 4041 --set producer_sync=none --set ipc_mode=put", .kind = "race"},
    {"--size 4040 --set producer_sync=none", .paths = "eager"},
    {"--size 200000 --set producer_sync=none --set use_cuda_ipc=0", .paths = "staged"},
    {"--size 4041", .paths = "ipc_get"},
    {"--size 4041 --set ipc_mode=put", .paths = "ipc_put"},
};

START_TEST(producer) {
    assert_outcome("check --protocol smcuda --set peer_check=none --set producer=async",
                   &producer_cases[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, unchecked_peers, unchecked_peers_cases);
    ADD_TABLE(tests, handshake, handshake_cases);
    ADD_TABLE(tests, pool, pool_cases);
    ADD_TABLE(tests, producer, producer_cases);
}
