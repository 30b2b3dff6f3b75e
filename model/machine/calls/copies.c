#include "model/machine/calls/calls.h"

#include <inttypes.h>

/* What a copy has done when its call returns. */
enum copy_rule {
    ONLY_QUEUED,
    COMPLETE,
    SOURCE_STAGED, /* the stream was drained and the source read; the device is written later */
    MAY_BLOCK,     /* either of the first two */
};

enum { DEVICE, PAGEABLE, PINNED, MEMORY_KINDS };

/* From the CUDA driver API's "API synchronization behavior". Rows are sources, columns targets. */
static const enum copy_rule blocking_rules[MEMORY_KINDS][MEMORY_KINDS] = {
    [DEVICE] = {ONLY_QUEUED, COMPLETE, COMPLETE},
    [PAGEABLE] = {SOURCE_STAGED, COMPLETE, COMPLETE},
    [PINNED] = {COMPLETE, COMPLETE, COMPLETE},
};

static const enum copy_rule async_rules[MEMORY_KINDS][MEMORY_KINDS] = {
    [DEVICE] = {ONLY_QUEUED, MAY_BLOCK, ONLY_QUEUED},
    [PAGEABLE] = {MAY_BLOCK, COMPLETE, COMPLETE},
    [PINNED] = {ONLY_QUEUED, COMPLETE, COMPLETE},
};

static int kind_of(const struct view *view) {
    if (view->memory == CW_DEVICE) {
        return DEVICE;
    }
    return view->memory == CW_HOST ? PAGEABLE : PINNED;
}

static struct work copy_work(struct host *host, const cw_rectangle *copy) {
    calls_credit_path(host);
    const struct view from =
        space_view(host, copy->from, copy->width, copy->rows, copy->from_pitch, "the source");
    const struct view to =
        space_view(host, copy->to, copy->width, copy->rows, copy->to_pitch, "the destination");
    return (struct work){
        .kind = WORK_COPY, .size = copy->width * copy->rows, .to = to, .from = from};
}

static void copy_by_cpu(struct host *host, const struct view *to, const struct view *from,
                        uint64_t size) {
    const struct study *study = host->world->study;
    const struct accessor accessor = accessor_of_host(host);
    WORLD_SAY(host->world, STORY_STEP, "copies %s to %s", phrase_of_view(study, from, size).text,
              phrase_of_view(study, to, size).text);
    payload_copy(&accessor, to, from, size);
}

/* The stream is drained first, so one staging area for each owner's work is enough. */
static void stage_source(struct host *host, const struct stream *stream, struct work *work) {
    struct world *world = host->world;
    const struct object staging = {.rank = host_rank(host),
                                   .identity = world->machine->mode.split_streams ? host->owner : 0,
                                   .memory = CW_PINNED,
                                   .role = OBJECT_STAGING};
    const struct view staged = {.object = object_slot(world, &staging),
                                .block = work->size,
                                .pitch = work->size,
                                .memory = CW_PINNED};
    if (host_phase(host)) {
        stream_join(host, stream);
    }
    stream_drain(host, stream);
    if (host_phase(host)) {
        copy_by_cpu(host, &staged, &work->from, work->size);
    }
    work->from = staged;
}

slot_id copies_pending_on(struct host *host, slot_id object) {
    return world_slot(host->world, KEY_EVENT, host_rank(host), object, EVENT_OF_ALLOCATION);
}

/* cw_sync_memops waits for a blocking call that has returned early. */
static struct record leave_pending(struct host *host, const struct view *view) {
    if (view->memory != CW_DEVICE || (host->call != CALL_COPY && host->call != CALL_MEMSET)) {
        return (struct record){0};
    }
    return record_begin(host->world, copies_pending_on(host, view->object));
}

static void submit(struct host *host, const struct stream *stream, struct work work,
                   enum copy_rule rule) {
    if (rule == MAY_BLOCK) {
        rule = streams_may_block(host) ? COMPLETE : ONLY_QUEUED;
    }
    if (rule == SOURCE_STAGED) {
        stage_source(host, stream, &work);
    }
    if (host_phase(host)) {
        if (rule != COMPLETE) {
            work.record = leave_pending(host, &work.to);
            work.source_record = leave_pending(host, &work.from);
        }
        stream_submit(host, stream, work);
    }
    if (rule == COMPLETE) {
        stream_drain(host, stream);
    }
}

cw_status rule_copy(struct host *host, struct call *call) {
    struct stream stream = default_stream;
    if (call->kind == CALL_COPY_ASYNC) {
        CW_TRY(stream_find(host, call->stream, &stream));
    }
    const struct work work = copy_work(host, &call->copy);
    enum copy_rule rule = async_rules[kind_of(&work.from)][kind_of(&work.to)];
    if (call->kind == CALL_COPY) {
        const bool is_synchronous = work.from.sync_memops || work.to.sync_memops;
        rule = is_synchronous ? COMPLETE : blocking_rules[kind_of(&work.from)][kind_of(&work.to)];
    }
    submit(host, &stream, work, rule);
    return CW_OK;
}

static void refuse_memory(struct host *host, const struct view *view, cw_memory refused) {
    if (view->memory == refused) {
        world_fail(host->world, FINDING_BAD_ACCESS, "%s: %s touches %s, which it cannot reach",
                   call_name(host->call), refused == CW_DEVICE ? "the CPU" : "the GPU",
                   phrase_of_object(host->world->study, view->object).text);
    }
}

cw_status rule_cpu_copy(struct host *host, struct call *call) {
    const struct work work = copy_work(host, &call->copy);
    refuse_memory(host, &work.from, CW_DEVICE);
    refuse_memory(host, &work.to, CW_DEVICE);
    copy_by_cpu(host, &work.to, &work.from, work.size);
    return CW_OK;
}

cw_status rule_kernel_copy(struct host *host, struct call *call) {
    struct stream stream;
    CW_TRY(stream_find(host, call->stream, &stream));
    const struct work work = copy_work(host, &call->copy);
    refuse_memory(host, &work.from, CW_HOST);
    refuse_memory(host, &work.to, CW_HOST);
    submit(host, &stream, work, ONLY_QUEUED);
    return CW_OK;
}

cw_status rule_memset(struct host *host, struct call *call) {
    struct stream stream = default_stream;
    if (call->kind == CALL_MEMSET_ASYNC) {
        CW_TRY(stream_find(host, call->stream, &stream));
    }
    if (call->fill.size == 0) {
        return CW_OK;
    }
    const struct view to = space_view(host, call->fill.to, call->fill.size, 1, 0, "the range");
    if (to.memory == CW_HOST) {
        return context_refuse(&host->context, CW_ERROR_INVALID_VALUE, "the memory is pageable");
    }
    const bool blocks = call->kind == CALL_MEMSET && (to.memory == CW_PINNED || to.sync_memops);
    submit(host, &stream,
           (struct work){
               .kind = WORK_MEMSET, .value = call->fill.value, .size = call->fill.size, .to = to},
           blocks ? COMPLETE : ONLY_QUEUED);
    return CW_OK;
}

cw_status rule_inspect(struct host *host, struct call *call) {
    if (!host->world->machine->mode.fine) {
        world_give_up(host->world, "only a search without reductions can inspect payload");
    }
    const struct view view = space_view(host, call->memory.address, 1, 1, 0, "the byte");
    refuse_memory(host, &view, CW_DEVICE);
    const struct accessor accessor = accessor_of_host(host);
    const uint64_t origin = payload_inspect(&accessor, &view).origin;
    call->answer.value = origin_kind(origin) == FROM_MEMSET ? (uint8_t)origin : 0;
    return CW_OK;
}
