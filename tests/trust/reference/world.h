/* The whole state of the reference, as one flat value in which equal states are equal bytes. */
#ifndef TESTS_TRUST_REFERENCE_WORLD_H
#define TESTS_TRUST_REFERENCE_WORLD_H

#include <stdbool.h>
#include <stdint.h>

enum {
    WORLD_RANKS = 3,
    WORLD_STREAMS = 5, /* these six are per rank */
    WORLD_EVENTS = 3,
    WORLD_OBJECTS = 9,
    WORLD_REGIONS = 6,
    WORLD_CELLS = 24,
    WORLD_GATHERS = 6,
    WORLD_LANES = 4,
    WORLD_SEGMENTS = 2,
    WORLD_OBJECT_BYTES = 36,
    WORLD_ACCESS_BYTES = 8,
    WORLD_QUEUE_LENGTH = 11,
    WORLD_ANSWERS = 56,
};

/* Stands for bytes that were interned. Zero stands for none. */
typedef uint16_t token;

struct fifo {
    uint16_t length;
    token items[WORLD_QUEUE_LENGTH];
};

/* Whatever runs work. Each rank has all of these. */
enum engine {
    ENGINE_STREAM = 0,
    ENGINE_NIC = ENGINE_STREAM + WORLD_STREAMS, /* one per target */
    ENGINE_HANDLER = ENGINE_NIC + WORLD_RANKS,
    ENGINE_APPLICATION,
    ENGINE_COUNT
};

/* An allocation or a segment. It is never used again once freed. */
struct object {
    uint8_t memory; /* a cw_memory */
    uint8_t size;
    bool guarded; /* an application's buffer: APP_GUARD_BYTES lie on each side of `bytes` */
    bool sealed;  /* it holds a send, or its receive is complete: the protocol must not write it */
    bool freed;
    bool sync_memops;
    uint8_t last_memop; /* the default stream's work up to the last blocking call that touched it */
    uint8_t pinned_by;  /* a bit per rank */
    uint8_t opens[WORLD_RANKS];
    uint8_t bytes[WORLD_OBJECT_BYTES];
};

struct range {
    uint8_t owner;
    uint8_t object;
    uint8_t offset;
    uint8_t size;   /* zero if there is no range */
    uint8_t mapper; /* one more than the rank through whose IPC mapping it is reached, or zero */
    uint8_t pinner; /* likewise, the rank whose cw_host_register it relies on */
    uint8_t region; /* one more than the registration through which it is reached, or zero */
};

struct registration {
    bool live;
    uint8_t rank;
    struct range range;
};

/* The first `count` items of a stream's work. */
struct point {
    uint8_t rank;
    uint8_t stream;
    uint8_t count;
};

enum handler_kind {
    HANDLER_NONE,
    HANDLER_INIT,
    HANDLER_DEVICE,
    HANDLER_SEND,
    HANDLER_MATCH,
    HANDLER_MESSAGE,
    HANDLER_COMPLETION,
    HANDLER_PROGRESS,
    HANDLER_FINALIZE,
};

/* A handler that has not returned. It resumes by running again, on the answers that it has had. */
struct activation {
    uint16_t kind;
    token argument;
    uint16_t answer_count;
    token answers[WORLD_ANSWERS];
};

struct world_rank {
    uint32_t completed; /* a bit per operation */
    uint8_t next_operation;
    bool initialized;
    bool has_device;
    bool finalized;
    bool released;  /* it has freed or closed something */
    bool may_alias; /* and then allocated or opened, perhaps at the same address */
    uint8_t object_count;
    uint8_t stream_count; /* created ones */
    uint8_t event_count;
    uint8_t region_count;
    uint8_t gather_count;
    uint8_t blocking_streams; /* a bit each */
    uint8_t destroyed_streams;
    uint16_t destroyed_events; /* a bit for each handle */
    uint8_t queued[WORLD_STREAMS];
    uint8_t done[WORLD_STREAMS];
    uint8_t buffer_objects[WORLD_OBJECTS];
    struct point events[WORLD_EVENTS];
    struct object objects[WORLD_OBJECTS];
    struct registration regions[WORLD_REGIONS];
    struct activation handler;
    token cells[WORLD_CELLS]; /* as they were when the handler began */
    token gathers[WORLD_GATHERS];
    token backlogs[WORLD_RANKS];
    struct fifo work[ENGINE_COUNT];
    struct fifo completions[ENGINE_HANDLER];
    struct fifo receives[WORLD_RANKS];
    struct fifo announcements[WORLD_RANKS];
    struct fifo lanes[WORLD_RANKS][WORLD_LANES]; /* towards this rank */
};

struct world {
    bool quiet;                            /* finalizing has begun */
    struct range segments[WORLD_SEGMENTS]; /* by key */
    struct world_rank ranks[WORLD_RANKS];
};

enum work_kind {
    WORK_NOTHING, /* only waits for `after` */
    WORK_COPY,
    WORK_WRITE,    /* `bytes` */
    WORK_PRODUCE,  /* the same, by the application */
    WORK_STAGE,    /* reads `from` now, and leaves writing `to` to the default stream */
    WORK_COMPLETE, /* request `value`; `from` must hold `bytes`, and `to` is spoilt */
    WORK_FREE,     /* `to` */
    WORK_WAIT_FLAG,
    WORK_SET_FLAG,
    WORK_GATHER, /* waits until every rank has joined collective `value` */
};

struct work {
    uint8_t kind;
    bool optional; /* a wait that the call may or may not make */
    uint8_t compare;
    uint8_t after[WORLD_RANKS][WORLD_STREAMS]; /* how much each stream must have done first */
    struct range to;
    struct range from;
    struct range flag;
    uint8_t bytes[WORLD_ACCESS_BYTES];
    uint16_t value;
    token completion; /* a handler to queue afterwards */
};

#endif
