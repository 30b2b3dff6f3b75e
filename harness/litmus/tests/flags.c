/* Flags that streams set and wait for. */
#include "harness/litmus/bench.h"

static cw_status flag_stream_to_host(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pinned, OLD));
    CW_TRY(bench_delay(me, bench, bench->first));
    CW_TRY(cw_copy_async(me, bench->pinned, bench->source, bench->bytes, bench->first));
    CW_TRY(cw_stream_set_flag(me, bench->first, bench->flag, bench->round + 1, CW_RELEASE));
    CW_TRY(cw_flag_wait(me, bench->flag, CW_AT_LEAST, bench->round + 1, CW_ACQUIRE));
    return bench_report_host(me, bench, bench->pinned);
}

static cw_status flag_host_to_stream(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pinned, OLD));
    CW_TRY(bench_fill(me, bench, bench->other_pinned, NEW));
    CW_TRY(cw_stream_wait_flag(me, bench->first, bench->flag, CW_AT_LEAST, bench->round + 1,
                               CW_ACQUIRE));
    /* Nothing returns early from here until the flag is set. */
    const cw_status queued =
        cw_copy_async(me, bench->target, bench->pinned, bench->bytes, bench->first);
    const cw_status written = cw_cpu_copy(me, bench->pinned, bench->other_pinned, bench->bytes);
    CW_TRY(cw_flag_store(me, bench->flag, bench->round + 1, CW_RELEASE));
    CW_TRY(queued);
    CW_TRY(written);
    return bench_report_target(me, bench, bench->first);
}

static cw_status flag_kernel_to_stream(cw_context *me, struct bench *bench) {
    const cw_kernel kernel = {.to = bench->target,
                              .from = bench->source,
                              .size = bench->bytes,
                              .set_flag = bench->flag,
                              .set_value = bench->round + 1};
    CW_TRY(bench_delay(me, bench, bench->first));
    CW_TRY(cw_launch(me, bench->first, &kernel));
    CW_TRY(cw_stream_wait_flag(me, bench->second, bench->flag, CW_AT_LEAST, bench->round + 1,
                               CW_ACQUIRE));
    return bench_report_target(me, bench, bench->second);
}

static const struct litmus_test tests[] = {
    {.name = "flag-stream-to-host",
     .rule = "A host that sees a stream's flag sees the stream's earlier work",
     ONLY_NEW,
     .run = flag_stream_to_host},
    {.name = "flag-host-to-stream",
     .rule = "A stream that waits for a flag sees what the host wrote before setting it",
     ONLY_NEW,
     .run = flag_host_to_stream},
    {.name = "flag-kernel-to-stream",
     .rule = "A stream that sees a kernel's flag sees the kernel's copy",
     ONLY_NEW,
     .run = flag_kernel_to_stream},
    {0},
};

const struct litmus_group litmus_flags = {
    .name = "flags",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__MEMOP.html",
    .tests = tests,
};
