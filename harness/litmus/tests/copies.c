/* What a copy or a memset has done when its call returns. */
#include "harness/litmus/bench.h"

static cw_status copy_to_target(cw_context *me, const struct bench *bench, cw_ptr from) {
    CW_TRY(bench_delay(me, bench, CW_DEFAULT_STREAM));
    CW_TRY(cw_copy(me, bench->target, from, bench->bytes));
    return bench_report_target(me, bench, bench->first);
}

static cw_status copy_to_host(cw_context *me, const struct bench *bench, cw_ptr to, cw_ptr from) {
    CW_TRY(bench_fill(me, bench, to, OLD));
    CW_TRY(bench_delay(me, bench, CW_DEFAULT_STREAM));
    CW_TRY(cw_copy(me, to, from, bench->bytes));
    return bench_report_host(me, bench, to);
}

static cw_status queue_to_host(cw_context *me, const struct bench *bench, cw_ptr to, cw_ptr from) {
    CW_TRY(bench_fill(me, bench, to, OLD));
    CW_TRY(bench_delay(me, bench, bench->first));
    CW_TRY(cw_copy_async(me, to, from, bench->bytes, bench->first));
    return bench_report_host(me, bench, to);
}

/* "old" means that the copy read its source after the host had overwritten it. */
static cw_status queue_then_overwrite(cw_context *me, const struct bench *bench, cw_ptr from) {
    CW_TRY(bench_fill(me, bench, from, NEW));
    CW_TRY(bench_fill(me, bench, bench->other_pinned, OLD));
    CW_TRY(bench_delay(me, bench, bench->first));
    CW_TRY(cw_copy_async(me, bench->target, from, bench->bytes, bench->first));
    CW_TRY(cw_cpu_copy(me, from, bench->other_pinned, bench->bytes));
    return bench_report_target(me, bench, bench->first);
}

static cw_status copy_device_to_device(cw_context *me, struct bench *bench) {
    return copy_to_target(me, bench, bench->source);
}

static cw_status copy_pageable_to_device(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pageable, NEW));
    return copy_to_target(me, bench, bench->pageable);
}

static cw_status copy_pageable_source(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pageable, NEW));
    CW_TRY(bench_fill(me, bench, bench->pinned, OLD));
    CW_TRY(bench_delay(me, bench, CW_DEFAULT_STREAM));
    CW_TRY(cw_copy(me, bench->target, bench->pageable, bench->bytes));
    CW_TRY(cw_cpu_copy(me, bench->pageable, bench->pinned, bench->bytes));
    return bench_report_target(me, bench, CW_DEFAULT_STREAM);
}

static cw_status copy_pageable_drains(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pageable, NEW));
    CW_TRY(bench_write_late(me, bench, CW_DEFAULT_STREAM));
    CW_TRY(cw_copy(me, bench->source, bench->pageable, bench->bytes));
    return bench_report_target(me, bench, bench->first);
}

static cw_status copy_pinned_to_device(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pinned, NEW));
    return copy_to_target(me, bench, bench->pinned);
}

static cw_status copy_device_to_pinned(cw_context *me, struct bench *bench) {
    return copy_to_host(me, bench, bench->pinned, bench->source);
}

static cw_status copy_device_to_pageable(cw_context *me, struct bench *bench) {
    return copy_to_host(me, bench, bench->pageable, bench->source);
}

static cw_status copy_host_to_host(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->other_pinned, NEW));
    return copy_to_host(me, bench, bench->pinned, bench->other_pinned);
}

static cw_status async_pinned_to_pinned(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->other_pinned, NEW));
    return queue_to_host(me, bench, bench->pinned, bench->other_pinned);
}

static cw_status async_pinned_to_pageable(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pinned, NEW));
    return queue_to_host(me, bench, bench->pageable, bench->pinned);
}

static cw_status async_device_to_pageable(cw_context *me, struct bench *bench) {
    return queue_to_host(me, bench, bench->pageable, bench->source);
}

static cw_status async_pageable_to_device(cw_context *me, struct bench *bench) {
    return queue_then_overwrite(me, bench, bench->pageable);
}

static cw_status async_device_to_pinned(cw_context *me, struct bench *bench) {
    return queue_to_host(me, bench, bench->pinned, bench->source);
}

static cw_status async_pinned_to_device(cw_context *me, struct bench *bench) {
    return queue_then_overwrite(me, bench, bench->pinned);
}

static cw_status memset_device(cw_context *me, struct bench *bench) {
    CW_TRY(bench_delay(me, bench, CW_DEFAULT_STREAM));
    CW_TRY(cw_memset(me, bench->target, NEW, bench->bytes));
    return bench_report_target(me, bench, bench->first);
}

static cw_status memset_pinned(cw_context *me, struct bench *bench) {
    CW_TRY(bench_fill(me, bench, bench->pinned, OLD));
    CW_TRY(bench_delay(me, bench, CW_DEFAULT_STREAM));
    CW_TRY(cw_memset(me, bench->pinned, NEW, bench->bytes));
    return bench_report_host(me, bench, bench->pinned);
}

static const struct litmus_test tests[] = {
    {.name = "copy-device-to-device",
     .rule = "A blocking copy between device buffers may not have run when it returns",
     OLD_OR_NEW,
     .run = copy_device_to_device},
    {.name = "copy-pageable-to-device",
     .rule = "A blocking copy from pageable memory may not have reached the device",
     OLD_OR_NEW,
     .run = copy_pageable_to_device},
    {.name = "copy-pageable-source",
     .rule = "A blocking copy from pageable memory has read its source",
     ONLY_NEW,
     .run = copy_pageable_source},
    {.name = "copy-pageable-drains",
     .rule = "A blocking copy from pageable memory first drains the default stream",
     ONLY_NEW,
     .run = copy_pageable_drains},
    {.name = "copy-pinned-to-device",
     .rule = "A blocking copy from pinned memory is complete",
     ONLY_NEW,
     .run = copy_pinned_to_device},
    {.name = "copy-device-to-pinned",
     .rule = "A blocking copy to pinned memory is complete",
     ONLY_NEW,
     .run = copy_device_to_pinned},
    {.name = "copy-device-to-pageable",
     .rule = "A blocking copy to pageable memory is complete",
     ONLY_NEW,
     .run = copy_device_to_pageable},
    {.name = "copy-host-to-host",
     .rule = "A blocking copy between host buffers is complete",
     ONLY_NEW,
     .run = copy_host_to_host},
    {.name = "async-pinned-to-pinned",
     .rule = "An asynchronous copy between pinned buffers is complete",
     ONLY_NEW,
     .run = async_pinned_to_pinned},
    {.name = "async-pinned-to-pageable",
     .rule = "An asynchronous copy from pinned to pageable memory is complete",
     ONLY_NEW,
     .run = async_pinned_to_pageable},
    {.name = "async-device-to-pageable",
     .rule = "An asynchronous copy to pageable memory may or may not block",
     OLD_OR_NEW,
     .run = async_device_to_pageable},
    {.name = "async-pageable-to-device",
     .rule = "An asynchronous copy from pageable memory may not have read its source",
     OLD_OR_NEW,
     .run = async_pageable_to_device},
    {.name = "async-device-to-pinned",
     .rule = "An asynchronous copy to pinned memory is only queued",
     OLD_OR_NEW,
     .run = async_device_to_pinned},
    {.name = "async-pinned-to-device",
     .rule = "An asynchronous copy from pinned memory is only queued",
     OLD_OR_NEW,
     .run = async_pinned_to_device},
    {.name = "memset-device",
     .rule = "A blocking memset of device memory is only queued",
     OLD_OR_NEW,
     .run = memset_device},
    {.name = "memset-pinned",
     .rule = "A blocking memset of pinned memory is complete",
     ONLY_NEW,
     .run = memset_pinned},
    {0},
};

const struct litmus_group litmus_copies = {
    .name = "copies",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/api-sync-behavior.html",
    .tests = tests,
};
