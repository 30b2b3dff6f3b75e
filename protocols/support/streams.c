/* Ordering a path's copies after the kernel that produces a send's data. */
#define CW_WITHOUT_SITES
#include <causeway/paths.h>

cw_status cw_stream_ensure(cw_context *me, unsigned flags, cw_stream *stream) {
    return *stream == 0 ? cw_stream_create(me, flags, stream) : CW_OK;
}

cw_status cw_await_producer(cw_context *me, const cw_transfer *send) {
    return send->memory == CW_DEVICE ? cw_stream_synchronize(me, send->stream) : CW_OK;
}

cw_status cw_stream_await_producer(cw_context *me, cw_stream stream, const cw_transfer *send) {
    if (send->memory != CW_DEVICE) {
        return CW_OK;
    }
    cw_event produced = 0;
    CW_TRY(cw_event_create(me, CW_EVENT_DISABLE_TIMING, &produced));
    CW_TRY(cw_event_record(me, produced, send->stream));
    CW_TRY(cw_stream_wait_event(me, stream, produced));
    return cw_event_destroy(me, produced);
}
