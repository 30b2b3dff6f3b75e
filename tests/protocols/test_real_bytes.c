/* Every shipped protocol on the host back end, where bytes are really moved and compared. */
#include "tests/protocols/support_outcome.h"

static const struct outcome real_bytes_cases[] = {
    {"--protocol smcuda --place 0,2 --size 4040", .paths = "eager"},
    {"--protocol smcuda --place 0,2 --size 300001 --set stride=0,1000", .paths = "staged"},
    {"--protocol smcuda --place 0,1 --size 300001 --set peer_check=none --set realloc=true",
     .paths = "ipc_get"},
    {"--protocol smcuda --place 0,1 --size 300001 --set peer_check=none --set ipc_mode=put",
     .paths = "ipc_put"},
    {"--protocol mvapich --place 0,2 --size 1705184", .paths = "shm_pipeline"},
    {"--protocol pipeline --place 0,2 --size 1705184", .paths = "pipeline"},
    {"--protocol fifo --place 0,1 --size 9000000", .paths = "fifo"},
    {"--protocol fifo --place 0,2 --size 9000000", .paths = "fifo"},
};

START_TEST(real_bytes) {
    assert_outcome("run --backend host --topology dual-ioh --workload exchange --set iterations=3 "
                   "--set producer=async",
                   &real_bytes_cases[_i]);
}
END_TEST

static const struct outcome window_cases[] = {
    {"--protocol smcuda --set peer_check=none", .paths = "eager ipc_get"},
    {"--protocol mvapich", .paths = "eager shm_pipeline"},
    {"--protocol pipeline", .paths = "pipeline"},
    {"--protocol fifo", .paths = "fifo"},
};

START_TEST(window) {
    assert_outcome("run --backend host --workload bandwidth --size 40000 --set window=64",
                   &window_cases[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, window, window_cases);
    ADD_TABLE(tests, real_bytes, real_bytes_cases);
}
