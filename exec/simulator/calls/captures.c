/* Beginning and ending captures, and asking about them. */
#include "exec/simulator/graphs/captures.h"
#include "exec/simulator/calls/arguments.h"
#include "exec/simulator/calls/capturing.h"
#include "exec/simulator/calls/graph_arguments.h"
#include "exec/simulator/calls/handlers.h"
#include "harness/rules/captures.h"
#include "harness/rules/graphs.h"

/* `handle` is the graph to add to, or 0. */
cw_status call_capture_begin(struct call *call) {
    const struct request *request = call->request;
    struct stream *stream = NULL;
    struct graph *graph = NULL;
    CW_TRY(rule_capture_mode((cw_capture_mode)request->kind, &call->why));
    CW_TRY(argument_stream(call, &stream));
    CW_TRY(
        rule_capture_begin(stream->kind, capturing_state(capturing_stream_of(stream)), &call->why));
    if (request->handle != 0) {
        CW_TRY(argument_graph(call, OBJECT_GRAPH, request->handle, &graph));
        CW_TRY(rule_graph_destroy(graph->has_owner, &call->why));
    }
    CW_TRY(argument_nodes(call, graph));
    capturing_depend(capture_begin(call->thread, stream, (cw_capture_mode)request->kind, graph),
                     call->thread->nodes);
    return CW_OK;
}

cw_status call_capture_end(struct call *call) {
    struct stream *stream = NULL;
    CW_TRY(argument_stream(call, &stream));
    const struct capturing_stream *member = capturing_stream_of(stream);
    if (member == NULL) {
        return rule_capture_end(&(struct capture_end_facts){.state = CW_CAPTURE_NONE}, &call->why);
    }
    struct capture *capture = member->capture;
    const struct capture_end_facts facts = {.state = capture->state,
                                            .mode = capture->mode,
                                            .began_here =
                                                member == g_ptr_array_index(capture->streams, 0),
                                            .began_on_this_thread = capture->thread == call->thread,
                                            .follows_every_node = capturing_follows_all(member)};
    const cw_status status = rule_capture_end(&facts, &call->why);
    call->reply.value = status == CW_OK ? capture->graph->object.handle : 0;
    if (rule_capture_is_over(status)) {
        capture_end(capture, status == CW_OK);
    } else if (status == CW_ERROR_CAPTURE_UNMATCHED) {
        capturing_refuse(capture, status);
    }
    return status;
}

cw_status call_capture_facts(struct call *call) {
    struct stream *stream = NULL;
    CW_TRY(argument_stream(call, &stream));
    const struct capturing_stream *member = capturing_stream_of(stream);
    if (member != NULL) {
        const struct capture *capture = member->capture;
        call->reply.capture =
            (struct wire_capture){capture->state, capture->id, capture->graph->object.handle};
    }
    return capturing_allow_legacy(call, stream, false);
}

cw_status call_capture_mode(struct call *call) {
    CW_TRY(rule_capture_mode((cw_capture_mode)call->request->kind, &call->why));
    call->reply.value = call->thread->capture_mode;
    call->thread->capture_mode = (cw_capture_mode)call->request->kind;
    return CW_OK;
}

/* For a call that a client serves by itself, but that a capture may prohibit. */
cw_status call_unsafe_call(struct call *call G_GNUC_UNUSED) {
    return CW_OK;
}

/* With `flags`, the given nodes replace the stream's dependencies. */
cw_status call_capture_depend(struct call *call) {
    struct stream *stream = NULL;
    CW_TRY(argument_stream(call, &stream));
    struct capturing_stream *member = capturing_stream_of(stream);
    CW_TRY(rule_external_event(member != NULL, &call->why));
    g_assert(member != NULL);
    CW_TRY(rule_captured_work(member->capture->state, &call->why));
    CW_TRY(argument_nodes(call, member->capture->graph));
    if (call->request->flags != 0) {
        /* What the program drops on purpose need not be joined. */
        member->capture->first_place = member->capture->graph->nodes->len;
        g_array_set_size(member->dependencies, 0);
    }
    capturing_depend(member, call->thread->nodes);
    return CW_OK;
}
