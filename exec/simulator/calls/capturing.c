#include "exec/simulator/calls/capturing.h"

#include "exec/simulator/calls/arguments.h"
#include "exec/simulator/calls/handlers.h"
#include "exec/simulator/findings.h"
#include "exec/simulator/graphs/allocations.h"
#include "exec/simulator/graphs/captures.h"
#include "exec/simulator/graphs/launches.h"
#include "harness/rules/captures.h"
#include "harness/rules/contexts.h"

enum treatment {
    UNKNOWN, /* it is passed on, unless it names a capturing stream */
    PASSED,
    UNSAFE,
    MADE_NODE,
    REFUSED, /* on a capturing stream */
    AWAITS_STREAM,
    AWAITS_EVENT,
    AWAITS_CONTEXT,
};

static const struct {
    enum treatment treatment;
    enum node_type type;
} requests[WIRE_CALL_COUNT] = {
    [WIRE_STREAM_FACTS] = {.treatment = PASSED},
    [WIRE_STREAM_DESTROY] = {.treatment = PASSED},
    [WIRE_CAPTURE_BEGIN] = {.treatment = PASSED},
    [WIRE_CAPTURE_END] = {.treatment = PASSED},
    [WIRE_CAPTURE_FACTS] = {.treatment = PASSED},
    [WIRE_CAPTURE_DEPEND] = {.treatment = PASSED},
    [WIRE_NODES_LIST] = {.treatment = PASSED},
    [WIRE_ALLOC] = {.treatment = UNSAFE},
    [WIRE_FREE] = {.treatment = UNSAFE},
    [WIRE_HOST_ALLOC] = {.treatment = UNSAFE},
    [WIRE_HOST_FREE] = {.treatment = UNSAFE},
    [WIRE_HOST_REGISTER] = {.treatment = UNSAFE},
    [WIRE_HOST_UNREGISTER] = {.treatment = UNSAFE},
    [WIRE_POOL_UPDATE] = {.treatment = UNSAFE},
    [WIRE_POOL_CREATE] = {.treatment = UNSAFE},
    [WIRE_POOL_DESTROY] = {.treatment = UNSAFE},
    [WIRE_POOL_GRANT] = {.treatment = UNSAFE},
    [WIRE_POOL_EXPORT] = {.treatment = UNSAFE},
    [WIRE_POOL_IMPORT] = {.treatment = UNSAFE},
    [WIRE_POOL_EXPORT_POINTER] = {.treatment = UNSAFE},
    [WIRE_POOL_IMPORT_POINTER] = {.treatment = UNSAFE},
    [WIRE_SET_SYNC_MEMOPS] = {.treatment = UNSAFE},
    [WIRE_INSTANCE_CREATE] = {.treatment = UNSAFE},
    [WIRE_UNSAFE_CALL] = {.treatment = UNSAFE},
    [WIRE_LAUNCH] = {MADE_NODE, NODE_KERNEL},
    [WIRE_COPY] = {MADE_NODE, NODE_COPY},
    [WIRE_FILL] = {MADE_NODE, NODE_FILL},
    [WIRE_CALLBACK] = {MADE_NODE, NODE_HOST},
    [WIRE_STREAM_WAIT_EVENT] = {MADE_NODE, NODE_WAIT},
    [WIRE_EVENT_RECORD] = {MADE_NODE, NODE_RECORD},
    [WIRE_POOL_ALLOC] = {MADE_NODE, NODE_ALLOCATE},
    [WIRE_POOL_FREE] = {MADE_NODE, NODE_FREE},
    [WIRE_FLAG_STORE] = {MADE_NODE, NODE_FLAGS},
    [WIRE_FLAG_WAIT] = {MADE_NODE, NODE_FLAGS},
    [WIRE_INSTANCE_LAUNCH] = {.treatment = REFUSED},
    [WIRE_STREAM_QUERY] = {.treatment = AWAITS_STREAM},
    [WIRE_STREAM_SYNCHRONIZE] = {.treatment = AWAITS_STREAM},
    [WIRE_EVENT_QUERY] = {.treatment = AWAITS_EVENT},
    [WIRE_EVENT_SYNCHRONIZE] = {.treatment = AWAITS_EVENT},
    [WIRE_EVENT_ELAPSED] = {.treatment = AWAITS_EVENT},
    [WIRE_CONTEXT_SYNCHRONIZE] = {.treatment = AWAITS_CONTEXT},
};

/* A blocking copy or memset can be no node, nor can a callback that is given its stream. */
static enum treatment treatment_of(const struct request *request) {
    const bool moves_bytes = request->call == WIRE_COPY || request->call == WIRE_FILL;
    if ((moves_bytes && (request->flags & COPY_IS_ASYNC) == 0) ||
        (request->call == WIRE_CALLBACK && request->flags != 0)) {
        return REFUSED;
    }
    const bool destroys_instance = request->call == WIRE_GRAPH_DESTROY && request->flags != 0;
    return destroys_instance ? UNSAFE : requests[request->call].treatment;
}

static bool uses_event(const struct request *request) {
    return request->call == WIRE_EVENT_RECORD || request->call == WIRE_STREAM_WAIT_EVENT;
}

static struct capture *capture_of(const struct capturing_stream *member) {
    return member != NULL ? member->capture : NULL;
}

static void refuse(struct capture *capture, cw_status status, cw_status *worst) {
    *worst = capturing_refuse(capture, status) != CW_OK ? status : *worst;
}

cw_status capturing_allow_legacy(struct call *call, const struct stream *stream, bool invalidates) {
    cw_status status = CW_OK;
    for (guint i = 0; stream->kind == STREAM_LEGACY && i < call->process->captures->len; i++) {
        struct capture *capture = capture_at(call->process, i);
        refuse(invalidates ? capture : NULL,
               rule_legacy_use_in_capture(capture_is_in_context(capture, stream->context, true),
                                          &call->why),
               &status);
    }
    return status;
}

static cw_status allow_unsafe_call(struct call *call) {
    cw_status status = CW_OK;
    for (guint i = 0; i < call->process->captures->len; i++) {
        struct capture *capture = capture_at(call->process, i);
        refuse(capture,
               rule_unsafe_call(call->thread->capture_mode, capture->mode,
                                capture->thread == call->thread, &call->why),
               &status);
    }
    return status;
}

static cw_status allow_context_wait(struct call *call) {
    struct context *context = NULL;
    cw_status status = CW_OK;
    CW_TRY(argument_context(call, call->request->handle, &context));
    for (guint i = 0; i < call->process->captures->len; i++) {
        struct capture *capture = capture_at(call->process, i);
        if (capture_is_in_context(capture, context, false)) {
            status = capturing_refuse(capture, rule_context_wait_in_capture(&call->why));
        }
    }
    return status;
}

static const struct captured_event *captured_event(const struct call *call, uint64_t handle) {
    return g_hash_table_lookup(call->process->captured_events, (void *)handle);
}

static cw_status allow_event_result(struct call *call, uint64_t handle) {
    const struct captured_event *record = captured_event(call, handle);
    return capturing_refuse(record != NULL ? capture_with_id(call->process, record->capture) : NULL,
                            rule_event_result(record != NULL, &call->why));
}

/* What the request's handler would refuse. */
static cw_status check_arguments(struct call *call, struct context *context,
                                 struct node_request *kept) {
    const struct request *request = call->request;
    struct event *event = NULL;
    switch (requests[request->call].type) {
    case NODE_COPY:
    case NODE_FILL:
    case NODE_FLAGS:
        return node_request_make(call, kept,
                                 &(struct stream){.context = context, .is_draft = true});
    case NODE_WAIT:
        return argument_event(call, request->handle, &event);
    case NODE_RECORD:
        CW_TRY(argument_event(call, request->handle, &event));
        kept->context = event->context->object.handle;
        return CW_OK;
    case NODE_ALLOCATE:
        if (request->source != 0) {
            CW_TRY(argument_context(call, request->source, &context));
        }
        return graph_memory_reserve(call, context, kept);
    default:
        return CW_OK;
    }
}

/* Each kept request takes back one kernel or callback, so that spent ones do not pile up. */
static void reply_with_spent_work(struct call *call) {
    GArray *spent = call->process->spent_work;
    if (spent->len > 0) {
        call->reply.spent_work = g_array_index(spent, uint64_t, spent->len - 1);
        g_array_set_size(spent, spent->len - 1);
    }
}

/* A kernel or a callback is never refused here, as its process would then free the work too. */
static cw_status keep_request(struct call *call, call_step *handler, struct context *context,
                              GPtrArray *kept) {
    struct node_request *request = node_request_new(call, handler, context);
    g_ptr_array_add(kept, request);
    reply_with_spent_work(call);
    return check_arguments(call, context, request);
}

static cw_status capture_node(struct call *call, call_step *handler, const struct stream *stream,
                              struct capturing_stream *member) {
    const enum node_type type = requests[call->request->call].type;
    g_autoptr(GPtrArray) kept = node_requests_new();
    if (type == NODE_FREE) {
        if (call->request->address == 0) {
            return CW_OK;
        }
        CW_TRY(graph_memory_check_free(call, member->capture->graph, call->request->address));
    }
    CW_TRY(keep_request(call, handler, stream->context, kept));
    capturing_add(member, type, g_steal_pointer(&kept));
    return CW_OK;
}

static cw_status capture_wait(struct call *call, const struct stream *stream,
                              struct capturing_stream *member, const struct event *event) {
    const struct captured_event *record = captured_event(call, event->object.handle);
    struct capture *other = record != NULL ? capture_with_id(call->process, record->capture) : NULL;
    enum event_place place =
        event->state->recorded != NULL ? EVENT_OUTSIDE_CAPTURE : EVENT_NEVER_RECORDED;
    if (other != NULL) {
        place = other == capture_of(member) ? EVENT_IN_SAME_CAPTURE : EVENT_IN_OTHER_CAPTURE;
    } else if (record != NULL) {
        place = EVENT_IN_ENDED_CAPTURE;
    }
    const cw_status status = rule_event_wait(stream->kind, member != NULL, place, &call->why);
    CW_TRY(capturing_refuse(capture_of(member), capturing_refuse(other, status)));
    if (other != NULL) {
        capturing_depend(member != NULL ? member : capture_join(other, stream),
                         record->dependencies);
    }
    return CW_OK;
}

static cw_status run_event_request(struct call *call, call_step *handler,
                                   const struct stream *stream, struct capturing_stream *member) {
    const struct request *request = call->request;
    struct event *event = NULL;
    CW_TRY(argument_event(call, request->handle, &event));
    if (request->flags != 0) {
        CW_TRY(rule_external_event(member != NULL, &call->why));
        g_assert(member != NULL);
        return capture_node(call, handler, stream, member);
    }
    if (request->call == WIRE_STREAM_WAIT_EVENT) {
        return member != NULL || captured_event(call, request->handle) != NULL
                   ? capture_wait(call, stream, member, event)
                   : handler(call);
    }
    if (member == NULL) {
        return handler(call);
    }
    CW_TRY(rule_event_record(event->context == stream->context, &call->why));
    capturing_record(member, request->handle);
    return CW_OK;
}

static cw_status run_on_stream(struct call *call, call_step *handler, enum treatment treatment) {
    struct stream *stream = NULL;
    CW_TRY(argument_stream(call, &stream));
    CW_TRY(capturing_allow_legacy(call, stream, true));
    struct capturing_stream *member = capturing_stream_of(stream);
    if (treatment == AWAITS_STREAM) {
        CW_TRY(capturing_refuse(capture_of(member),
                                rule_uncapturable(capturing_state(member), &call->why)));
        CW_TRY(allow_unsafe_call(call));
        return handler(call);
    }
    CW_TRY(rule_captured_work(capturing_state(member), &call->why));
    if (uses_event(call->request)) {
        return run_event_request(call, handler, stream, member);
    }
    if (member == NULL) {
        if (call->request->call == WIRE_POOL_ALLOC || call->request->call == WIRE_POOL_FREE) {
            CW_TRY(allow_unsafe_call(call));
        }
        return handler(call);
    }
    if (treatment == UNKNOWN) {
        findings_incomplete(call->sim, "%s is not simulated in a capture", call->letter.function);
        return CALL_HAS_NO_REPLY;
    }
    return treatment == MADE_NODE
               ? capture_node(call, handler, stream, member)
               : capturing_refuse(member->capture,
                                  rule_uncapturable(member->capture->state, &call->why));
}

static cw_status run_beside_captures(struct call *call, call_step *handler) {
    const struct request *request = call->request;
    const enum treatment treatment = treatment_of(request);
    switch (treatment) {
    case PASSED:
        break;
    case UNSAFE:
        CW_TRY(allow_unsafe_call(call));
        break;
    case AWAITS_EVENT:
        CW_TRY(allow_event_result(call, request->handle));
        CW_TRY(allow_event_result(call, request->source));
        CW_TRY(allow_unsafe_call(call));
        break;
    case AWAITS_CONTEXT:
        CW_TRY(allow_context_wait(call));
        break;
    default:
        if (treatment != UNKNOWN || request->stream != 0) {
            return run_on_stream(call, handler, treatment);
        }
    }
    return handler(call);
}

cw_status capturing_run(struct call *call, call_step *handler) {
    const struct request *request = call->request;
    struct process *process = call->process;
    if (request->stream == WIRE_STREAM_OF_NODE && treatment_of(request) == MADE_NODE) {
        struct context *context = NULL;
        CW_TRY(rule_stream_handle(call->thread->draft != NULL, &call->why));
        CW_TRY(argument_context(call, 0, &context));
        return keep_request(call, handler, context, call->thread->draft);
    }
    if (process->captures->len == 0 && !uses_event(request) &&
        g_hash_table_size(process->captured_events) == 0) {
        return handler(call);
    }
    captures_drop_orphans(process);
    return run_beside_captures(call, handler);
}
