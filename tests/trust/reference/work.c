/* Queueing work, running it, and finding races among what is ready. */
#include "tests/trust/reference/referee.h"

#include <string.h>

void naive_work_queue(struct referee *referee, int rank, int engine, struct work work) {
    struct world_rank *self = &referee->world.ranks[rank];
    if (engine < ENGINE_NIC) {
        for (int other = 0; other < WORLD_STREAMS; other++) {
            const bool follows = engine == 0 ? (self->blocking_streams & (1U << other)) != 0
                                             : other == 0 && (self->blocking_streams >> engine & 1);
            if (follows) {
                work.after[rank][other] = self->queued[other];
            }
        }
        referee_claim(referee, &self->queued[engine], UINT8_MAX);
    }
    naive_fifo_push(referee, &self->work[engine], referee_intern(referee, &work, sizeof work));
}

struct work naive_work_awaiting_stream(const struct referee *referee, int rank, int stream) {
    struct work work = {.kind = WORK_NOTHING};
    work.after[rank][stream] = referee->world.ranks[rank].queued[stream];
    return work;
}

struct work naive_work_awaiting_device(const struct referee *referee, int rank) {
    struct work work = {.kind = WORK_NOTHING};
    memcpy(work.after[rank], referee->world.ranks[rank].queued, WORLD_STREAMS);
    return work;
}

struct work naive_work_filling(struct range to, uint8_t value) {
    struct work work = {.kind = WORK_WRITE, .to = to};
    memset(work.bytes, value, to.size);
    return work;
}

static bool flag_satisfies(struct referee *referee, const struct work *work) {
    uint32_t value = 0;
    memcpy(&value, naive_memory_object(referee, work->flag)->bytes + work->flag.offset,
           sizeof value);
    return work->compare == CW_EQUAL ? value == work->value : (int32_t)(value - work->value) >= 0;
}

static bool is_held_back(struct referee *referee, const struct work *work) {
    for (int rank = 0; rank < referee->run->rank_count; rank++) {
        const struct world_rank *other = &referee->world.ranks[rank];
        for (int stream = 0; stream < WORLD_STREAMS; stream++) {
            if (other->done[stream] < work->after[rank][stream]) {
                return true;
            }
        }
        if (work->kind == WORK_GATHER && other->gather_count <= work->value) {
            return true;
        }
    }
    return work->kind == WORK_WAIT_FLAG && !flag_satisfies(referee, work);
}

const struct work *naive_work_ready(struct referee *referee, int rank, int engine) {
    const struct fifo *queue = &referee->world.ranks[rank].work[engine];
    if (queue->length == 0) {
        return NULL;
    }
    const struct work *work = referee_text(referee, queue->items[0], NULL);
    return work->optional || !is_held_back(referee, work) ? work : NULL;
}

static uint8_t *protocol_target(struct referee *referee, struct range to) {
    uint8_t *bytes = naive_memory_bytes(referee, to);
    if (naive_memory_object(referee, to)->sealed) {
        referee_fail(referee, FINDING_WRONG_DATA, "a buffer is written that no receive covers");
    }
    return bytes;
}

static void complete(struct referee *referee, int rank, const struct work *work) {
    uint8_t *bytes = naive_memory_bytes(referee, work->to);
    if (memcmp(bytes, work->bytes, work->from.size) != 0) {
        referee_fail(referee, FINDING_WRONG_DATA, "a receive completed with the wrong bytes");
    }
    memset(bytes, BYTE_SPOILT, work->to.size);
    naive_memory_object(referee, work->to)->sealed = true;
    referee->world.ranks[rank].completed |= 1U << work->value;
}

static void take_effect(struct referee *referee, int rank, const struct work *work) {
    struct world_rank *self = &referee->world.ranks[rank];
    const uint32_t value = work->value;
    switch ((enum work_kind)work->kind) {
    case WORK_COPY:
        memmove(protocol_target(referee, work->to), naive_memory_bytes(referee, work->from),
                work->to.size);
        break;
    case WORK_WRITE:
        memcpy(protocol_target(referee, work->to), work->bytes, work->to.size);
        break;
    case WORK_PRODUCE:
        memcpy(naive_memory_bytes(referee, work->to), work->bytes, work->to.size);
        naive_memory_object(referee, work->to)->sealed = true;
        break;
    case WORK_STAGE: {
        struct work write = {.kind = WORK_WRITE, .to = work->to};
        memcpy(write.bytes, naive_memory_bytes(referee, work->from), work->from.size);
        naive_work_queue(referee, rank, ENGINE_STREAM, write);
        if (work->to.mapper == 0) {
            naive_memory_object(referee, work->to)->last_memop = self->queued[ENGINE_STREAM];
        }
        break;
    }
    case WORK_COMPLETE:
        complete(referee, rank, work);
        break;
    case WORK_FREE:
        memset(naive_memory_bytes(referee, work->to), 0, work->to.size);
        naive_memory_object(referee, work->to)->freed = true;
        self->released = true;
        break;
    case WORK_SET_FLAG:
        memcpy(naive_memory_bytes(referee, work->flag), &value, sizeof value);
        break;
    case WORK_NOTHING:
    case WORK_WAIT_FLAG:
    case WORK_GATHER:
        break;
    }
}

void naive_work_run(struct referee *referee, int rank, int engine) {
    struct world_rank *self = &referee->world.ranks[rank];
    const struct work *work = referee_text(referee, naive_fifo_pop(&self->work[engine]), NULL);
    take_effect(referee, rank, work);
    if (engine < ENGINE_NIC) {
        self->done[engine]++;
    }
    if (work->completion != 0) {
        naive_fifo_push(referee, &self->completions[engine], work->completion);
    }
}

void naive_work_insist(struct referee *referee, int rank, int engine) {
    token *first = &referee->world.ranks[rank].work[engine].items[0];
    struct work work = *(const struct work *)referee_text(referee, *first, NULL);
    work.optional = false;
    *first = referee_intern(referee, &work, sizeof work);
}

static bool overlap(struct range one, struct range other) {
    return one.size > 0 && other.size > 0 && one.owner == other.owner &&
           one.object == other.object && one.offset < other.offset + other.size &&
           other.offset < one.offset + one.size;
}

static bool disturbs(const struct work *writer, const struct work *other) {
    return writer->kind != WORK_STAGE &&
           (overlap(writer->to, other->from) ||
            (other->kind != WORK_STAGE && overlap(writer->to, other->to)));
}

void naive_work_check_races(struct referee *referee) {
    const struct work *ready[WORLD_RANKS * ENGINE_COUNT];
    size_t count = 0;
    for (int rank = 0; rank < referee->run->rank_count; rank++) {
        for (int engine = 0; engine < ENGINE_COUNT; engine++) {
            const struct work *work = naive_work_ready(referee, rank, engine);
            for (size_t i = 0; work != NULL && i < count; i++) {
                if (disturbs(work, ready[i]) || disturbs(ready[i], work)) {
                    referee_fail(referee, FINDING_RACE, "two conflicting accesses are both ready");
                }
            }
            if (work != NULL) {
                ready[count++] = work;
            }
        }
    }
}
