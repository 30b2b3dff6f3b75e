/* What streams.c, submission.c and draining.c share. */
#ifndef MODEL_MACHINE_STREAM_PARTS_H
#define MODEL_MACHINE_STREAM_PARTS_H

#include "model/machine/streams.h"

/* Holders for groups of streams, in place of a handle. */
#define ALL_BLOCKING_STREAMS UINT64_C(1)
#define ALL_STREAMS UINT64_C(2)

struct stream_list {
    const cw_stream *items;
    size_t count;
};

struct stream_list stream_list_of_value(const struct study *study, uint32_t value);
struct stream_list stream_list_of_rank(struct host *host, bool only_blocking);

/* Where work runs as it is queued. */
slot_id stream_holder(struct host *host, enum key_kind kind, uint64_t id, uint32_t owner);
void stream_learn_from(struct host *host, enum knower knower, enum key_kind kind, uint64_t id);

/* On a stepwise machine. */
slot_id stream_queue(struct host *host, enum key_kind kind, uint64_t id);
bool stream_has_work(struct world *world, slot_id queue);
struct record stream_mark(struct host *host, enum knower knower, cw_stream stream);

struct phrase phrase_of_queue(const struct host *host, const struct stream *stream);

#endif
