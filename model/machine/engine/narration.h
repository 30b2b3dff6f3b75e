/* A step in words and facts. Only a walk asks for these; a search never does. */
#ifndef MODEL_MACHINE_ENGINE_NARRATION_H
#define MODEL_MACHINE_ENGINE_NARRATION_H

#include "harness/rules/phrase.h"
#include "model/machine/engine/transition.h"
#include "model/store/list.h"

enum { REMARK_SIZE = 320 };

/* The requests that a remark is about. Each is its operation plus one, or 0 for none. */
struct request_tag {
    uint32_t own;
    uint32_t matched_send; /* of the origin's peer */
};

struct remark {
    enum story_role role;
    struct origin origin;
    bool is_setup;      /* creates or looks up something, and so rarely explains a finding */
    bool is_message;    /* sends something to its origin's peer */
    bool makes_no_call; /* it tells of an event whose handler made none */
    struct request_tag requests;
    char text[REMARK_SIZE];
};

/* Where some memory is. For device memory, `rank` gives the GPU; for host memory, the node. */
struct place {
    int rank;
    cw_memory memory;
    slot_id object; /* or 0 */
    uint64_t offset;
};

enum carrier { CARRIER_CPU, CARRIER_STREAM, CARRIER_NIC, CARRIER_BLOCK };

enum fact_kind {
    FACT_CALL,        /* the host began `call` */
    FACT_NODE,        /* what it queues next was captured by `call`, and costs the host nothing */
    FACT_TRANSFER,    /* `carrier` moved `bytes`; `from` is `to` for a memset */
    FACT_ATOMIC,      /* a block used a flag in `to` */
    FACT_MESSAGE,     /* `bytes` of a message or an announcement went to `to.rank` */
    FACT_QUEUED,      /* work went into the stream or NIC `queue`, from call number `serial`;
                       * for a copy or a memset, with the fields of its transfer */
    FACT_ROUND_BEGIN, /* the application's timing brackets, with `bytes` and `legs` at the end */
    FACT_ROUND_END,
};

struct fact {
    enum fact_kind kind;
    enum call_kind call;
    enum carrier carrier;
    struct place from;
    struct place to;
    uint64_t bytes;
    uint32_t rail; /* the number of the NIC that moved them */
    uint32_t legs;
    slot_id queue;
    uint32_t work;      /* its enum work_kind */
    uint32_t serial;    /* counted from the step's first handler; 0 for the application's own */
    uint32_t operation; /* the application's current one */
    bool has_failed;    /* the call returned an error within this step */
    bool is_internal;   /* the queued work only orders other work */
};

struct created_stream {
    int rank;
    cw_stream handle;
};

struct narration {
    bool with_remarks;
    LIST(struct remark) remarks;
    LIST(struct fact) facts;             /* in the order in which they happened */
    LIST(struct created_stream) streams; /* every one so far, not only this step's */
    struct remark wait;                  /* why the step paused or is disabled, if it has text */
    uint32_t access_remark;              /* the one that tells its first access, plus one */
    unsigned weak_orders;                /* bits of enum weak_order */
    bool polls;
    bool waits_in_vain;      /* for a value that the flag has already passed */
    uint32_t calls_finished; /* in handlers that returned during the step */
    uint32_t calls_open;     /* in the handler that paused */
};

/* 0 for the default stream; others count up within their rank. */
uint32_t narration_stream_number(const struct narration *narration, int rank, cw_stream stream);

struct phrase phrase_of_stream(const struct narration *narration, int rank, cw_stream stream);
struct phrase phrase_of_request(const struct run *run, int rank, uint32_t operation);

#endif
