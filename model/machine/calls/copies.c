#include "harness/rules/copies.h"
#include "model/machine/calls/functions.h"
#include "model/machine/memory/spaces.h"
#include "model/machine/streams/captures.h"
#include "model/machine/streams/streams.h"

static cw_status describe_copy(struct host *host, const cw_rectangle *copy, enum reach reach,
                               struct work *work) {
    *work = (struct work){.kind = WORK_COPY, .size = copy->width * copy->rows};
    CW_TRY(space_view(host, (struct rows){copy->from, copy->width, copy->rows, copy->from_pitch},
                      reach, "the source", &work->from));
    CW_TRY(space_view(host, (struct rows){copy->to, copy->width, copy->rows, copy->to_pitch}, reach,
                      "the destination", &work->to));
    CW_TRY(view_check_writable(&work->to, reach, host_why(host)));
    host_credit_path(host);
    return CW_OK;
}

static void copy_by_cpu(struct step *step, const struct view *to, const struct view *from,
                        uint64_t size) {
    const struct accessor accessor = accessor_of_cpu(step);
    STEP_SAY(step, STORY_STEP, "copies %s to %s", phrase_of_view(step->model, from, size).text,
             phrase_of_view(step->model, to, size).text);
    payload_copy(&accessor, to, from, size);
}

/* The stream is drained first, so one staging area for each owner's work is enough. */
static void stage_source(struct host *host, const struct stream *stream, struct work *work) {
    const struct object staging = {.rank = host_rank(host),
                                   .identity = streams_of(host)->owner(host),
                                   .memory = CW_PINNED,
                                   .role = ALLOCATION_STAGING};
    const struct view staged = {.object = object_slot(host->step, &staging),
                                .block = work->size,
                                .pitch = work->size,
                                .memory = CW_PINNED};
    if (host_phase(host)) {
        stream_submit(host, stream, (struct work){.kind = WORK_NOTHING});
    }
    stream_drain(host, stream);
    if (host_phase(host)) {
        copy_by_cpu(host->step, &staged, &work->from, work->size);
    }
    work->from = staged;
}

/* An event for the blocking calls on an allocation that returned early. cw_sync_memops waits for
 * it. */
static slot_id blocking_calls_on(struct host *host, slot_id object) {
    return host_slot(host, KEY_EVENT, object, EVENT_OF_ALLOCATION);
}

static struct record leave_pending(struct host *host, const struct view *view) {
    return view->memory == CW_DEVICE
               ? streams_of(host)->record(host, blocking_calls_on(host, view->object))
               : (struct record){0};
}

static void submit_blocking(struct host *host, struct work work, enum copy_wait wait) {
    if (wait == COPY_SOURCE_STAGED) {
        stage_source(host, &default_stream, &work);
    }
    if (host_phase(host)) {
        if (wait != COPY_COMPLETE) {
            work.record = leave_pending(host, &work.to);
            work.source_record = leave_pending(host, &work.from);
        }
        stream_submit(host, &default_stream, work);
    }
    if (wait == COPY_COMPLETE) {
        stream_drain(host, &default_stream);
    }
}

cw_status simulate_copy(cw_context *me, cw_ptr to, cw_ptr from, uint64_t size) {
    const cw_rectangle row = rectangle_of_row(to, from, size);
    struct work work;
    CW_TRY(captures_allow_stream(host_of(me), CW_DEFAULT_STREAM, &(struct handle){0}));
    CW_TRY(describe_copy(host_of(me), &row, REACH_OF_COPY_ENGINE, &work));
    submit_blocking(host_of(me), work,
                    rule_copy_wait((cw_memory)work.to.memory, (cw_memory)work.from.memory,
                                   work.to.sync_memops || work.from.sync_memops));
    return CW_OK;
}

cw_status simulate_copy_rows(cw_context *me, const cw_rectangle *rectangle, cw_stream stream) {
    struct host *host = host_of(me);
    struct stream found;
    struct work work;
    CW_TRY(stream_find(host, stream, &found));
    CW_TRY(describe_copy(host, rectangle, REACH_OF_COPY_ENGINE, &work));
    const enum copy_wait wait =
        rule_async_copy_wait((cw_memory)work.to.memory, (cw_memory)work.from.memory);
    const bool blocks =
        !stream_is_capturing(host, &found) &&
        (wait == COPY_MAY_BLOCK ? streams_of(host)->copy_blocks(host) : wait == COPY_COMPLETE);
    if (host_phase(host)) {
        stream_submit(host, &found, work);
    }
    if (blocks) {
        stream_drain(host, &found);
    }
    return CW_OK;
}

cw_status simulate_copy_async(cw_context *me, cw_ptr to, cw_ptr from, uint64_t size,
                              cw_stream stream) {
    const cw_rectangle row = rectangle_of_row(to, from, size);
    return simulate_copy_rows(me, &row, stream);
}

cw_status simulate_cpu_copy(cw_context *me, cw_ptr to, cw_ptr from, uint64_t size) {
    const cw_rectangle row = rectangle_of_row(to, from, size);
    struct work work;
    CW_TRY(describe_copy(host_of(me), &row, REACH_OF_CPU, &work));
    copy_by_cpu(host_of(me)->step, &work.to, &work.from, size);
    return CW_OK;
}

cw_status simulate_kernel_copy(cw_context *me, cw_ptr to, cw_ptr from, uint64_t size,
                               cw_stream stream) {
    struct host *host = host_of(me);
    const cw_rectangle row = rectangle_of_row(to, from, size);
    struct stream found;
    struct work work;
    CW_TRY(stream_find(host, stream, &found));
    CW_TRY(describe_copy(host, &row, REACH_OF_KERNEL, &work));
    stream_submit(host, &found, work);
    return CW_OK;
}

static cw_status describe_memset(struct host *host, cw_ptr to, uint8_t value, uint64_t size,
                                 struct work *work) {
    *work = (struct work){.kind = WORK_MEMSET, .value = value, .size = size};
    CW_TRY(space_view(host, one_row(to, size), REACH_OF_COPY_ENGINE, "the range", &work->to));
    CW_TRY(view_check_writable(&work->to, REACH_OF_COPY_ENGINE, host_why(host)));
    return rule_memset_target((cw_memory)work->to.memory, host_why(host));
}

cw_status simulate_memset(cw_context *me, cw_ptr to, uint8_t value, uint64_t size) {
    struct work work;
    CW_TRY(captures_allow_stream(host_of(me), CW_DEFAULT_STREAM, &(struct handle){0}));
    CW_TRY(describe_memset(host_of(me), to, value, size, &work));
    submit_blocking(host_of(me), work,
                    rule_memset_wait((cw_memory)work.to.memory, work.to.sync_memops));
    return CW_OK;
}

cw_status simulate_memset_async(cw_context *me, cw_ptr to, uint8_t value, uint64_t size,
                                cw_stream stream) {
    struct host *host = host_of(me);
    struct stream found;
    struct work work;
    CW_TRY(stream_find(host, stream, &found));
    CW_TRY(describe_memset(host, to, value, size, &work));
    stream_submit(host, &found, work);
    return CW_OK;
}

cw_status simulate_sync_memops(cw_context *me, cw_ptr address) {
    struct host *host = host_of(me);
    struct lookup found = space_look_up(host, address);
    const cw_memory memory = space_memory(host, &found, address, 1);
    CW_TRY(rule_sync_memops(memory, found.facts.allocation.kind, &me->refusal));
    CW_TRY(captures_allow_unsafe_call(host));
    /* Blocking calls on pinned memory finish anyway. */
    if (memory == CW_DEVICE && found.mapping.sync_memops == 0) {
        if (host_phase(host)) {
            streams_bind_host(
                host, streams_of(host)->bind(host, blocking_calls_on(host, found.mapping.object)));
        }
        streams_of(host)->await_bound(host);
        found.mapping.sync_memops = true;
        arena_replace(host, &found.mapping);
    }
    return CW_OK;
}

cw_status simulate_inspect(cw_context *me, cw_ptr address, uint32_t *value) {
    struct host *host = host_of(me);
    struct view view;
    CW_TRY(space_view(host, one_row(address, 1), REACH_OF_CPU, "the byte", &view));
    const struct accessor accessor = accessor_of_cpu(host->step);
    const uint64_t origin = payload_inspect(&accessor, &view).origin;
    *value = origin_kind(origin) == FROM_MEMSET ? (uint8_t)origin : 0;
    return CW_OK;
}
