/* Carries out a rank's program. It keeps the rank's handlers out from one wait to the next, unless
 * the protocol has a progress thread; then each operation is a step. */
#include "harness/driver/dispatch.h"
#include "model/machine/actors.h"
#include "model/machine/calls/calls.h"
#include "model/machine/oracle.h"

#include <inttypes.h>

struct app_position {
    uint32_t operation;
    uint32_t is_waiting; /* it has let handlers in, at a wait, a test or a barrier */
};

static const struct rank_program *program_of(const struct host *host) {
    return &host->context.run->program->ranks[host_rank(host)];
}

static bool is_waiting_kind(enum operation_kind kind) {
    return kind == OP_WAIT || kind == OP_TEST || kind == OP_BARRIER;
}

static bool runs_handlers(enum operation_kind kind) {
    return kind == OP_SEND || kind == OP_CHOOSE_DEVICE;
}

static uint32_t awaited_count(const struct host *host, const struct operation *wait) {
    if (wait->kind == OP_BARRIER) {
        return (uint32_t)host->context.run->rank_count;
    }
    return wait->kind == OP_WAIT ? wait->wait.count : 0;
}

static slot_id awaited_slot(struct host *host, const struct operation *wait, uint32_t index) {
    if (wait->kind == OP_BARRIER) {
        return world_slot(host->world, KEY_BARRIER, (int)index, wait->barrier.ordinal, 0);
    }
    return world_slot(host->world, KEY_REQUEST, host_rank(host),
                      program_of(host)->awaited[wait->wait.first + index], 0);
}

static void tell_wait(struct host *host, const struct operation *wait, uint32_t index) {
    struct world *world = host->world;
    if (wait->kind == OP_BARRIER) {
        world->origin.peer = (int)index;
        world_remark(world, STORY_WAIT, "waits in the application's barrier for rank %" PRIu32,
                     index);
        return;
    }
    const uint32_t request = program_of(host)->awaited[wait->wait.first + index];
    world->origin.peer = program_of(host)->operations[request].message.peer;
    world_remark(world, STORY_WAIT, "waits for its %s",
                 phrase_of_request(host->context.run, host_rank(host), request).text);
}

static void finish_waiting(struct host *host, const struct operation *wait) {
    struct world *world = host->world;
    const uint32_t count = awaited_count(host, wait);
    for (uint32_t i = 0; i < count; i++) {
        const slot_id slot = awaited_slot(host, wait, i);
        if (world_peek(world, slot) != 0) {
            const slot_id holder =
                wait->kind == OP_BARRIER
                    ? slot
                    : oracle_request_holder(world, program_of(host)->awaited[wait->wait.first + i]);
            world_order(world, ORDER_ACQUIRE, KNOWER_HOST, holder, 0);
            continue;
        }
        if (world_is_narrated(world)) {
            tell_wait(host, wait, i);
        }
        world->waits.count = 0;
        world->waits_for_all = true;
        for (uint32_t unfinished = i; unfinished < count; unfinished++) {
            LIST_ADD(world->waits, awaited_slot(host, wait, unfinished));
        }
        world_stop(world);
    }
}

static void allocate(struct host *host, cw_app_buffer buffer) {
    struct world *world = host->world;
    const struct app_buffer *wanted = &program_of(host)->buffers[buffer];
    const struct object object = {.size = wanted->size + 2 * APP_GUARD_BYTES,
                                  .memory = wanted->memory,
                                  .role = OBJECT_BUFFER,
                                  .buffer = buffer};
    struct mapping mapping;
    const cw_status status = allocation_make(host, object, &mapping);
    if (status != CW_OK) {
        world->failure.code = (int)status;
        world_fail(world, FINDING_EXHAUSTED, "the application cannot allocate its buffer: %s",
                   host->context.reason);
    }
    const struct app_allocation allocation = {mapping.base, mapping.object};
    world_poke(world, world_slot(world, KEY_BUFFER, host_rank(host), buffer, 0),
               blobs_pack(&world->study->blobs, &allocation, sizeof allocation));
}

static struct stream stream_of_span(struct host *host, const cw_span *span) {
    struct stream stream;
    if (stream_find(host, stream_of_application(host, span->stream), &stream) != CW_OK) {
        world_fail(host->world, FINDING_MISUSE, "the protocol destroyed the application's stream");
    }
    return stream;
}

static void produce(struct host *host, const struct operation *operation, uint32_t index) {
    struct world *world = host->world;
    const cw_span *span = &operation->span;
    if (span->size == 0) {
        return;
    }
    const struct view view = oracle_view(world, span);
    if (operation->produce.async) {
        const struct stream stream = stream_of_span(host, span);
        stream_submit(
            host, &stream,
            (struct work){.kind = WORK_PRODUCE, .value = index, .size = span->size, .to = view});
    } else {
        const struct accessor accessor = accessor_of_host(host);
        WORLD_SAY(world, STORY_STEP, "produces %s",
                  phrase_of_view(world->study, &view, span->size).text);
        oracle_produce(&accessor, index);
    }
}

static void post_receive(struct host *host, const struct operation *receive, uint32_t index) {
    struct world *world = host->world;
    const struct accessor accessor = accessor_of_host(host);
    WORLD_SAY(world, STORY_STEP, "posts %s",
              phrase_of_request(host->context.run, host_rank(host), index).text);
    oracle_post(&accessor, index);
    /* Only this rank's handlers can see the queue. */
    const bool committed = world->committed;
    world_push(world, KNOWER_HOST, actor_posted_queue(world, receive->message.peer), index + 1);
    world->committed = committed || host->context.run->protocol->progress_thread;
}

static void run_own_operation(struct host *host, const struct operation *operation,
                              uint32_t index) {
    struct world *world = host->world;
    const cw_span *span = &operation->span;
    if (operation->kind == OP_ALLOCATE) {
        allocate(host, span->buffer);
    } else if (operation->kind == OP_FREE) {
        allocation_free(
            host, space_find(host, oracle_allocation(world, host_rank(host), span->buffer).base));
    } else if (operation->kind == OP_STREAM_CREATE) {
        const cw_stream handle = stream_create(host, CW_STREAM_NON_BLOCKING);
        world_poke(world, world_slot(world, KEY_APP_STREAM, host_rank(host), span->stream, 0),
                   blobs_pack(&world->study->blobs, &handle, sizeof handle));
    } else if (operation->kind == OP_STREAM_SYNCHRONIZE) {
        const struct stream stream = stream_of_span(host, span);
        stream_drain(host, &stream);
    } else if (operation->kind == OP_PRODUCE) {
        produce(host, operation, index);
    } else if (operation->kind == OP_OVERWRITE) {
        const struct accessor accessor = accessor_of_host(host);
        WORLD_SAY(world, STORY_STEP, "overwrites buffer %" PRIu32 ", whose sends have completed",
                  span->buffer);
        oracle_overwrite(&accessor, index);
    } else if (operation->kind == OP_RECEIVE) {
        post_receive(host, operation, index);
    } else if (operation->kind == OP_ROUND_BEGIN) {
        world_note_fact(world, (struct fact){.kind = FACT_ROUND_BEGIN});
    } else {
        world_note_fact(world, (struct fact){.kind = FACT_ROUND_END,
                                             .bytes = operation->round.bytes,
                                             .legs = operation->round.legs});
    }
}

static void run_operation_at(struct host *host, uint32_t index) {
    struct world *world = host->world;
    const struct operation *operation = &program_of(host)->operations[index];
    const bool is_message = operation->kind == OP_SEND || operation->kind == OP_RECEIVE;
    world->origin.peer = is_message ? operation->message.peer : -1;
    if (operation->kind == OP_CHOOSE_DEVICE && host->context.run->program->late_context) {
        world_write(world, world_slot(world, KEY_CONTEXT, host_rank(host), 0, 0), 1);
    }
    if (operation->kind == OP_SEND && !host->pause.is_paused) {
        WORLD_SAY(world, STORY_STEP, "posts %s",
                  phrase_of_request(host->context.run, host_rank(host), index).text);
    }
    host_begin_event(host, 0, runs_handlers(operation->kind));
    if (operation->kind == OP_SEND) {
        dispatch_send(&host->context, index);
    } else if (operation->kind == OP_CHOOSE_DEVICE) {
        dispatch_device(&host->context);
    } else {
        run_own_operation(host, operation, index);
    }
    host_end_event(host);
}

static void store_position(struct host *host, struct app_position position) {
    struct world *world = host->world;
    world->progress.operation = position.operation;
    world_poke(world, world_slot(world, KEY_POSITION, host_rank(host), 0, 0),
               position.operation * 2 + position.is_waiting);
}

static void begin_waiting(struct host *host, const struct operation *wait, uint32_t index) {
    if (wait->kind == OP_BARRIER) {
        const slot_id arrival = awaited_slot(host, wait, (uint32_t)host_rank(host));
        world_write(host->world, arrival, 1);
        world_order(host->world, ORDER_PUBLISH, KNOWER_HOST, arrival, 0);
    }
    store_position(host, (struct app_position){index, true});
}

/* Returns whether the program has ended. */
static bool run_until_waiting(struct host *host, uint32_t next) {
    const struct rank_program *program = program_of(host);
    while (next < program->operation_count) {
        if (is_waiting_kind(program->operations[next].kind)) {
            begin_waiting(host, &program->operations[next], next);
            return false;
        }
        store_position(host, (struct app_position){next, false});
        run_operation_at(host, next++);
        if (host->context.run->protocol->progress_thread) {
            break;
        }
    }
    store_position(host, (struct app_position){next, false});
    return next == program->operation_count;
}

void actor_run_application(struct host *host) {
    struct world *world = host->world;
    const bool is_opening = world->source.key.kind == KEY_OPENING;
    if (world_peek(world, world->source.slot) != 0) {
        world_stop(world);
    }
    host_begin_step(host);
    actor_await(world, is_opening ? KEY_INIT : KEY_OPENING);

    const struct rank_program *program = program_of(host);
    const uint32_t clock =
        world_peek(world, world_slot(world, KEY_POSITION, host_rank(host), 0, 0));
    struct app_position position = {clock / 2, clock % 2};
    if (position.is_waiting) {
        finish_waiting(host, &program->operations[position.operation++]);
    }
    const bool needs_lock = !host->context.run->protocol->progress_thread ||
                            (position.operation < program->operation_count &&
                             runs_handlers(program->operations[position.operation].kind));
    if (!is_opening && needs_lock) {
        host_require_lock(host);
    }
    if (run_until_waiting(host, position.operation) || is_opening) {
        world_write(world, world->source.slot, 1);
    }
    host_end_step(host);
}
