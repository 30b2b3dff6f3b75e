#include "model/machine/streams.h"

#include "model/machine/handles.h"

/* Holders for groups of streams, in place of a handle. */
#define ALL_BLOCKING_STREAMS UINT64_C(1)
#define ALL_STREAMS UINT64_C(2)

/* A pause's carry: whether the call blocks, and the record that it waits for. */
#define CARRY_BLOCKS (UINT64_C(1) << 32)

const struct stream default_stream = {.kind = KEY_STREAM, .id = CW_DEFAULT_STREAM};

void streams_require_queues(struct world *world) {
    if (!world->machine->stepwise) {
        world->study->lessons.stepwise_streams = true;
        world_relearn(world);
    }
}

struct stream_list {
    const cw_stream *items;
    size_t count;
};

static struct stream_list list_of_value(const struct study *study, uint32_t value) {
    const struct blob blob = blobs_get(&study->blobs, value);
    return (struct stream_list){blob.bytes, blob.size / sizeof(cw_stream)};
}

static struct stream_list list_streams(struct host *host, bool only_blocking) {
    struct world *world = host->world;
    const slot_id slot = world_slot(world, KEY_STREAM_LIST, host_rank(host), only_blocking, 0);
    return list_of_value(world->study, world_read(world, slot));
}

/* Sorted where the order of creation does not matter, so that creations commute. */
static size_t add_to_list(struct host *host, bool only_blocking, cw_stream handle) {
    struct world *world = host->world;
    const bool in_order = world->study->run->protocol->progress_thread ||
                          study_node(world->study, host_rank(host))->hw_queues > 0;
    const slot_id slot = world_slot(world, KEY_STREAM_LIST, host_rank(host), only_blocking, 0);
    const struct stream_list old = list_of_value(world->study, world_peek(world, slot));
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(cw_stream));
    g_array_append_vals(list, old.items, (guint)old.count);
    guint position = list->len;
    while (!in_order && position > 0 && old.items[position - 1] > handle) {
        position--;
    }
    g_array_insert_val(list, position, handle);
    world_touch(world, slot, in_order ? USE_WRITE : USE_ADD);
    world_poke(world, slot,
               blobs_intern(&world->study->blobs, list->data, list->len * sizeof(cw_stream)));
    return list->len;
}

cw_stream stream_create(struct host *host, unsigned options) {
    struct world *world = host->world;
    const cw_stream id = handle_next(host);
    struct handle handle = {.kind = HANDLE_STREAM, .options = options};
    if (world->machine->stepwise) {
        const uint32_t queues = study_node(world->study, host_rank(host))->hw_queues;
        const size_t ordinal = add_to_list(host, false, id);
        handle.hardware_queue = queues > 0 ? (uint32_t)(ordinal % queues) : 0;
        if ((options & CW_STREAM_NON_BLOCKING) == 0) {
            add_to_list(host, true, id);
        }
    }
    handle_store(host, id, &handle);
    if (world->narration != NULL) {
        LIST_ADD(world->narration->streams, (struct created_stream){host_rank(host), id});
    }
    return id;
}

cw_stream stream_of_application(struct host *host, cw_app_stream stream) {
    struct world *world = host->world;
    cw_stream handle = CW_DEFAULT_STREAM;
    if (stream != 0) {
        const slot_id slot = world_slot(world, KEY_APP_STREAM, host_rank(host), stream, 0);
        blobs_unpack(&world->study->blobs, world_peek(world, slot), sizeof handle, &handle);
    }
    return handle;
}

cw_status stream_find(struct host *host, cw_stream handle, struct stream *stream) {
    *stream = default_stream;
    if (handle != CW_DEFAULT_STREAM) {
        struct handle found;
        CW_TRY(handle_find(host, handle, HANDLE_STREAM, &found));
        *stream = (struct stream){KEY_STREAM, handle, (found.options & CW_STREAM_NON_BLOCKING) == 0,
                                  found.hardware_queue};
    }
    return CW_OK;
}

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

static slot_id holder_of(struct host *host, enum key_kind kind, uint64_t id, uint32_t owner) {
    return machine_slot(host->world->machine, stream_key(host, kind, id, owner));
}

/* The application's work follows everyone's. A cell's follows its own and the application's. */
static void learn_from(struct host *host, enum knower knower, enum key_kind kind, uint64_t id) {
    const uint32_t owner = owner_of_work(host);
    if (owner == OWNER_APPLICATION) {
        world_acquire(host->world, knower, holder_of(host, kind, id, OWNER_ALL), 0);
    } else {
        world_acquire(host->world, knower, holder_of(host, kind, id, owner), 0);
        world_acquire(host->world, knower, holder_of(host, kind, id, OWNER_APPLICATION), 0);
    }
}

static void teach(struct host *host, enum key_kind kind, uint64_t id) {
    world_publish(host->world, KNOWER_DEVICE, holder_of(host, kind, id, OWNER_ALL), 0);
    if (host->world->machine->mode.split_streams) {
        world_publish(host->world, KNOWER_DEVICE, holder_of(host, kind, id, host->owner), 0);
    }
}

static void run_at_once(struct host *host, const struct stream *stream, const struct work *work) {
    struct world *world = host->world;
    learn_from(host, KNOWER_DEVICE, stream->kind, stream->id);
    if (is_default(stream)) {
        learn_from(host, KNOWER_DEVICE, KEY_STREAM, ALL_BLOCKING_STREAMS);
    } else if (stream->is_blocking) {
        learn_from(host, KNOWER_DEVICE, KEY_STREAM, CW_DEFAULT_STREAM);
    }
    const struct accessor accessor = {
        world, KNOWER_DEVICE, holder_of(host, stream->kind, stream->id, owner_of_work(host)),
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
        world_publish(world, KNOWER_DEVICE, holder_of(host, KEY_STREAM, ALL_STREAMS, OWNER_ALL), 0);
    }
}

static slot_id queue_of(struct host *host, enum key_kind kind, uint64_t id) {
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
static bool has_work(struct world *world, slot_id queue) {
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
static struct record mark_stream(struct host *host, enum knower knower, cw_stream stream) {
    struct world *world = host->world;
    const slot_id queue = queue_of(host, KEY_STREAM, stream);
    const slot_id event = world_slot(world, KEY_EVENT, host_rank(host), stream, EVENT_OF_STREAM);
    if (!has_work(world, queue)) {
        world_order(world, ORDER_ACQUIRE, knower, queue, 0);
        return (struct record){event, 0};
    }
    const struct record record = record_begin(world, event);
    record_hold(world, record);
    push_work(host, KNOWER_NOBODY, queue, (struct work){.kind = WORK_RECORD, .record = record});
    return record;
}

static void wait_for_stream(struct host *host, slot_id queue, cw_stream earlier) {
    const struct record record = mark_stream(host, KNOWER_DEVICE, earlier);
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
    const slot_id queue = queue_of(host, stream->kind, stream->id);
    if (is_default(stream)) {
        const struct stream_list blocking = list_streams(host, true);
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

static struct phrase phrase_of_queue(const struct host *host, const struct stream *stream) {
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

bool stream_is_idle(struct host *host, const struct stream *stream) {
    streams_require_queues(host->world);
    host_be_visible(host);
    const slot_id queue = queue_of(host, stream->kind, stream->id);
    if (has_work(host->world, queue)) {
        return false;
    }
    world_order(host->world, ORDER_ACQUIRE, KNOWER_HOST, queue, 0);
    return true;
}

static void stream_await_record(struct host *host, struct record record, const char *what) {
    struct world *world = host->world;
    if (world->machine->stepwise) {
        host_may_block(host);
    }
    if (record_is_pending(world, record)) {
        WORLD_SAY(world, STORY_WAIT, "blocks in %s until %s has finished",
                  host->in_handler ? call_name(host->call) : "the application", what);
        host_block(host, 0);
    }
    if (record.number != 0) {
        record_release(world, record);
        world_acquire(world, KNOWER_HOST, record_holder(world, record), 0);
    }
}

void host_hold_record(struct host *host, slot_id event) {
    const struct record record = record_current(host->world, event);
    record_hold(host->world, record);
    host->pause.carry = (uint64_t)record.event << 32 | record.number;
}

void host_await_held_record(struct host *host, const char *what) {
    if (host_phase(host)) {
        const uint64_t carry = host->pause.carry;
        stream_await_record(host, (struct record){(slot_id)(carry >> 32), (uint32_t)carry}, what);
    }
}

void stream_drain(struct host *host, const struct stream *stream) {
    struct world *world = host->world;
    if (!world->machine->stepwise) {
        if (host_phase(host)) {
            learn_from(host, KNOWER_HOST, stream->kind, stream->id);
        }
        return;
    }
    if (host_phase(host)) {
        const uint32_t number = mark_stream(host, KNOWER_HOST, stream->id).number;
        host->pause.carry = (host->pause.carry & CARRY_BLOCKS) | number;
    }
    if (host_phase(host)) {
        const struct record record = {
            world_slot(world, KEY_EVENT, host_rank(host), stream->id, EVENT_OF_STREAM),
            (uint32_t)host->pause.carry};
        const struct phrase name =
            world_is_narrated(world) ? phrase_of_queue(host, stream) : (struct phrase){""};
        stream_await_record(host, record, name.text);
    }
}

void streams_drain_all(struct host *host) {
    if (!host->world->machine->stepwise) {
        if (host_phase(host)) {
            world_acquire(host->world, KNOWER_HOST,
                          holder_of(host, KEY_STREAM, ALL_STREAMS, OWNER_ALL), 0);
        }
        return;
    }
    stream_drain(host, &default_stream);
    const struct stream_list streams = list_streams(host, false);
    for (size_t i = 0; i < streams.count; i++) {
        stream_drain(host, &(struct stream){.kind = KEY_STREAM, .id = streams.items[i]});
    }
}

static slot_id activity_of(struct world *world) {
    const slot_id streams = world_slot(world, KEY_STREAM_LIST, world->source.key.rank, false, 0);
    return world_slot(world, KEY_CONTENTION, 0, streams, 0);
}

void streams_note_activity(struct world *world, enum knower knower) {
    if (world->machine->stepwise && !world->machine->mode.fine) {
        world_access_word(world, ORDER_READ, knower, world->source.slot, activity_of(world),
                          TRAIT_CONTENTION);
    }
}

bool streams_could_be_busy(struct host *host) {
    struct world *world = host->world;
    if (world->machine->mode.fine || !world->machine->stepwise) {
        return world->machine->mode.fine;
    }
    const slot_id activity = activity_of(world);
    if (LIST_AT(world->study->lessons.contended, activity)) {
        return true;
    }
    const slot_id list = world_slot(world, KEY_STREAM_LIST, host_rank(host), false, 0);
    const struct stream_list streams = list_of_value(world->study, world_peek(world, list));
    for (size_t i = 0; i <= streams.count; i++) {
        const cw_stream stream = i < streams.count ? streams.items[i] : CW_DEFAULT_STREAM;
        if (world_peek(world, queue_of(host, KEY_STREAM, stream)) != 0) {
            world->study->lessons.contended.items[activity] = true;
            world_relearn(world);
        }
    }
    world_access_word(world, ORDER_WRITE, KNOWER_HOST, world->source.slot, activity,
                      TRAIT_CONTENTION);
    return false;
}

bool streams_may_block(struct host *host) {
    if (!host->world->machine->stepwise) {
        return false;
    }
    if (host_phase(host)) {
        host->pause.carry = world_choose(host->world, 2) == 1 ? CARRY_BLOCKS : 0;
    }
    return (host->pause.carry & CARRY_BLOCKS) != 0;
}
