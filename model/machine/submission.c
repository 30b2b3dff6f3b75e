/* Putting work on a stream, in the order that the default stream and hardware queues impose. */
#include "model/machine/stream_parts.h"

static bool is_default(const struct stream *stream) {
    return stream->kind == KEY_STREAM && stream->id == CW_DEFAULT_STREAM;
}

static uint32_t owner_of_work(const struct host *host) {
    return host->world->machine->mode.split_streams ? host->owner : OWNER_APPLICATION;
}

static struct key stream_key(const struct host *host, enum key_kind kind, uint64_t id,
                             uint32_t owner) {
    return (struct key){kind, host_rank(host), id, owner, 0};
}

slot_id stream_holder(struct host *host, enum key_kind kind, uint64_t id, uint32_t owner) {
    return machine_slot(host->world->machine, stream_key(host, kind, id, owner));
}

/* The application's work follows everyone's. A cell's follows its own and the application's. */
void stream_learn_from(struct host *host, enum knower knower, enum key_kind kind, uint64_t id) {
    const uint32_t owner = owner_of_work(host);
    if (owner == OWNER_APPLICATION) {
        world_acquire(host->world, knower, stream_holder(host, kind, id, OWNER_ALL), 0);
    } else {
        world_acquire(host->world, knower, stream_holder(host, kind, id, owner), 0);
        world_acquire(host->world, knower, stream_holder(host, kind, id, OWNER_APPLICATION), 0);
    }
}

static void teach(struct host *host, enum key_kind kind, uint64_t id) {
    world_publish(host->world, KNOWER_DEVICE, stream_holder(host, kind, id, OWNER_ALL), 0);
    if (host->world->machine->mode.split_streams) {
        world_publish(host->world, KNOWER_DEVICE, stream_holder(host, kind, id, host->owner), 0);
    }
}

static void run_at_once(struct host *host, const struct stream *stream, const struct work *work) {
    struct world *world = host->world;
    stream_learn_from(host, KNOWER_DEVICE, stream->kind, stream->id);
    if (is_default(stream)) {
        stream_learn_from(host, KNOWER_DEVICE, KEY_STREAM, ALL_BLOCKING_STREAMS);
    } else if (stream->is_blocking) {
        stream_learn_from(host, KNOWER_DEVICE, KEY_STREAM, CW_DEFAULT_STREAM);
    }
    const struct accessor accessor = {
        world, KNOWER_DEVICE, stream_holder(host, stream->kind, stream->id, owner_of_work(host)),
        stream->kind == KEY_NIC ? CARRIER_NIC : CARRIER_STREAM};
    const bool committed = world->committed;
    work_run(&accessor, work);
    /* Nobody can tell when a notice was pushed, only when it is handled. */
    world->committed = work->kind == WORK_NOTIFY ? committed : world->committed;
    teach(host, stream->kind, stream->id);
    if (stream->is_blocking) {
        teach(host, KEY_STREAM, ALL_BLOCKING_STREAMS);
    }
    if (stream->kind == KEY_STREAM) {
        world_publish(world, KNOWER_DEVICE, stream_holder(host, KEY_STREAM, ALL_STREAMS, OWNER_ALL),
                      0);
    }
}

slot_id stream_queue(struct host *host, enum key_kind kind, uint64_t id) {
    return machine_source(host->world->machine, stream_key(host, kind, id, OWNER_APPLICATION));
}

static void push_work(struct host *host, enum knower knower, slot_id queue, struct work work) {
    struct world *world = host->world;
    work.peer = world->origin.peer;
    work.birthplace = birthplace_here(world);
    world_push(world, knower, queue, blobs_pack(&world->study->blobs, &work, sizeof work));
    const uint32_t finished = world->narration != NULL ? world->narration->calls_finished : 0;
    world_note_fact(world,
                    (struct fact){.kind = FACT_QUEUED,
                                  .queue = queue,
                                  .is_internal = work_is_internal(world->study, &work),
                                  .serial = host->in_handler ? finished + host->calls + 1 : 0});
}

/* The machine's own marks are no work, and no query can see them. */
bool stream_has_work(struct world *world, slot_id queue) {
    const struct study *study = world->study;
    for (uint32_t rest = world_read(world, queue); rest != 0;
         rest = queues_without_last(&study->queues, rest)) {
        struct work work;
        blobs_unpack(&study->blobs, queues_last(&study->queues, rest), sizeof work, &work);
        if (work.kind != WORK_RECORD || !work_is_internal(study, &work)) {
            return true;
        }
    }
    return false;
}

/* A held record of a stream's work so far; or none if it is idle, and then the knower learns now.
 */
struct record stream_mark(struct host *host, enum knower knower, cw_stream stream) {
    struct world *world = host->world;
    const slot_id queue = stream_queue(host, KEY_STREAM, stream);
    const slot_id event = world_slot(world, KEY_EVENT, host_rank(host), stream, EVENT_OF_STREAM);
    if (!stream_has_work(world, queue)) {
        world_order(world, ORDER_ACQUIRE, knower, queue, 0);
        return (struct record){event, 0};
    }
    const struct record record = record_begin(world, event);
    record_hold(world, record);
    push_work(host, KNOWER_NOBODY, queue, (struct work){.kind = WORK_RECORD, .record = record});
    return record;
}

static void wait_for_stream(struct host *host, slot_id queue, cw_stream earlier) {
    const struct record record = stream_mark(host, KNOWER_DEVICE, earlier);
    if (record.number != 0) {
        push_work(host, KNOWER_DEVICE, queue, (struct work){.kind = WORK_WAIT, .record = record});
    }
}

/* A wait on a flag holds up whatever is queued later in its hardware queue, but orders nothing. */
static void push_through_hardware_queue(struct host *host, const struct stream *stream,
                                        slot_id queue, const struct work *work) {
    struct world *world = host->world;
    const slot_id gate = world_slot(world, KEY_EVENT, host_rank(host), stream->hardware_queue,
                                    EVENT_OF_HARDWARE_QUEUE);
    const struct record ahead = record_current(world, gate);
    if (record_is_pending(world, ahead)) {
        record_hold(world, ahead);
        push_work(host, KNOWER_DEVICE, queue, (struct work){.kind = WORK_WAIT, .record = ahead});
    }
    push_work(host, KNOWER_DEVICE, queue, *work);
    if (work->kind == WORK_WAIT_FLAG) {
        push_work(host, KNOWER_DEVICE, queue,
                  (struct work){.kind = WORK_RECORD, .record = record_begin(world, gate)});
    }
}

static void enqueue(struct host *host, const struct stream *stream, const struct work *work) {
    const slot_id queue = stream_queue(host, stream->kind, stream->id);
    if (is_default(stream)) {
        const struct stream_list blocking = stream_list_of_rank(host, true);
        for (size_t i = 0; i < blocking.count; i++) {
            wait_for_stream(host, queue, blocking.items[i]);
        }
    } else if (stream->is_blocking) {
        wait_for_stream(host, queue, CW_DEFAULT_STREAM);
    }
    if (stream->kind == KEY_STREAM &&
        study_node(host->world->study, host_rank(host))->hw_queues > 0) {
        push_through_hardware_queue(host, stream, queue, work);
    } else {
        push_work(host, KNOWER_DEVICE, queue, *work);
    }
}

struct phrase phrase_of_queue(const struct host *host, const struct stream *stream) {
    if (stream->kind == KEY_NIC) {
        return phrase_of("the NIC");
    }
    return phrase_of("%s%s", is_default(stream) ? "the " : "",
                     phrase_of_stream(host->world->narration, host_rank(host), stream->id).text);
}

void stream_submit(struct host *host, const struct stream *stream, struct work work) {
    struct world *world = host->world;
    if (work.kind != WORK_NOTHING) {
        WORLD_SAY(world, STORY_STEP, "queues on %s %s", phrase_of_queue(host, stream).text,
                  phrase_of_work(world, &work).text);
    }
    if (stream->kind == KEY_STREAM) {
        streams_note_activity(world, KNOWER_HOST);
    }
    world_order(world, ORDER_SUBMIT, KNOWER_DEVICE, 0, 0);
    if (world->machine->stepwise) {
        enqueue(host, stream, &work);
    } else {
        run_at_once(host, stream, &work);
    }
}

void stream_join(struct host *host, const struct stream *stream) {
    stream_submit(host, stream, (struct work){.kind = WORK_NOTHING});
}

void stream_notify(struct host *host, const struct stream *stream,
                   const struct completion *completion) {
    struct world *world = host->world;
    struct completion_item item = {
        completion->handler, completion->path, (uint32_t)completion->note_size, {0}};
    if (completion->note_size > 0) {
        memcpy(item.note, completion->note, completion->note_size);
    }
    cells_check_pointers(host, item.note, item.note_size, "a completion's note");
    const enum key_kind kind = stream->kind == KEY_NIC ? KEY_NIC_COMPLETIONS : KEY_COMPLETIONS;
    const struct work work = {
        .kind = WORK_NOTIFY,
        .completions =
            machine_source(world->machine, stream_key(host, kind, stream->id, owner_of_work(host))),
        .value = blobs_pack(&world->study->blobs, &item, sizeof item),
    };
    stream_submit(host, stream, work);
}
