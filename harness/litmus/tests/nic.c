/* When the GPU sees what the NIC wrote. */
#include "harness/litmus/bench.h"

static cw_status read_afterwards(cw_context *me, struct bench *bench) {
    return bench_report_target(me, bench, bench->first);
}

static cw_status read_meanwhile(cw_context *me, struct bench *bench) {
    CW_TRY(bench_peek(me, bench, bench->target, bench->first));
    return bench_put(me, bench);
}

static cw_status report_peeked(cw_context *me, struct bench *bench) {
    return bench_report_peeked(me, bench);
}

static cw_status release_reader(cw_context *me, const struct bench *bench, cw_status status) {
    CW_TRY(cw_flag_store(me, bench->flag, bench->round + 1, CW_RELEASE));
    return status;
}

static cw_status queue_reader(cw_context *me, struct bench *bench) {
    CW_TRY(cw_stream_wait_flag(me, bench->first, bench->flag, CW_AT_LEAST, bench->round + 1,
                               CW_ACQUIRE));
    const cw_status status = read_meanwhile(me, bench);
    return status == CW_OK ? CW_OK : release_reader(me, bench, status);
}

static cw_status flush_and_release(cw_context *me, struct bench *bench) {
    CW_TRY(release_reader(me, bench, cw_nic_flush(me)));
    return bench_report_peeked(me, bench);
}

static const struct litmus_test tests[] = {
    {.name = "nic-then-submit",
     .rule = "Work queued after a NIC write has completed sees it",
     ONLY_NEW,
     .needs = LITMUS_NIC,
     .resume = read_afterwards,
     .run = bench_put},
    {.name = "nic-unordered",
     .rule = "Work queued before a NIC write has completed may not see it",
     OLD_OR_NEW,
     .needs = LITMUS_NIC,
     .resume = report_peeked,
     .run = read_meanwhile},
    {.name = "nic-flush",
     .rule = "After a flush, work that was already queued sees a completed NIC write",
     ONLY_NEW,
     .needs = LITMUS_NIC,
     .resume = flush_and_release,
     .run = queue_reader},
    {0},
};

const struct litmus_group litmus_nic = {
    .name = "nic",
    .source = "https://docs.nvidia.com/cuda/gpudirect-rdma/",
    .tests = tests,
};
