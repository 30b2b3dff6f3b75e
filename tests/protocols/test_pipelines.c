/* pipeline and fifo. */
#include "tests/protocols/support_outcome.h"

static const struct outcome pipeline_cases[] = {
    {"--size 9000 --set slots=1,3", .paths = "pipeline"},
    /* An early credit does harm only once a slot is used again. */
    {"--size 3000 --set slots=3 --set credit=early", .paths = "pipeline"},
    {"--size 3001 --set slots=3 --set credit=early", .kind = "race"},
};

START_TEST(pipeline) {
    assert_outcome("check --protocol pipeline --set chunk_size=1000", &pipeline_cases[_i]);
}
END_TEST

static const struct outcome fifo_cases[] = {
    {"--place 0,0;0,1;0,2 --workload exchange --size 5000", .paths = "fifo"},
    {"--place 0,0;0,1;0,2 --workload exchange --size 2000 --set hw_queues=1", .paths = "fifo"},
    {"--place 0,1 --size 5000 --set hw_queues=1", .paths = "fifo"},
    {"--place 0,1 --size 5000 --set recv_memory=host", .paths = "staged"},
};

START_TEST(fifo) {
    assert_outcome("check --protocol fifo --topology dual-ioh --set chunk_size=1000 --set slots=2",
                   &fifo_cases[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, pipeline, pipeline_cases);
    ADD_TABLE(tests, fifo, fifo_cases);
}
