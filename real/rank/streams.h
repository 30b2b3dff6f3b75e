/* A rank's streams and events. Their handles count up from 1, in the order of creation. */
#ifndef REAL_RANK_STREAMS_H
#define REAL_RANK_STREAMS_H

#include "real/rank/address_map.h"

struct stream {
    uint32_t number;
    device_stream native;
    bool destroyed;
    bool maybe_busy;
};

struct event {
    device_event native;
    unsigned flags;
    bool opened;           /* from another rank's handle */
    struct export *export; /* or null */
};

void streams_open(struct rank *rank);

cw_status streams_create(struct rank *rank, unsigned flags, cw_stream *handle);
cw_status streams_find(struct rank *rank, cw_stream handle, struct stream **stream);
cw_status streams_enqueue(struct rank *rank, cw_stream handle, const struct work *work);
cw_status streams_run_blocking(struct rank *rank, const struct work *work);

cw_event streams_add_event(struct rank *rank, const struct event *event);
cw_status streams_find_event(struct rank *rank, cw_event handle, struct event **event);

/* Whether the stream has reached a marker given to sources_add_completion, which is then spent. */
bool streams_take_marker(struct rank *rank, device_event marker);

bool streams_are_idle(struct rank *rank);

/* CALL_STREAM_CREATE to CALL_STREAM_WAIT_EVENT, and CALL_COMPLETE_ON_STREAM. */
cw_status streams_perform(struct rank *rank, struct call *call);

#endif
