#include "harness/litmus/setup.h"

#include "harness/litmus/plan.h"

enum { WORD_SPACING = 128 };

static bool has_two_ranks(cw_context *me) {
    return cw_rank_count(me) == 2;
}

static bool needs_nic(cw_context *me) {
    return litmus_plan_of(me)->tests[0]->needs == LITMUS_NIC;
}

static cw_status allocate(cw_context *me, struct bench *bench, uint64_t bytes) {
    CW_TRY(cw_alloc(me, CW_DEVICE, bytes, &bench->source));
    CW_TRY(cw_alloc(me, CW_PINNED, bytes, &bench->pinned));
    CW_TRY(cw_alloc(me, CW_PINNED, bytes, &bench->other_pinned));
    CW_TRY(cw_alloc(me, CW_PINNED, bytes, &bench->filler));
    CW_TRY(cw_alloc(me, CW_HOST, bytes, &bench->pageable));
    CW_TRY(cw_alloc(me, CW_PINNED, 1, &bench->peeked));
    CW_TRY(cw_alloc(me, CW_PINNED, WORD_SPACING + sizeof(uint32_t), &bench->flag));
    bench->gate = bench->flag + WORD_SPACING;
    return cw_rank(me) == 0 ? cw_alloc(me, CW_DEVICE, bytes, &bench->target) : CW_OK;
}

static cw_status create_streams(cw_context *me, struct bench *bench) {
    CW_TRY(cw_stream_create(me, CW_STREAM_NON_BLOCKING, &bench->first));
    CW_TRY(cw_stream_create(me, CW_STREAM_NON_BLOCKING, &bench->second));
    CW_TRY(cw_stream_create(me, CW_STREAM_BLOCKING, &bench->blocking));
    return cw_stream_create(me, CW_STREAM_BLOCKING, &bench->other_blocking);
}

static cw_status share_with_rank_one(cw_context *me, struct bench *bench) {
    struct {
        cw_ipc_memory target;
        cw_ipc_handle event;
    } mine = {0}, all[2];
    if (cw_rank(me) == 0) {
        CW_TRY(cw_event_create(me, CW_EVENT_DISABLE_TIMING | CW_EVENT_INTERPROCESS, &bench->event));
        CW_TRY(cw_ipc_export_event(me, bench->event, &mine.event));
        CW_TRY(cw_ipc_export(me, bench->target, &mine.target));
    }
    CW_TRY(cw_allgather(me, CW_WORLD, &mine, sizeof mine, all));
    if (cw_rank(me) == 1) {
        CW_TRY(cw_ipc_open_event(me, &all[0].event, &bench->event));
        CW_TRY(cw_ipc_open(me, &all[0].target, 0, &bench->target));
    }
    return CW_OK;
}

cw_status setup_open(cw_context *me, struct bench *bench) {
    const uint64_t bytes = litmus_plan_of(me)->long_bytes;
    CW_TRY(allocate(me, bench, bytes));
    CW_TRY(create_streams(me, bench));
    if (needs_nic(me)) {
        CW_TRY(cw_nic_register(me, bench->source, bytes, &bench->regions[0]));
        CW_TRY(cw_nic_register(me, bench->target, bytes, &bench->regions[1]));
    }
    return has_two_ranks(me) ? share_with_rank_one(me, bench)
                             : cw_event_create(me, CW_EVENT_DISABLE_TIMING, &bench->event);
}

/* Sizes change every second round, so that each meets both a held stream and a free one. */
cw_status setup_reset(cw_context *me, struct bench *bench) {
    const struct litmus_plan *plan = litmus_plan_of(me);
    bench->bytes = bench->round / 2 % 2 == 0 ? plan->short_bytes : plan->long_bytes;
    if (bench->round == 0) {
        CW_TRY(cw_flag_store(me, bench->flag, 0, CW_RELEASE));
        CW_TRY(cw_flag_store(me, bench->gate, 0, CW_RELEASE));
    }
    if (cw_rank(me) == 0) {
        CW_TRY(cw_memset_async(me, bench->target, OLD, bench->bytes, bench->first));
    }
    CW_TRY(cw_memset_async(me, bench->source, NEW, bench->bytes, bench->first));
    CW_TRY(cw_memset_async(me, bench->peeked, 0, 1, bench->first));
    CW_TRY(cw_stream_synchronize(me, bench->first));
    return cw_barrier(me, CW_WORLD);
}

/* Memory and streams go with the process. What would count as a leak is undone here. */
cw_status setup_close(cw_context *me, const struct bench *bench) {
    if (needs_nic(me)) {
        CW_TRY(cw_nic_deregister(me, &bench->regions[0]));
        CW_TRY(cw_nic_deregister(me, &bench->regions[1]));
    }
    return cw_rank(me) == 1 ? cw_ipc_close(me, bench->target) : CW_OK;
}
