/* What each call does to the world. One that blocks leaves work on its handler's engine. */
#include "tests/trust/reference/referee.h"

#include <string.h>

static void block_on(struct referee *referee, int rank, struct work work) {
    naive_work_queue(referee, rank, ENGINE_HANDLER, work);
}

static void block_on_stream(struct referee *referee, int rank, int stream, bool optional) {
    struct work wait = naive_work_awaiting_stream(referee, rank, stream);
    wait.optional = optional;
    block_on(referee, rank, wait);
}

/* For cw_copy and cw_memset, once queued. Returns whether SYNC_MEMOPS makes the call wait. */
static bool note_memop(struct referee *referee, int rank, struct range range) {
    struct object *object = naive_memory_object(referee, range);
    if (range.mapper != 0 || object->memory != CW_DEVICE) {
        return false;
    }
    object->last_memop = referee->world.ranks[rank].queued[ENGINE_STREAM];
    return object->sync_memops;
}

static void rely_on_pinning(struct referee *referee, int rank, struct range *range) {
    if ((naive_memory_object(referee, *range)->pinned_by & (1U << rank)) != 0) {
        range->pinner = (uint8_t)(rank + 1);
    }
}

static void copy(struct referee *referee, int rank, const struct call *call) {
    g_assert(call->copy.rows == 1 && call->copy.width <= WORLD_ACCESS_BYTES);
    const int stream = (int)call->stream;
    struct work work = {.kind = WORK_COPY};
    work.to = naive_memory_resolve(referee, rank, call->copy.to, call->copy.width);
    work.from = naive_memory_resolve(referee, rank, call->copy.from, call->copy.width);
    const cw_memory to = naive_memory_kind(referee, rank, work.to);
    const cw_memory from = naive_memory_kind(referee, rank, work.from);
    const unsigned kinds = to | from;

    if (call->kind == CALL_CPU_COPY) {
        block_on(referee, rank, work);
        return;
    }
    const bool blocking = call->kind == CALL_COPY;
    if (blocking && from == CW_HOST && to == CW_DEVICE && !note_memop(referee, rank, work.to)) {
        naive_work_queue(referee, rank, stream, (struct work){.kind = WORK_NOTHING});
        block_on_stream(referee, rank, stream, false);
        work.kind = WORK_STAGE;
        block_on(referee, rank, work);
        return;
    }
    rely_on_pinning(referee, rank, &work.to);
    rely_on_pinning(referee, rank, &work.from);
    naive_work_queue(referee, rank, stream, work);
    if (blocking) {
        const bool target_syncs = note_memop(referee, rank, work.to);
        if (note_memop(referee, rank, work.from) || target_syncs || kinds != CW_DEVICE) {
            block_on_stream(referee, rank, stream, false);
        }
    } else if (call->kind == CALL_COPY_ASYNC && (kinds & CW_DEVICE) == 0) {
        block_on_stream(referee, rank, stream, false);
    } else if ((kinds & CW_HOST) != 0) {
        block_on_stream(referee, rank, stream, true);
    }
}

static void fill(struct referee *referee, int rank, const struct call *call) {
    const struct range to = naive_memory_resolve(referee, rank, call->fill.to, call->fill.size);
    naive_work_queue(referee, rank, (int)call->stream, naive_work_filling(to, call->fill.value));
    if (call->kind == CALL_MEMSET &&
        (note_memop(referee, rank, to) || naive_memory_kind(referee, rank, to) != CW_DEVICE)) {
        block_on_stream(referee, rank, ENGINE_STREAM, false);
    }
}

static cw_status use_stream(struct referee *referee, int rank, struct call *call) {
    struct world_rank *self = &referee->world.ranks[rank];
    const int stream = (int)call->stream;
    switch (call->kind) {
    case CALL_STREAM_CREATE:
        call->answer.stream = referee_claim(referee, &self->stream_count, WORLD_STREAMS - 1) + 1U;
        if (call->options == CW_STREAM_BLOCKING) {
            self->blocking_streams |= (uint8_t)(1U << call->answer.stream);
        }
        return CW_OK;
    case CALL_STREAM_DESTROY:
        self->destroyed_streams |= (uint8_t)(1U << stream);
        return CW_OK;
    case CALL_STREAM_SYNCHRONIZE:
        block_on_stream(referee, rank, stream, false);
        return CW_OK;
    case CALL_STREAM_QUERY:
        return self->done[stream] == self->queued[stream] ? CW_OK : CW_NOT_READY;
    case CALL_DEVICE_SYNCHRONIZE:
        block_on(referee, rank, naive_work_awaiting_device(referee, rank));
        return CW_OK;
    default:
        naive_work_queue(
            referee, rank, stream,
            (struct work){.completion = naive_host_intern_completion(referee, &call->completion)});
        return CW_OK;
    }
}

/* An event has the same handle on every rank. */
static void name_event(struct referee *referee, int rank, struct call *call) {
    if (call->kind == CALL_EVENT_CREATE) {
        uint8_t *count = &referee->world.ranks[rank].event_count;
        call->answer.event =
            (cw_event)rank * WORLD_EVENTS + referee_claim(referee, count, WORLD_EVENTS) + 1;
    } else if (call->kind == CALL_IPC_EXPORT_EVENT) {
        call->answer.ipc_handle.bytes[0] = (uint8_t)call->event;
    } else {
        const int number = call->ipc_handle->bytes[0] - 1;
        if ((referee->world.ranks[number / WORLD_EVENTS].destroyed_events >> number & 1) != 0) {
            referee_give_up(referee, "an event is opened after its exporter destroyed it");
        }
        call->answer.event = call->ipc_handle->bytes[0];
    }
}

static cw_status use_event(struct referee *referee, int rank, const struct call *call) {
    struct world_rank *ranks = referee->world.ranks;
    const cw_event number = call->event - 1;
    struct point *event = &ranks[number / WORLD_EVENTS].events[number % WORLD_EVENTS];
    const int stream = (int)call->stream;
    struct work wait = {.kind = WORK_NOTHING};
    wait.after[event->rank][event->stream] = event->count;
    const uint16_t bit = (uint16_t)(1U << number);
    if ((ranks[rank].destroyed_events & bit) != 0) {
        return CW_ERROR_INVALID_HANDLE;
    }
    if (call->kind != CALL_EVENT_DESTROY &&
        (ranks[number / WORLD_EVENTS].destroyed_events & bit) != 0) {
        referee_fail(referee, FINDING_MISUSE, "an event is used after its exporter destroyed it");
    }
    switch (call->kind) {
    case CALL_EVENT_DESTROY:
        ranks[rank].destroyed_events |= bit;
        return CW_OK;
    case CALL_EVENT_RECORD:
        naive_work_queue(referee, rank, stream, (struct work){.kind = WORK_NOTHING});
        *event = (struct point){(uint8_t)rank, (uint8_t)stream, ranks[rank].queued[stream]};
        return CW_OK;
    case CALL_EVENT_QUERY:
        return ranks[event->rank].done[event->stream] >= event->count ? CW_OK : CW_NOT_READY;
    case CALL_EVENT_SYNCHRONIZE:
        block_on(referee, rank, wait);
        return CW_OK;
    default:
        naive_work_queue(referee, rank, stream, wait);
        return CW_OK;
    }
}

static void use_flag(struct referee *referee, int rank, struct call *call) {
    const struct range flag =
        naive_memory_resolve(referee, rank, call->flag.address, sizeof(uint32_t));
    if (call->kind >= CALL_FLAG_WAIT) {
        const struct work work = {
            .kind = call->kind == CALL_STREAM_SET_FLAG ? WORK_SET_FLAG : WORK_WAIT_FLAG,
            .flag = flag,
            .compare = (uint8_t)call->flag.compare,
            .value = (uint16_t)call->flag.value,
        };
        naive_work_queue(referee, rank,
                         call->kind == CALL_FLAG_WAIT ? ENGINE_HANDLER : (int)call->stream, work);
        return;
    }
    uint32_t value = 0;
    if (call->kind != CALL_FLAG_STORE) {
        memcpy(&value, naive_memory_bytes(referee, flag), sizeof value);
        call->answer.value = value;
    }
    /* A load's amount is zero. */
    value += call->flag.value;
    memcpy(naive_memory_bytes(referee, flag), &value, sizeof value);
}

static cw_status send_message(struct referee *referee, int rank, const struct call *call) {
    g_assert(call->message.path == 0);
    struct fifo *lane = &referee->world.ranks[call->message.peer].lanes[rank][call->message.lane];
    if (call->message.depth != 0 && lane->length >= call->message.depth) {
        return CW_AGAIN;
    }
    struct letter letter;
    memset(&letter, 0, sizeof letter);
    letter.message.peer = rank;
    letter.message.lane = call->message.lane;
    letter.message.id = call->message.id;
    letter.message.size = call->message.size;
    memcpy(letter.data, call->message.data, call->message.size);
    naive_fifo_push(referee, lane, referee_intern(referee, &letter, sizeof letter));
    return CW_OK;
}

static void announce(struct referee *referee, int rank, const struct call *call) {
    const struct envelope *envelope = call->announce.envelope;
    naive_fifo_push(referee, &referee->world.ranks[call->announce.peer].announcements[rank],
                    referee_intern(referee, envelope, envelope_size(envelope)));
}

static void join_gather(struct referee *referee, int rank, struct call *call) {
    struct world_rank *self = &referee->world.ranks[rank];
    const uint8_t ordinal = referee_claim(referee, &self->gather_count, WORLD_GATHERS);
    self->gathers[ordinal] = referee_intern(referee, call->gather.mine, call->gather.size);
    block_on(referee, rank, (struct work){.kind = WORK_GATHER, .value = ordinal});
    call->answer.value = ordinal;
}

cw_status naive_calls_perform(struct referee *referee, int rank, struct call *call) {
    const enum call_kind kind = call->kind;
    if ((referee->world.ranks[rank].destroyed_streams & (1U << call->stream)) != 0) {
        return CW_ERROR_INVALID_HANDLE;
    }
    if (kind >= CALL_COPY && kind <= CALL_KERNEL_COPY) {
        copy(referee, rank, call);
    } else if (kind == CALL_MEMSET || kind == CALL_MEMSET_ASYNC) {
        fill(referee, rank, call);
    } else if (kind >= CALL_STREAM_CREATE && kind <= CALL_WHEN_DONE) {
        return use_stream(referee, rank, call);
    } else if (kind == CALL_EVENT_CREATE || kind == CALL_IPC_EXPORT_EVENT ||
               kind == CALL_IPC_OPEN_EVENT) {
        name_event(referee, rank, call);
    } else if (kind >= CALL_EVENT_DESTROY && kind <= CALL_STREAM_WAIT_EVENT) {
        return use_event(referee, rank, call);
    } else if (kind >= CALL_FLAG_LOAD && kind <= CALL_STREAM_SET_FLAG) {
        use_flag(referee, rank, call);
    } else if (kind == CALL_SEND_MESSAGE) {
        return send_message(referee, rank, call);
    } else if (kind == CALL_ANNOUNCE) {
        announce(referee, rank, call);
    } else if (kind == CALL_ALLGATHER) {
        join_gather(referee, rank, call);
    } else if (kind == CALL_COMPLETE || kind == CALL_COMPLETE_ON_STREAM) {
        naive_work_queue(referee, rank, kind == CALL_COMPLETE ? ENGINE_HANDLER : (int)call->stream,
                         naive_application_completion(referee, rank, &call->request));
    } else {
        return naive_memory_perform(referee, rank, call);
    }
    return CW_OK;
}
