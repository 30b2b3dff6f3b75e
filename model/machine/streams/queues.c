#include "model/machine/streams/queues.h"

slot_id queue_of(struct host *host, enum key_kind carrier, uint64_t id) {
    return step_source(host->step, (struct key){carrier, host_rank(host), id, 0, 0});
}

struct stream_list queues_list(struct host *host, enum stream_kind kind) {
    if (kind == STREAM_LEGACY) {
        return (struct stream_list){&default_stream.id, 1};
    }
    const uint32_t value = step_read(host->step, host_slot(host, KEY_STREAM_LIST, kind, 0));
    const struct blob blob = blobs_get(&host->step->model->blobs, value);
    return (struct stream_list){blob.bytes, blob.size / sizeof(cw_stream)};
}

static bool shares_hardware_queues(const struct host *host) {
    uint32_t queue = 0;
    return rule_hardware_queue(context_node(&host->context), 0, &queue);
}

void queues_add(struct host *host, struct stream *stream) {
    struct step *step = host->step;
    step_insert(step, host_slot(host, KEY_STREAM_LIST, stream->kind, 0), stream->id);
    if (shares_hardware_queues(host)) {
        const slot_id count = host_slot(host, KEY_STREAM_COUNT, 0, 0);
        const uint32_t ordinal = step_read(step, count) + 1;
        step_write(step, count, ordinal);
        rule_hardware_queue(context_node(&host->context), ordinal, &stream->hardware_queue);
    }
}

static void note_queued(struct step *step, slot_id queue, const struct work *work,
                        uint32_t serial) {
    struct fact fact = {.kind = FACT_QUEUED,
                        .queue = queue,
                        .work = work->kind,
                        .is_internal = work_is_internal(step->model, work),
                        .serial = serial};
    if (work->kind == WORK_COPY || work->kind == WORK_MEMSET) {
        fact.bytes = work->size;
        fact.to = payload_place(step->model, &work->to);
        fact.from = work->kind == WORK_COPY ? payload_place(step->model, &work->from) : fact.to;
    }
    step_note_fact(step, fact);
}

void queue_push(struct step *step, enum side side, slot_id queue, struct work work,
                uint32_t serial) {
    /* Only a finding names the peer, and on a reduced machine it would keep states apart. */
    work.peer = step->variant->is_exact ? step->origin.peer : -1;
    work.site = call_site_here(step);
    const uint32_t weightless =
        work_is_implicit(step->model, &work) || work.kind == WORK_START_BLOCKS ? ITEM_WEIGHTLESS
                                                                               : 0;
    step_push(step, side, queue, blobs_pack(&step->model->blobs, &work, sizeof work) | weightless);
    if (step->narration != NULL) {
        note_queued(step, queue, &work, serial);
    }
}

static void push_work(struct host *host, enum side side, slot_id queue, struct work work) {
    struct step *step = host->step;
    const uint32_t finished = step->narration != NULL ? step->narration->calls_finished : 0;
    queue_push(step, side, queue, work,
               host->in_handler ? finished + host_counted_calls(host) + 1 : 0);
}

struct record queue_mark(struct host *host, enum side side, cw_stream stream) {
    struct step *step = host->step;
    const slot_id queue = queue_of(host, KEY_STREAM, stream);
    const slot_id event = host_slot(host, KEY_EVENT, stream, EVENT_OF_STREAM);
    if (!queue_has_work(step->model, step_read_progress(step, queue))) {
        step_acquire(step, side, queue, 0);
        return (struct record){event, 0};
    }
    const struct record record = record_add(step, event);
    record_hold(step, record);
    push_work(host, SIDE_NEITHER, queue, (struct work){.kind = WORK_RECORD, .record = record});
    return record;
}

static void follow_streams(struct host *host, slot_id queue, enum stream_kind kind) {
    const struct stream_list earlier = queues_list(host, kind);
    for (size_t i = 0; i < earlier.count; i++) {
        const struct record record = queue_mark(host, SIDE_DEVICE, earlier.items[i]);
        if (record.number != 0) {
            push_work(host, SIDE_DEVICE, queue, (struct work){.kind = WORK_WAIT, .record = record});
        }
    }
}

/* A wait on a flag holds up whatever is queued later in its hardware queue, but orders nothing. A
 * kernel may, and then can hang the run; or it may run beside that work, and then can race. */
static void push_through_hardware_queue(struct host *host, const struct stream *stream,
                                        slot_id queue, const struct work *work) {
    struct step *step = host->step;
    const slot_id gate =
        host_slot(host, KEY_EVENT, stream->hardware_queue, EVENT_OF_HARDWARE_QUEUE);
    const struct record ahead = record_current(step, gate);
    if (record_is_pending(step, ahead)) {
        record_hold(step, ahead);
        push_work(host, SIDE_DEVICE, queue, (struct work){.kind = WORK_WAIT, .record = ahead});
    }
    push_work(host, SIDE_DEVICE, queue, *work);
    if (work->kind == WORK_WAIT_FLAG ||
        (work->kind == WORK_AWAIT_BLOCKS && step_choose(step, 2) == 0)) {
        push_work(host, SIDE_DEVICE, queue,
                  (struct work){.kind = WORK_RECORD, .record = record_replace(step, gate)});
    }
}

static void await_room(struct host *host, const struct stream *stream, slot_id queue) {
    struct step *step = host->step;
    const uint32_t capacity = rule_stream_capacity(context_node(&host->context));
    const bool has_room = step_await_room(step, queue, capacity);
    if (!has_room) {
        STEP_SAY(step, STORY_WAIT, "blocks in %s, as %s is full with stream_depth=%u operations",
                 host->in_handler ? call_name(host->call) : "the application",
                 phrase_of_queue(host, stream).text, capacity);
    }
    host_wait_until(host, has_room);
}

void queues_submit(struct host *host, const struct stream *stream, const struct work *work) {
    const slot_id queue = queue_of(host, stream->carrier, stream->id);
    const bool is_on_gpu = stream->carrier == KEY_STREAM;
    if (is_on_gpu && !host->is_queueing_nodes &&
        host->step->variant->conditions.full_streams_block) {
        await_room(host, stream, queue);
    }
    step_submit(host->step);
    const stream_kinds followed = stream_follows(stream);
    for (enum stream_kind kind = 0; kind < STREAM_KIND_COUNT; kind++) {
        if ((followed >> kind & 1) != 0) {
            follow_streams(host, queue, kind);
        }
    }
    if (is_on_gpu && shares_hardware_queues(host)) {
        push_through_hardware_queue(host, stream, queue, work);
    } else {
        push_work(host, SIDE_DEVICE, queue, *work);
    }
}

static bool passes_order(const struct step *step, struct record record) {
    return record.number != 0 && record_use(step->model, record) != EVENT_OF_HARDWARE_QUEUE;
}

static void finish(const struct accessor *accessor, struct record record, bool replaces) {
    struct step *step = accessor->step;
    record_finish(step, record);
    if (passes_order(step, record)) {
        if (replaces) {
            step_clear(step, record_sync(step, record));
        }
        step_release(step, accessor->side, record_sync(step, record), 0);
    }
}

static bool try_record_wait(const struct accessor *accessor, const struct work *work) {
    struct step *step = accessor->step;
    if (!record_await(step, work->record)) {
        STEP_SAY(step, STORY_WAIT, "is stuck in %s", phrase_of_work(step, work).text);
        return false;
    }
    record_let_go(step, work->record);
    if (passes_order(step, work->record)) {
        record_acquire(step, accessor->side, work->record);
    }
    return true;
}

bool queues_try_work(const struct accessor *accessor, const struct work *work) {
    if (work->kind == WORK_WAIT) {
        return try_record_wait(accessor, work);
    }
    if (!work_try(accessor, work)) {
        return false;
    }
    finish(accessor, work->record, work->kind == WORK_RECORD);
    finish(accessor, work->source_record, false);
    return true;
}

void queue_run_next(struct step *step) {
    const slot_id queue = step->source.slot;
    struct work work;
    blobs_unpack(&step->model->blobs, step_pop(step, SIDE_DEVICE, queue) & ~ITEM_WEIGHTLESS,
                 sizeof work, &work);
    step->origin.peer = work.peer;
    step->origin.path = work.site.path;
    step->origin.site = (struct site){work.site.file, work.site.line};
    if (!work_is_internal(step->model, &work) && work.kind != WORK_COMPLETE) {
        STEP_SAY(step, STORY_STEP, "runs %s", phrase_of_work(step, &work).text);
    }
    const struct accessor accessor = {
        step, SIDE_DEVICE, queue, step->source.key.kind == KEY_NIC ? CARRIER_NIC : CARRIER_STREAM};
    if (!step->variant->streams->try_work(&accessor, &work)) {
        step_undo_phase(step);
        step_stop(step);
    }
    step_precede_next(step, SIDE_DEVICE);
}
