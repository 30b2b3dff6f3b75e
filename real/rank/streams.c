#include "real/rank/streams.h"

#include "real/force/forcing.h"
#include "real/rank/sources.h"

struct streams {
    GPtrArray *streams;
    GPtrArray *events; /* null for number 0, and once destroyed */
    GPtrArray *spare_markers;
};

void streams_open(struct rank *rank) {
    struct streams *streams = g_new(struct streams, 1);
    streams->streams = g_ptr_array_new();
    streams->events = g_ptr_array_new();
    streams->spare_markers = g_ptr_array_new();
    g_ptr_array_add(streams->streams, g_new0(struct stream, 1));
    g_ptr_array_add(streams->events, NULL);
    rank->streams = streams;
}

cw_status streams_create(struct rank *rank, unsigned flags, cw_stream *handle) {
    struct stream stream = {.number = rank->streams->streams->len};
    CW_TRY(rank->adapter->stream_create(flags, &stream.native));
    g_ptr_array_add(rank->streams->streams, g_memdup2(&stream, sizeof stream));
    *handle = stream.number;
    return CW_OK;
}

cw_status streams_find(struct rank *rank, cw_stream handle, struct stream **stream) {
    const GPtrArray *streams = rank->streams->streams;
    *stream = handle < streams->len ? g_ptr_array_index(streams, handle) : NULL;
    if (*stream == NULL || (*stream)->destroyed) {
        context_refuse(&rank->context, CW_ERROR_INVALID_HANDLE,
                       "that stream was destroyed, or never created by this rank");
        return CW_ERROR_INVALID_HANDLE;
    }
    return CW_OK;
}

static void note_work(struct rank *rank, struct stream *stream) {
    stream->maybe_busy = true;
    rank->activity++;
}

cw_status streams_enqueue(struct rank *rank, cw_stream handle, const struct work *work) {
    struct stream *stream = NULL;
    CW_TRY(streams_find(rank, handle, &stream));
    note_work(rank, stream);
    return forcing_is_active(rank) ? forcing_submit(rank, stream, work, false)
                                   : rank->adapter->enqueue(stream->native, work);
}

cw_status streams_run_blocking(struct rank *rank, const struct work *work) {
    struct stream *stream = g_ptr_array_index(rank->streams->streams, CW_DEFAULT_STREAM);
    note_work(rank, stream);
    return forcing_is_active(rank) ? forcing_submit(rank, stream, work, true)
                                   : rank->adapter->run_blocking(work, NULL);
}

cw_event streams_add_event(struct rank *rank, const struct event *event) {
    g_ptr_array_add(rank->streams->events, g_memdup2(event, sizeof *event));
    return rank->streams->events->len - 1;
}

cw_status streams_find_event(struct rank *rank, cw_event handle, struct event **event) {
    const GPtrArray *events = rank->streams->events;
    *event = handle < events->len ? g_ptr_array_index(events, handle) : NULL;
    if (*event == NULL) {
        context_refuse(&rank->context, CW_ERROR_INVALID_HANDLE,
                       "that event was destroyed, or never created by this rank");
        return CW_ERROR_INVALID_HANDLE;
    }
    return CW_OK;
}

static cw_status when_done(struct rank *rank, const struct stream *stream,
                           const struct completion *completion,
                           const struct finished_request *request) {
    GPtrArray *spare = rank->streams->spare_markers;
    device_event marker = NULL;
    if (spare->len > 0) {
        marker = g_ptr_array_steal_index_fast(spare, spare->len - 1);
    } else {
        CW_TRY(rank->adapter->event_create(CW_EVENT_DISABLE_TIMING, &marker));
    }
    CW_TRY(rank->adapter->event_record(marker, stream->native));
    sources_add_completion(rank, stream->number, marker, completion, request);
    return CW_OK;
}

static bool has_finished(struct rank *rank, cw_status status) {
    if (status != CW_NOT_READY) {
        rank_require(rank, status, "waiting for a stream");
    }
    return status == CW_OK;
}

bool streams_take_marker(struct rank *rank, device_event marker) {
    if (!has_finished(rank, rank->adapter->event_query(marker))) {
        return false;
    }
    g_ptr_array_add(rank->streams->spare_markers, marker);
    return true;
}

bool streams_are_idle(struct rank *rank) {
    for (guint i = 0; i < rank->streams->streams->len; i++) {
        struct stream *stream = g_ptr_array_index(rank->streams->streams, i);
        if (stream->maybe_busy &&
            !has_finished(rank, rank->adapter->stream_query(stream->native))) {
            return false;
        }
        stream->maybe_busy = false;
    }
    return true;
}

/* A marker stands in for the stream, so that the run does not end before its work has. */
static cw_status destroy_stream(struct rank *rank, struct stream *stream) {
    if (stream->number == CW_DEFAULT_STREAM) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_HANDLE,
                              "the default stream cannot be destroyed");
    }
    if (stream->maybe_busy && rank->adapter->stream_query(stream->native) != CW_OK) {
        CW_TRY(when_done(rank, stream, NULL, NULL));
    }
    stream->destroyed = true;
    stream->maybe_busy = false;
    return rank->adapter->stream_destroy(stream->native);
}

static cw_status create_event(struct rank *rank, unsigned flags, cw_event *handle) {
    if ((flags & CW_EVENT_INTERPROCESS) != 0 && (flags & CW_EVENT_DISABLE_TIMING) == 0) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE,
                              "an interprocess event must have timing disabled");
    }
    struct event event = {.flags = flags};
    CW_TRY(rank->adapter->event_create(flags, &event.native));
    *handle = streams_add_event(rank, &event);
    return CW_OK;
}

static cw_status destroy_event(struct rank *rank, cw_event handle, struct event *event) {
    if (event->export != NULL && !event->opened) {
        event->export->freed = true;
    }
    const cw_status status = rank->adapter->event_destroy(event->native);
    g_clear_pointer(&g_ptr_array_index(rank->streams->events, handle), g_free);
    return status;
}

static cw_status perform_on_event(struct rank *rank, const struct call *call) {
    const struct adapter *adapter = rank->adapter;
    struct event *event = NULL;
    CW_TRY(streams_find_event(rank, call->event, &event));
    if (call->kind == CALL_EVENT_DESTROY) {
        return destroy_event(rank, call->event, event);
    }
    if (event->opened && event->export->freed) {
        context_fail(&rank->context, FINDING_MISUSE,
                     "%s uses an event that its exporter, rank %d, has destroyed",
                     call_name(call->kind), event->export->owner);
    }
    if (call->kind == CALL_EVENT_QUERY) {
        return adapter->event_query(event->native);
    }
    if (call->kind == CALL_EVENT_SYNCHRONIZE) {
        return adapter->event_synchronize(event->native);
    }
    struct stream *stream = NULL;
    CW_TRY(streams_find(rank, call->stream, &stream));
    note_work(rank, stream);
    return call->kind == CALL_EVENT_RECORD
               ? adapter->event_record(event->native, stream->native)
               : adapter->stream_wait_event(stream->native, event->native);
}

static cw_status perform_on_stream(struct rank *rank, const struct call *call) {
    struct stream *stream = NULL;
    CW_TRY(streams_find(rank, call->stream, &stream));
    switch (call->kind) {
    case CALL_STREAM_DESTROY:
        return destroy_stream(rank, stream);
    case CALL_STREAM_SYNCHRONIZE:
        return rank->adapter->stream_synchronize(stream->native);
    case CALL_STREAM_QUERY:
        return rank->adapter->stream_query(stream->native);
    case CALL_WHEN_DONE:
        return when_done(rank, stream, &call->completion, NULL);
    default:
        return when_done(rank, stream, NULL, &call->request);
    }
}

cw_status streams_perform(struct rank *rank, struct call *call) {
    switch (call->kind) {
    case CALL_STREAM_CREATE:
        return streams_create(rank, call->options, &call->answer.stream);
    case CALL_DEVICE_SYNCHRONIZE:
        return rank->adapter->synchronize();
    case CALL_EVENT_CREATE:
        return create_event(rank, call->options, &call->answer.event);
    case CALL_EVENT_DESTROY:
    case CALL_EVENT_RECORD:
    case CALL_EVENT_QUERY:
    case CALL_EVENT_SYNCHRONIZE:
    case CALL_STREAM_WAIT_EVENT:
        return perform_on_event(rank, call);
    default:
        return perform_on_stream(rank, call);
    }
}
