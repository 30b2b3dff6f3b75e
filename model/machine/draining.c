/* A host asking about, or waiting for, queued work. */
#include "model/machine/stream_parts.h"

/* A pause's carry: whether the call blocks, and the record that it waits for. */
#define CARRY_BLOCKS (UINT64_C(1) << 32)

bool stream_is_idle(struct host *host, const struct stream *stream) {
    streams_require_queues(host->world);
    host_be_visible(host);
    const slot_id queue = stream_queue(host, stream->kind, stream->id);
    if (stream_has_work(host->world, queue)) {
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
            stream_learn_from(host, KNOWER_HOST, stream->kind, stream->id);
        }
        return;
    }
    if (host_phase(host)) {
        const uint32_t number = stream_mark(host, KNOWER_HOST, stream->id).number;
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
                          stream_holder(host, KEY_STREAM, ALL_STREAMS, OWNER_ALL), 0);
        }
        return;
    }
    stream_drain(host, &default_stream);
    const struct stream_list streams = stream_list_of_rank(host, false);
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
    const struct stream_list streams = stream_list_of_value(world->study, world_peek(world, list));
    for (size_t i = 0; i <= streams.count; i++) {
        const cw_stream stream = i < streams.count ? streams.items[i] : CW_DEFAULT_STREAM;
        if (world_peek(world, stream_queue(host, KEY_STREAM, stream)) != 0) {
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
