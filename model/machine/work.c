#include "model/machine/work.h"

#include "model/machine/flags.h"
#include "model/machine/oracle.h"
#include "model/machine/streams.h"

#include <inttypes.h>

_Static_assert(sizeof(struct work) == 72 + 2 * sizeof(struct view), "struct work has padding");

static enum event_use use_of(const struct study *study, const struct work *work) {
    return (enum event_use)study_key(study, work->record.event).b;
}

bool work_is_internal(const struct study *study, const struct work *work) {
    return work->kind == WORK_NOTHING || work->kind == WORK_NOTIFY ||
           ((work->kind == WORK_RECORD || work->kind == WORK_WAIT) &&
            use_of(study, work) != EVENT_OF_PROTOCOL);
}

static struct phrase phrase_of_wait(const struct study *study, const struct work *work) {
    const struct key event = study_key(study, work->record.event);
    switch (use_of(study, work)) {
    case EVENT_OF_STREAM:
        return phrase_of("a wait for earlier work, by the default stream's rule");
    case EVENT_OF_HARDWARE_QUEUE:
        return phrase_of("a wait behind another stream in its hardware queue");
    default:
        return phrase_of("a wait for an event of rank %d%s", event.rank,
                         work->record.number == 0 ? " that was never recorded" : "");
    }
}

struct phrase phrase_of_work(const struct world *world, const struct work *work) {
    const struct study *study = world->study;
    switch (work->kind) {
    case WORK_COPY:
        return phrase_of("a copy of %s to %s%s",
                         phrase_of_view(study, &work->from, work->size).text,
                         phrase_of_view(study, &work->to, work->size).text,
                         work->to.drops_writes ? ", which is dropped" : "");
    case WORK_MEMSET:
        return phrase_of("a memset of %s", phrase_of_view(study, &work->to, work->size).text);
    case WORK_PRODUCE:
        return phrase_of("the application's kernel that writes %s",
                         phrase_of_view(study, &work->to, work->size).text);
    case WORK_RECORD:
        return phrase_of("a record of an event");
    case WORK_WAIT:
        return phrase_of_wait(study, work);
    case WORK_WAIT_FLAG:
        return phrase_of("a wait for %s to %s %" PRIu32, phrase_of_flag(study, &work->to).text,
                         work->compare == CW_AT_LEAST ? "reach" : "equal", work->value);
    case WORK_SET_FLAG:
        return phrase_of("a store of %" PRIu32 " to %s%s", work->value,
                         phrase_of_flag(study, &work->to).text,
                         work->to.drops_writes ? ", which is dropped" : "");
    case WORK_COMPLETE:
        return phrase_of(
            "the completion of %s",
            phrase_of_request(study->run, world->origin.rank, work->request.operation).text);
    default:
        return phrase_of("a completion handler");
    }
}

static void run_record(const struct accessor *accessor, const struct work *work) {
    struct world *world = accessor->world;
    record_finish(world, work->record);
    if (use_of(world->study, work) != EVENT_OF_HARDWARE_QUEUE) {
        const slot_id holder = record_holder(world, work->record);
        world_forget(world, holder);
        world_publish(world, accessor->knower, holder, 0);
    }
}

static void finish_blocking_call(const struct accessor *accessor, struct record record) {
    if (record.number != 0) {
        record_finish(accessor->world, record);
        world_publish(accessor->world, accessor->knower, record_holder(accessor->world, record), 0);
    }
}

static bool try_wait(const struct accessor *accessor, const struct work *work) {
    struct world *world = accessor->world;
    if (record_is_pending(world, work->record)) {
        return false;
    }
    record_release(world, work->record);
    if (use_of(world->study, work) != EVENT_OF_HARDWARE_QUEUE) {
        world_acquire(world, accessor->knower, record_holder(world, work->record), 0);
    }
    return true;
}

static bool try_work(const struct accessor *accessor, const struct work *work) {
    switch (work->kind) {
    case WORK_NOTHING:
        return true;
    case WORK_COPY:
        payload_copy(accessor, &work->to, &work->from, work->size);
        finish_blocking_call(accessor, work->record);
        finish_blocking_call(accessor, work->source_record);
        return true;
    case WORK_MEMSET:
        payload_fill(accessor, CONTENT_FILL, &work->to, work->size,
                     origin_make(FROM_MEMSET, 0, work->value), 0);
        finish_blocking_call(accessor, work->record);
        return true;
    case WORK_PRODUCE:
        oracle_produce(accessor, work->value);
        return true;
    case WORK_RECORD:
        run_record(accessor, work);
        return true;
    case WORK_WAIT:
        return try_wait(accessor, work);
    case WORK_NOTIFY:
        world_push(accessor->world, accessor->knower, work->completions, work->value);
        return true;
    case WORK_WAIT_FLAG:
        return flag_try_wait(accessor, &work->to, (cw_compare)work->compare, work->value,
                             (cw_order)work->order);
    case WORK_SET_FLAG:
        flag_store(accessor, &work->to, work->value, (cw_order)work->order);
        return true;
    default:
        oracle_complete(accessor, &work->request);
        return true;
    }
}

void work_run(const struct accessor *accessor, const struct work *work) {
    static const struct checkpoint start = {0};
    struct world *world = accessor->world;
    if (!work_is_internal(world->study, work) && work->kind != WORK_COMPLETE) {
        WORLD_SAY(world, STORY_STEP, "runs %s", phrase_of_work(world, work).text);
    }
    if (try_work(accessor, work)) {
        return;
    }
    if (work->kind == WORK_WAIT_FLAG) {
        WORLD_SAY(world, STORY_WAIT, "is stuck in %s; the flag holds %" PRIu32,
                  phrase_of_work(world, work).text, flag_peek(world, &work->to));
    } else {
        WORLD_SAY(world, STORY_WAIT, "is stuck in %s", phrase_of_work(world, work).text);
    }
    /* Only queued work can wait, so this step has done nothing but take it. */
    world_roll_back(world, &start);
    world_stop(world);
}

void work_run_next(struct world *world) {
    const slot_id queue = world->source.slot;
    if (world_head(world, queue) == 0) {
        world_stop_until(world, queue);
    }
    struct work work;
    blobs_unpack(&world->study->blobs, world_pop(world, KNOWER_DEVICE, queue), sizeof work, &work);
    world->origin.peer = work.peer;
    world->origin.path = work.birthplace.path;
    world->origin.site = (struct site){work.birthplace.file, work.birthplace.line};
    const enum carrier carrier = world->source.key.kind == KEY_NIC ? CARRIER_NIC : CARRIER_STREAM;
    if (carrier == CARRIER_STREAM) {
        streams_note_activity(world, KNOWER_DEVICE);
    }
    work_run(&(struct accessor){world, KNOWER_DEVICE, queue, carrier}, &work);
    world_order(world, ORDER_PUBLISH, KNOWER_DEVICE, queue, 0);
}
