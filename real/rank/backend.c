#include "real/rank/backend.h"

#include "harness/driver/route.h"
#include "real/force/forcing.h"
#include "real/rank/accesses.h"
#include "real/rank/buffers.h"
#include "real/rank/cells.h"
#include "real/rank/collectives.h"
#include "real/rank/gpus.h"
#include "real/rank/ipc.h"
#include "real/rank/memory.h"
#include "real/rank/streams.h"

#include <string.h>

static bool needs_context(const struct rank *rank, const struct call *call) {
    const struct area *area = NULL;
    switch (call->kind) {
    case CALL_ALLOC:
        return call->memory.kind != CW_HOST;
    case CALL_FREE:
        area = address_map_find(rank, call->memory.address);
        return area != NULL && area->memory != CW_HOST;
    case CALL_DEVICE_COUNT:
    case CALL_DEVICE_BUS_ID:
    case CALL_DEVICE_BY_BUS_ID:
    case CALL_CAN_ACCESS_PEER:
    case CALL_ALLGATHER:
    case CALL_SHARED_CREATE:
    case CALL_SHARED_ATTACH:
    case CALL_POINTER_QUERY:
    case CALL_CPU_COPY:
    case CALL_INSPECT:
    case CALL_FLAG_LOAD:
    case CALL_FLAG_STORE:
    case CALL_FLAG_ADD:
    case CALL_FLAG_WAIT:
    case CALL_NIC_REGISTER:
    case CALL_NIC_DEREGISTER:
    case CALL_NIC_PUT:
    case CALL_NIC_GET:
    case CALL_NIC_FLUSH:
    case CALL_SEND_MESSAGE:
    case CALL_ANNOUNCE:
    case CALL_COMPLETE:
        return false;
    default:
        return true;
    }
}

static cw_status perform_nic(struct rank *rank, struct call *call) {
    return rank->network->perform(rank->network, call);
}

static cw_status perform_completion(struct rank *rank, struct call *call) {
    buffers_complete(rank, &call->request);
    return CW_OK;
}

/* Follows the groups in which enum call_kind is listed. */
static call_performer performer_of(enum call_kind kind) {
    if (kind <= CALL_PEER_DISABLE) {
        return gpus_perform;
    }
    if (kind == CALL_ALLGATHER) {
        return collectives_perform;
    }
    if (kind <= CALL_SYNC_MEMOPS) {
        return memory_perform;
    }
    if (kind <= CALL_INSPECT) {
        return accesses_perform_payload;
    }
    if (kind <= CALL_STREAM_WAIT_EVENT || kind == CALL_COMPLETE_ON_STREAM) {
        return streams_perform;
    }
    if (kind <= CALL_IPC_OPEN_EVENT) {
        return ipc_perform;
    }
    if (kind <= CALL_STREAM_SET_FLAG) {
        return accesses_perform_flag;
    }
    if (kind <= CALL_NIC_FLUSH) {
        return perform_nic;
    }
    if (kind <= CALL_ANNOUNCE) {
        return mail_perform;
    }
    return perform_completion;
}

G_GNUC_NO_INLINE static cw_status perform_without_context(struct rank *rank, struct call *call) {
    if (needs_context(rank, call)) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_CONTEXT,
                              "the application has not chosen a device yet");
    }
    return rank->performers[call->kind](rank, call);
}

static cw_status perform(cw_context *me, struct call *call) {
    struct rank *rank = rank_of(me);
    struct whereabouts *whereabouts = &rank->whereabouts;
    if (rank->forcing != NULL) {
        forcing_before_call(rank);
    }
    atomic_store_explicit(&whereabouts->file, me->site.file, memory_order_relaxed);
    atomic_store_explicit(&whereabouts->line, me->site.line, memory_order_relaxed);
    atomic_store_explicit(&whereabouts->path, me->path, memory_order_relaxed);
    atomic_store_explicit(&whereabouts->call, (int)call->kind, memory_order_relaxed);
    const cw_status status = rank->has_context ? rank->performers[call->kind](rank, call)
                                               : perform_without_context(rank, call);
    atomic_store_explicit(&whereabouts->call, -1, memory_order_relaxed);
    return status;
}

static void *fetch_cell(cw_context *me, const struct cell_name *name, size_t size, bool read_only) {
    (void)read_only;
    void *cell = cell_store_fetch(rank_of(me)->cells, name, size);
    if (cell == NULL) {
        context_fail(me, FINDING_MISUSE, "the cell type %s has two sizes", name->type);
    }
    return cell;
}

static cw_ptr app_buffer(cw_context *me, cw_app_buffer buffer) {
    return buffers_address(rank_of(me), buffer);
}

static cw_stream app_stream(cw_context *me, cw_app_stream stream) {
    return rank_of(me)->app_streams[stream];
}

static void poll_begin(cw_context *me) {
    rank_of(me)->poll_backoff = (struct backoff){0};
    forcing_poll_begin(rank_of(me));
}

static void poll_again(cw_context *me) {
    struct rank *rank = rank_of(me);
    atomic_store_explicit(&rank->whereabouts.polling, true, memory_order_relaxed);
    forcing_poll_again(rank);
    backoff_pause(&rank->poll_backoff);
    mail_collect(rank);
}

static void mark(cw_context *me, const char *name) {
    GHashTable *marks = rank_of(me)->marks;
    const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(marks, name));
    if (count == 0) {
        report_text(REPORT_MARK, "%s", name);
    }
    g_hash_table_insert(marks, (void *)name, GSIZE_TO_POINTER(count + 1));
}

static void log_line(cw_context *me, const char *line) {
    (void)me;
    report_text(REPORT_LOG, "%s", line);
}

static void fail(cw_context *me, enum finding_kind kind, int code, const char *message) {
    struct rank_report report = rank_finding(rank_of(me), kind, "%s", message);
    report.code = code;
    report_last(&report);
}

void backend_open(struct rank *rank, const struct run *run, int number) {
    rank->backend = (struct backend){.perform = perform,
                                     .cell = fetch_cell,
                                     .app_buffer = app_buffer,
                                     .app_stream = app_stream,
                                     .poll_begin = poll_begin,
                                     .poll_again = poll_again,
                                     .mark = mark,
                                     .log = rank->options->on_log != NULL ? log_line : NULL,
                                     .fail = fail};
    for (int kind = 0; kind < CALL_KIND_COUNT; kind++) {
        rank->performers[kind] = performer_of((enum call_kind)kind);
    }
    context_init(&rank->context, &rank->backend, run, number);
    const uint32_t operation_count = run->program->ranks[number].operation_count;
    rank->context.routes = g_new(struct route, operation_count);
    /* Written now, so that no timed round meets a page fault. */
    explicit_bzero(rank->context.routes, operation_count * sizeof(struct route));
    rank->cells = cell_store_new();
    rank->marks = g_hash_table_new(g_str_hash, g_str_equal);
}

void backend_report_marks(const struct rank *rank) {
    GHashTableIter marks;
    void *name = NULL;
    void *count = NULL;
    g_hash_table_iter_init(&marks, rank->marks);
    while (g_hash_table_iter_next(&marks, &name, &count)) {
        struct rank_report report = report_new(REPORT_MARK, "%s", (const char *)name);
        report.count = GPOINTER_TO_SIZE(count);
        report_send(&report);
    }
}
