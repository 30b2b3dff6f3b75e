#include "harness/driver/perform.h"

static cw_status perform_on_stream(cw_context *me, enum call_kind kind, cw_stream stream) {
    struct call call;
    call_start(&call, kind);
    call.stream = stream;
    return call_perform(me, &call);
}

static cw_status perform_on_event(cw_context *me, enum call_kind kind, cw_event event,
                                  cw_stream stream) {
    struct call call;
    call_start(&call, kind);
    call.event = event;
    call.stream = stream;
    return call_perform(me, &call);
}

cw_status cw_stream_create(cw_context *me, unsigned flags, cw_stream *stream) {
    if (flags != CW_STREAM_BLOCKING && flags != CW_STREAM_NON_BLOCKING) {
        return call_refuse(me, CALL_STREAM_CREATE, CW_ERROR_INVALID_VALUE, "the flags are unknown");
    }
    struct call call;
    call_start(&call, CALL_STREAM_CREATE);
    call.options = flags;
    return call_ask(me, &call, stream, sizeof *stream);
}

cw_status cw_stream_destroy(cw_context *me, cw_stream stream) {
    return perform_on_stream(me, CALL_STREAM_DESTROY, stream);
}

cw_status cw_stream_synchronize(cw_context *me, cw_stream stream) {
    return perform_on_stream(me, CALL_STREAM_SYNCHRONIZE, stream);
}

cw_status cw_stream_query(cw_context *me, cw_stream stream) {
    return perform_on_stream(me, CALL_STREAM_QUERY, stream);
}

cw_status cw_device_synchronize(cw_context *me) {
    return perform_on_stream(me, CALL_DEVICE_SYNCHRONIZE, CW_DEFAULT_STREAM);
}

cw_status cw_when_done(cw_context *me, cw_stream stream, cw_completion_handler handler,
                       const void *note, size_t note_size) {
    if (handler == NULL) {
        context_fail(me, FINDING_MISUSE, "cw_when_done was given no handler");
    }
    struct call call;
    call_start(&call, CALL_WHEN_DONE);
    call.stream = stream;
    call_set_completion(me, &call, handler, note, note_size);
    return call_perform(me, &call);
}

cw_status cw_event_create(cw_context *me, unsigned flags, cw_event *event) {
    if ((flags & ~(unsigned)(CW_EVENT_DISABLE_TIMING | CW_EVENT_INTERPROCESS)) != 0) {
        return call_refuse(me, CALL_EVENT_CREATE, CW_ERROR_INVALID_VALUE, "the flags are unknown");
    }
    if (flags == CW_EVENT_INTERPROCESS) {
        return call_refuse(me, CALL_EVENT_CREATE, CW_ERROR_INVALID_VALUE,
                           "CW_EVENT_INTERPROCESS needs CW_EVENT_DISABLE_TIMING");
    }
    struct call call;
    call_start(&call, CALL_EVENT_CREATE);
    call.options = flags;
    return call_ask(me, &call, event, sizeof *event);
}

cw_status cw_event_destroy(cw_context *me, cw_event event) {
    return perform_on_event(me, CALL_EVENT_DESTROY, event, CW_DEFAULT_STREAM);
}

cw_status cw_event_record(cw_context *me, cw_event event, cw_stream stream) {
    return perform_on_event(me, CALL_EVENT_RECORD, event, stream);
}

cw_status cw_event_query(cw_context *me, cw_event event) {
    return perform_on_event(me, CALL_EVENT_QUERY, event, CW_DEFAULT_STREAM);
}

cw_status cw_event_synchronize(cw_context *me, cw_event event) {
    return perform_on_event(me, CALL_EVENT_SYNCHRONIZE, event, CW_DEFAULT_STREAM);
}

cw_status cw_stream_wait_event(cw_context *me, cw_stream stream, cw_event event) {
    return perform_on_event(me, CALL_STREAM_WAIT_EVENT, event, stream);
}
