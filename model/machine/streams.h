/* How work is queued and waited for.
 *
 * Unless the machine is stepwise no stream ever has to wait, so work runs as it is queued and only
 * its knowledge follows the stream. A NIC's connection to one target behaves as a non-blocking
 * stream does.
 */
#ifndef MODEL_MACHINE_STREAMS_H
#define MODEL_MACHINE_STREAMS_H

#include "model/machine/work.h"

struct stream {
    enum key_kind kind; /* KEY_STREAM or KEY_NIC */
    uint64_t id;        /* its handle, or the target */
    bool is_blocking;   /* it takes part in the default stream's rule, and is not that stream */
    uint32_t hardware_queue;
};

extern const struct stream default_stream;

cw_stream stream_create(struct host *host, unsigned options);
cw_stream stream_of_application(struct host *host, cw_app_stream stream);
cw_status stream_find(struct host *host, cw_stream handle, struct stream *stream);

/* Within a phase. */
void stream_submit(struct host *host, const struct stream *stream, struct work work);
void stream_notify(struct host *host, const struct stream *stream,
                   const struct completion *completion);
/* Queues nothing but the order that any work in the stream would have. */
void stream_join(struct host *host, const struct stream *stream);
bool stream_is_idle(struct host *host, const struct stream *stream);

/* These are phases of their own. */
void stream_drain(struct host *host, const struct stream *stream);
void streams_drain_all(struct host *host);

/* A phase that decides whether a call that may block does so. Both are explored wherever blocking
 * could cause a hang; elsewhere it could only hide a race. */
bool streams_may_block(struct host *host);

/* Whether waiting for all of the rank's streams here could ever block. A fast machine assumes not,
 * until work is found pending at such a call, or unordered with one. */
bool streams_could_be_busy(struct host *host);

/* Queueing and running work are what that assumption is checked against. */
void streams_note_activity(struct world *world, enum knower knower);

/* Within a phase, binds to an event's current record; and then, as a phase, blocks until that has
 * finished. */
void host_hold_record(struct host *host, slot_id event);
void host_await_held_record(struct host *host, const char *what);

/* Starts again on a stepwise machine, unless this is one. */
void streams_require_queues(struct world *world);

#endif
