/* A kernel that is launched before its data arrives, and waits on a flag for it. */
#ifndef PROTOCOLS_HAZARDS_CONSUMER_H
#define PROTOCOLS_HAZARDS_CONSUMER_H

#include "hazard.h"

struct consumer {
    cw_stream stream;
    cw_ptr arrived; /* a flag in pinned memory: how many launches have their data */
    uint32_t launches;
};

static inline cw_status consumer_ensure(cw_context *me, struct consumer *consumer,
                                        unsigned stream_flags) {
    if (consumer->stream != 0) {
        return CW_OK;
    }
    CW_TRY(cw_alloc(me, CW_PINNED, sizeof(uint32_t), &consumer->arrived));
    CW_TRY(cw_flag_store(me, consumer->arrived, 0, CW_RELEASE));
    return cw_stream_create(me, stream_flags, &consumer->stream);
}

/* The next kernel. It copies once `arrived` has reached the new value of `launches`. */
static inline cw_kernel consumer_next(struct consumer *consumer, cw_ptr to, cw_ptr from,
                                      uint64_t size) {
    consumer->launches++;
    return (cw_kernel){.wait_flag = consumer->arrived,
                       .wait_value = consumer->launches,
                       .to = to,
                       .from = from,
                       .size = size};
}

#endif
