#include "real/rank/application.h"

#include "harness/driver/dispatch.h"
#include "real/force/forcing.h"
#include "real/rank/buffers.h"
#include "real/rank/gpus.h"
#include "real/rank/ipc.h"
#include "real/rank/rounds.h"
#include "real/rank/sources.h"
#include "real/rank/streams.h"
#include "real/rank/waiting.h"

static void run_handlers(struct rank *rank, void (*dispatch)(cw_context *me)) {
    rank_enter_protocol(rank);
    dispatch(&rank->context);
    rank_leave_protocol(rank);
}

static void synchronize_stream(struct rank *rank, cw_stream handle) {
    const char *action = "synchronising an application's stream";
    struct stream *stream = NULL;
    rank_require(rank, streams_find(rank, handle, &stream), action);
    g_mutex_unlock(&rank->lock);
    const cw_status status = rank->adapter->stream_synchronize(stream->native);
    g_mutex_lock(&rank->lock);
    rank_require(rank, status, action);
}

static void carry_out(struct rank *rank, uint32_t index, struct rounds *rounds) {
    const struct operation *operation = &rank->program->operations[index];
    cw_stream *stream = &rank->app_streams[operation->span.stream];
    switch (operation->kind) {
    case OP_CHOOSE_DEVICE:
        gpus_create_context(rank);
        run_handlers(rank, dispatch_device);
        break;
    case OP_ALLOCATE:
        buffers_allocate(rank, operation->span.buffer);
        break;
    case OP_FREE:
        buffers_free(rank, operation->span.buffer);
        break;
    case OP_STREAM_CREATE:
        rank_require(rank, streams_create(rank, CW_STREAM_NON_BLOCKING, stream),
                     "creating an application's stream");
        break;
    case OP_STREAM_SYNCHRONIZE:
        synchronize_stream(rank, *stream);
        break;
    case OP_PRODUCE:
        buffers_produce(rank, index, *stream);
        break;
    case OP_OVERWRITE:
        buffers_overwrite(rank, &operation->span);
        break;
    case OP_SEND:
        rank_enter_protocol(rank);
        dispatch_send(&rank->context, index);
        rank_leave_protocol(rank);
        break;
    case OP_RECEIVE:
        sources_add_receive(rank, index);
        break;
    case OP_WAIT:
        for (uint32_t i = 0; i < operation->wait.count; i++) {
            waiting_for_request(rank, rank->program->awaited[operation->wait.first + i]);
        }
        break;
    case OP_TEST:
        waiting_test(rank);
        break;
    case OP_BARRIER:
        waiting_for_shares(rank, CHANNEL_APPLICATION, 0, NULL);
        break;
    case OP_ROUND_BEGIN:
        rounds_begin(rank, rounds);
        break;
    case OP_ROUND_END:
        rounds_end(rank, rounds, operation);
        break;
    }
}

static void before_operation(struct rank *rank, uint32_t index) {
    const bool has_thread = rank->context.run->protocol->progress_thread;
    rank->context.reason[0] = '\0';
    rank_note_progress(rank);
    if (has_thread) {
        g_mutex_unlock(&rank->lock);
        g_thread_yield();
        g_mutex_lock(&rank->lock);
    }
    if (rank->delays) {
        backoff_random_delay(rank->random);
    }
    /* A rank that a schedule holds at a barrier has arrived there. */
    if (rank->program->operations[index].kind == OP_BARRIER) {
        collectives_begin(rank, CHANNEL_APPLICATION, NULL, 0);
    }
    if (rank->forcing != NULL) {
        forcing_before_operation(rank, index);
    }
}

static void check_leaks(struct rank *rank) {
    for (uint32_t i = 0; i < rank->program->operation_count; i++) {
        const struct operation *operation = &rank->program->operations[i];
        const bool is_send = operation->kind == OP_SEND;
        if ((is_send || operation->kind == OP_RECEIVE) && !operation->message.awaited) {
            struct rank_report report =
                rank_finding(rank, FINDING_LEAK, "the application never waited for one of its %s",
                             is_send ? "sends" : "receives");
            report.peer = operation->message.peer;
            report_last(&report);
        }
    }
    ipc_check_leaks(rank);
    rank->network->check_leaks(rank->network);
}

void application_run(struct rank *rank) {
    const struct run *run = rank->context.run;
    if (!run->program->late_context) {
        gpus_create_context(rank);
    }
    forcing_start(rank);
    run_handlers(rank, dispatch_init);
    if (run->protocol->progress_thread) {
        waiting_start_progress_thread(rank);
    }
    struct rounds rounds = {0};
    for (uint32_t index = 0; index < rank->program->operation_count; index++) {
        atomic_store_explicit(&rank->whereabouts.operation, index, memory_order_relaxed);
        before_operation(rank, index);
        carry_out(rank, index, &rounds);
    }
    rank->whereabouts.operation = rank->program->operation_count;
    forcing_before_operation(rank, rank->program->operation_count);
    waiting_for_quiet(rank);
    rank->finalizing = true;
    run_handlers(rank, dispatch_finalize);
    check_leaks(rank);
}
