/* The library's paths under a user's own protocol and workload. */
#include "tests/protocols/support_outcome.h"

static const struct outcome own_path_cases[] = {
    {"--size 4096", .paths = "eager"},
    {"--size 4097,1MiB", .paths = "whole_message"},
    {"--size 1048577", .paths = "staged"},
    {"--size 4097 --set send_memory=host", .paths = "staged"},
};

START_TEST(own_path) {
    assert_outcome("check --protocol data/whole_message.c --set producer=async",
                   &own_path_cases[_i]);
}
END_TEST

static const struct outcome awkward_order_cases[] = {
    {"--protocol smcuda --set peer_check=none", .paths = "eager ipc_get staged"},
    {"--protocol mvapich", .paths = "eager shm_pipeline"},
    {"--protocol mvapich --place 0:0,1:0", .paths = "eager net_pipeline shm_pipeline"},
    {"--protocol pipeline", .paths = "pipeline"},
    {"--protocol fifo", .paths = "fifo"},
};

START_TEST(awkward_order) {
    assert_outcome("check --workload data/awkward_order.c --size 20000", &awkward_order_cases[_i]);
}
END_TEST

static const struct outcome copied_stack_cases[] = {
    {"--protocol ../../protocols/pipeline.c", .paths = "pipeline"},
    {"--protocol ../../protocols/mvapich.c", .paths = "shm_pipeline"},
};

START_TEST(copied_stack) {
    assert_outcome("check --size 200000", &copied_stack_cases[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, own_path, own_path_cases);
    ADD_TABLE(tests, awkward_order, awkward_order_cases);
    ADD_TABLE(tests, copied_stack, copied_stack_cases);
}
