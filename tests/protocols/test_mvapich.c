/* mvapich's thresholds, and its mistakes away from the reported sizes. */
#include "tests/protocols/support_outcome.h"

static const struct outcome path_choice_cases[] = {
    {"--place 0,1 --size 16384", .paths = "eager"},
    {"--place 0,1 --size 16385,524287", .paths = "shm_pipeline"},
    {"--place 0,1 --size 524288,1GiB", .paths = "ipc_get"},
    {"--place 0,8 --size 524288", .paths = "shm_pipeline"},
    {"--place 0,1 --size 524288 --set late_context=true", .paths = "shm_pipeline"},
    {"--place 0,1 --size 524288 --set use_shared_mem=0", .paths = "net_pipeline"},
    {"--place 0:0,1:0 --size 16384", .paths = "eager"},
    {"--place 0:0,1:0 --size 16385", .paths = "net_pipeline"},
    {"--place 0:0,1:0 --size 16385 --set use_gpudirect=1", .paths = "rdma_get"},
    {"--place 0:0,1:0 --size 16385 --set use_gpudirect=1 --set node1.gpudirect_rdma=0",
     .paths = "net_pipeline"},
    {"--place 0:0,1:0 --size 16385 --set use_gpudirect=1 --set faults=1",
     .paths = "net_pipeline rdma_get"},
};

START_TEST(path_choice) {
    assert_outcome("check --protocol mvapich --topology haswell-k80", &path_choice_cases[_i]);
}
END_TEST

static const struct outcome last_chunk_cases[] = {
    {"--place 0,8 --size 131072,139265,393216,401409", .paths = "shm_pipeline"},
    {"--place 0,8 --size 131073,139264,393217,401408", .kind = "race"},
    {"--place 0,1 --size 131073", .kind = "race"},
    {"--place 0,8 --size 50100 --set chunk_size=50000 --set loopback_limit=100", .kind = "race"},
    {"--place 0,8 --size 50101 --set chunk_size=50000 --set loopback_limit=100",
     .paths = "shm_pipeline"},
    /* When every chunk goes by loopback, they are in order again. */
    {"--place 0,8 --size 20000 --set chunk_size=8192", .paths = "shm_pipeline"},
    {"--place 0,8 --size 131073 --set recv_memory=host,pinned", .paths = "shm_pipeline"},
    {"--place 0,8 --size 131073 --set gpudirect_rdma=0", .paths = "shm_pipeline"},
};

START_TEST(last_chunk) {
    assert_outcome("check --protocol mvapich --topology haswell-k80 --set completion=last_chunk",
                   &last_chunk_cases[_i]);
}
END_TEST

static const struct outcome start_up_cases[] = {
    {"--place 8,0,1", .kind = "hang"},
    {"--place 0,8,8", .kind = "hang"},
    {"--place 0,8,1", .paths = ""},
    {"--place 0,8,1,9", .paths = ""},
    {"--place 0:0,0:1,1:8,1:0,1:1", .kind = "hang"},
};

START_TEST(start_up) {
    assert_outcome("check --protocol mvapich --topology haswell-k80 --workload init --set "
                   "ipc_setup=peers_only",
                   &start_up_cases[_i]);
}
END_TEST

static const struct outcome nic_interop_cases[] = {
    {"--place 0:0,1:0 --size 16384", .paths = "eager"},
    {"--place 0:0,1:0 --size 16385", .kind = "bad-access"},
    {"--place 0,1 --size 131073", .paths = "shm_pipeline"},
    {"--place 0,1 --size 131073 --set use_shared_mem=0", .kind = "bad-access"},
    {"--place 0:0,1:0 --size 16385 --set send_memory=host --set recv_memory=host",
     .paths = "rdma_get"},
};

START_TEST(nic_interop) {
    assert_outcome("check --protocol mvapich --set nic_interop=0", &nic_interop_cases[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, path_choice, path_choice_cases);
    ADD_TABLE(tests, last_chunk, last_chunk_cases);
    ADD_TABLE(tests, start_up, start_up_cases);
    ADD_TABLE(tests, nic_interop, nic_interop_cases);
}
