#include "harness/litmus/bench.h"

#include "harness/litmus/inspect.h"
#include "harness/litmus/plan.h"
#include "harness/litmus/rounds.h"

cw_status bench_delay(cw_context *me, const struct bench *bench, cw_stream stream) {
    const struct litmus_gate *gate = litmus_plan_of(me)->gate;
    if (gate == NULL || bench->round % 2 == 0) {
        return CW_OK;
    }
    return gate->hold(me, stream, bench->gate, bench->round + 1);
}

cw_status bench_write_late(cw_context *me, const struct bench *bench, cw_stream stream) {
    CW_TRY(bench_delay(me, bench, stream));
    return cw_memset_async(me, bench->target, NEW, bench->bytes, stream);
}

/* No memset reaches pageable memory, so all go by way of a pinned buffer. */
cw_status bench_fill(cw_context *me, const struct bench *bench, cw_ptr buffer, uint8_t value) {
    CW_TRY(cw_memset_async(me, bench->filler, value, bench->bytes, bench->first));
    CW_TRY(cw_stream_synchronize(me, bench->first));
    return cw_cpu_copy(me, buffer, bench->filler, bench->bytes);
}

cw_status bench_peek(cw_context *me, const struct bench *bench, cw_ptr buffer, cw_stream stream) {
    return cw_copy_async(me, bench->peeked, buffer + bench->bytes - 1, 1, stream);
}

cw_status bench_put(cw_context *me, struct bench *bench) {
    const cw_nic_transfer transfer = {.local = bench->source,
                                      .local_region = bench->regions[0],
                                      .remote = bench->target,
                                      .remote_region = bench->regions[1],
                                      .size = bench->bytes};
    return cw_nic_put(me, &transfer, rounds_resume, bench, sizeof *bench);
}

cw_status bench_report(cw_context *me, const struct bench *bench, const char *outcome) {
    cw_mark(me, litmus_mark(litmus_plan_of(me)->tests[bench->test], outcome));
    return CW_OK;
}

cw_status bench_report_status(cw_context *me, const struct bench *bench, cw_status status) {
    char outcome[16];
    g_snprintf(outcome, sizeof outcome, "%d", (int)status);
    return bench_report(me, bench, status == CW_OK ? "success" : outcome);
}

static cw_status report_byte(cw_context *me, const struct bench *bench, cw_ptr address) {
    uint32_t value = 0;
    CW_TRY(litmus_inspect(me, address, &value));
    if (value != OLD && value != NEW) {
        return bench_report(me, bench, "neither");
    }
    return bench_report(me, bench, value == OLD ? "old" : "new");
}

cw_status bench_report_host(cw_context *me, const struct bench *bench, cw_ptr buffer) {
    return report_byte(me, bench, buffer + bench->bytes - 1);
}

cw_status bench_report_peeked(cw_context *me, const struct bench *bench) {
    CW_TRY(cw_device_synchronize(me));
    return report_byte(me, bench, bench->peeked);
}

cw_status bench_report_target(cw_context *me, const struct bench *bench, cw_stream stream) {
    CW_TRY(bench_peek(me, bench, bench->target, stream));
    return bench_report_peeked(me, bench);
}
