/* The workload's operations, and the bytes that it writes and expects. */
#include "tests/trust/reference/referee.h"

#include <string.h>

static const struct rank_program *program_of(const struct referee *referee, int rank) {
    return &referee->run->program->ranks[rank];
}

/* Null at the end. */
static const struct operation *next_operation(const struct referee *referee, int rank) {
    const struct rank_program *program = program_of(referee, rank);
    const uint32_t next = referee->world.ranks[rank].next_operation;
    return next < program->operation_count ? &program->operations[next] : NULL;
}

static bool is_busy(const struct referee *referee, int rank) {
    return referee->world.ranks[rank].work[ENGINE_APPLICATION].length > 0;
}

static bool waits(const struct operation *operation) {
    return operation == NULL || operation->kind == OP_WAIT || operation->kind == OP_TEST ||
           operation->kind == OP_BARRIER;
}

bool naive_application_has_ended(const struct referee *referee, int rank) {
    return next_operation(referee, rank) == NULL && !is_busy(referee, rank);
}

bool naive_application_lets_handlers_run(const struct referee *referee, int rank) {
    return referee->world.ranks[rank].has_device &&
           (referee->run->protocol->progress_thread ||
            (!is_busy(referee, rank) && waits(next_operation(referee, rank))));
}

static bool has_reached_barrier(const struct referee *referee, int rank, uint32_t ordinal) {
    const struct rank_program *program = program_of(referee, rank);
    const uint32_t reached =
        referee->world.ranks[rank].next_operation + (is_busy(referee, rank) ? 0U : 1U);
    for (uint32_t i = 0; i < MIN(reached, program->operation_count); i++) {
        const struct operation *operation = &program->operations[i];
        if (operation->kind == OP_BARRIER && operation->barrier.ordinal == ordinal) {
            return true;
        }
    }
    return false;
}

static bool wait_is_over(const struct referee *referee, int rank,
                         const struct operation *operation) {
    for (uint32_t i = 0; operation->kind == OP_WAIT && i < operation->wait.count; i++) {
        const uint32_t request = program_of(referee, rank)->awaited[operation->wait.first + i];
        if ((referee->world.ranks[rank].completed & (1U << request)) == 0) {
            return false;
        }
    }
    for (int other = 0; operation->kind == OP_BARRIER && other < referee->run->rank_count;
         other++) {
        if (!has_reached_barrier(referee, other, operation->barrier.ordinal)) {
            return false;
        }
    }
    return true;
}

bool naive_application_can_step(const struct referee *referee, int rank) {
    const struct world_rank *self = &referee->world.ranks[rank];
    const struct operation *operation = next_operation(referee, rank);
    if (!self->initialized || operation == NULL || is_busy(referee, rank)) {
        return false;
    }
    const bool needs_handler = operation->kind == OP_SEND || operation->kind == OP_CHOOSE_DEVICE;
    if (self->handler.kind != HANDLER_NONE &&
        (needs_handler || !referee->run->protocol->progress_thread)) {
        return false;
    }
    return wait_is_over(referee, rank, operation);
}

struct range naive_application_buffer(const struct referee *referee, int rank,
                                      cw_app_buffer buffer) {
    return (struct range){.owner = (uint8_t)rank,
                          .object = referee->world.ranks[rank].buffer_objects[buffer],
                          .size = (uint8_t)program_of(referee, rank)->buffers[buffer].size};
}

/* No two buffers of a run hold the same byte, and no buffer holds one twice. */
static void write_pattern(int rank, const cw_span *span, uint8_t *bytes) {
    g_assert(span->offset == 0 && span->size <= WORLD_ACCESS_BYTES && span->buffer < WORLD_OBJECTS);
    const uint32_t first = ((uint32_t)rank * WORLD_OBJECTS + span->buffer) * WORLD_ACCESS_BYTES + 1;
    for (uint32_t i = 0; i < span->size; i++) {
        bytes[i] = (uint8_t)(first + i);
    }
}

struct work naive_application_completion(const struct referee *referee, int rank,
                                         const struct finished_request *request) {
    const struct operation *operation = &program_of(referee, rank)->operations[request->operation];
    const struct range buffer = naive_application_buffer(referee, rank, operation->span.buffer);
    struct work work = {.kind = WORK_COMPLETE, .to = buffer, .value = (uint16_t)request->operation};
    g_assert(operation->kind == OP_RECEIVE || operation->message.overwrite);
    if (operation->kind == OP_RECEIVE) {
        const struct rank_program *source = program_of(referee, request->source);
        work.from = buffer;
        write_pattern(request->source, &source->operations[request->expected_send].span,
                      work.bytes);
    }
    return work;
}

static void allocate(struct referee *referee, int rank, cw_app_buffer buffer) {
    const struct app_buffer *wanted = &program_of(referee, rank)->buffers[buffer];
    const struct range range = naive_memory_allocate(referee, rank, wanted->memory, wanted->size);
    naive_memory_object(referee, range)->guarded = true;
    referee->world.ranks[rank].buffer_objects[buffer] = range.object;
}

static void post_receive(struct referee *referee, int rank, const struct operation *operation) {
    struct world_rank *self = &referee->world.ranks[rank];
    const int peer = program_of(referee, rank)->has_wildcard_source ? 0 : operation->message.peer;
    naive_fifo_push(referee, &self->receives[peer], self->next_operation);
}

static void begin_operation(struct referee *referee, int rank, const struct operation *operation) {
    if (waits(operation)) {
        return;
    }
    if (operation->kind == OP_ALLOCATE) {
        allocate(referee, rank, operation->span.buffer);
        return;
    }
    const struct range buffer = naive_application_buffer(referee, rank, operation->span.buffer);
    struct work work = {.kind = operation->kind == OP_FREE ? WORK_FREE : WORK_PRODUCE,
                        .to = buffer};
    switch (operation->kind) {
    case OP_PRODUCE:
        write_pattern(rank, &operation->span, work.bytes);
        naive_work_queue(referee, rank,
                         operation->produce.async ? ENGINE_STREAM : ENGINE_APPLICATION, work);
        break;
    case OP_RECEIVE:
        /* Nobody else knows of the buffer yet, so this write cannot race. */
        memset(naive_memory_bytes(referee, buffer), BYTE_SPOILT, buffer.size);
        post_receive(referee, rank, operation);
        break;
    case OP_FREE:
        naive_memory_queue_free(referee, rank, ENGINE_APPLICATION, &work);
        break;
    default:
        g_error("the reference has no operation of kind %d", operation->kind);
    }
}

/* Goes on until there is work to do, a handler to run, or a chance for others to run. */
void naive_application_step(struct referee *referee, int rank) {
    g_assert(program_of(referee, rank)->operation_count <= 32);
    do {
        const struct operation *operation = next_operation(referee, rank);
        if (operation->kind == OP_CHOOSE_DEVICE || operation->kind == OP_SEND) {
            naive_host_start(referee, rank,
                             operation->kind == OP_SEND ? HANDLER_SEND : HANDLER_DEVICE, 0);
        } else {
            begin_operation(referee, rank, operation);
            referee->world.ranks[rank].next_operation++;
        }
    } while (!naive_application_lets_handlers_run(referee, rank) &&
             naive_application_can_step(referee, rank));
}
