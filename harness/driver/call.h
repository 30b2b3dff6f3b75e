/* The operations that a back end provides. The public functions check what needs no back end (null
 * pointers, ranks, lanes, sizes, orders), and then describe the rest as one of these. */
#ifndef HARNESS_DRIVER_CALL_H
#define HARNESS_DRIVER_CALL_H

#include <causeway/protocol/flags.h>
#include <causeway/protocol/ipc.h>
#include <causeway/protocol/memory.h>
#include <causeway/protocol/nic.h>
#include <causeway/protocol/ranks.h>
#include <causeway/protocol/streams.h>

/* The path number of the harness's own cells and lanes, and of the cells that paths share. */
enum { PATH_HARNESS = -1, PATH_COMMON = -2 };

/* Each is followed by the member of struct call that it reads, and of union answer that it sets. */
enum call_kind {
    CALL_DEVICE_GET,       /* -> number */
    CALL_DEVICE_COUNT,     /* -> number */
    CALL_DEVICE_BUS_ID,    /* device.number -> bus_id */
    CALL_DEVICE_BY_BUS_ID, /* device.bus_id -> number */
    CALL_CAN_ACCESS_PEER,  /* device.number, device.peer -> yes */
    CALL_PEER_ENABLE,      /* device.peer */
    CALL_PEER_DISABLE,     /* device.peer */
    CALL_ALLGATHER,        /* gather -> gather.all */

    CALL_ALLOC,           /* memory.kind, memory.size -> address */
    CALL_FREE,            /* memory.address */
    CALL_SHARED_CREATE,   /* memory.key, memory.size -> address */
    CALL_SHARED_ATTACH,   /* memory.key -> address */
    CALL_HOST_REGISTER,   /* memory.address, memory.size */
    CALL_HOST_UNREGISTER, /* memory.address */
    CALL_POINTER_QUERY,   /* memory.address -> allocation */
    CALL_SYNC_MEMOPS,     /* memory.address */

    CALL_COPY,         /* copy, of one row */
    CALL_COPY_ASYNC,   /* copy, stream */
    CALL_CPU_COPY,     /* copy, of one row */
    CALL_KERNEL_COPY,  /* copy, of one row; stream. Only queued, even from host to host */
    CALL_MEMSET,       /* fill */
    CALL_MEMSET_ASYNC, /* fill, stream */
    CALL_INSPECT,      /* memory.address -> value: the CPU reads a host byte, for litmus tests */

    CALL_STREAM_CREATE,      /* options -> stream */
    CALL_STREAM_DESTROY,     /* stream */
    CALL_STREAM_SYNCHRONIZE, /* stream */
    CALL_STREAM_QUERY,       /* stream */
    CALL_DEVICE_SYNCHRONIZE,
    CALL_WHEN_DONE,         /* stream, completion */
    CALL_EVENT_CREATE,      /* options -> event */
    CALL_EVENT_DESTROY,     /* event */
    CALL_EVENT_RECORD,      /* event, stream */
    CALL_EVENT_QUERY,       /* event */
    CALL_EVENT_SYNCHRONIZE, /* event */
    CALL_STREAM_WAIT_EVENT, /* event, stream */

    CALL_IPC_EXPORT,       /* memory.address -> ipc_memory */
    CALL_IPC_OPEN,         /* ipc_memory -> address */
    CALL_IPC_CLOSE,        /* memory.address */
    CALL_IPC_EXPORT_EVENT, /* event -> ipc_handle */
    CALL_IPC_OPEN_EVENT,   /* ipc_handle -> event */

    CALL_FLAG_LOAD,        /* flag -> value */
    CALL_FLAG_STORE,       /* flag */
    CALL_FLAG_ADD,         /* flag -> value */
    CALL_FLAG_WAIT,        /* flag */
    CALL_STREAM_WAIT_FLAG, /* flag, stream */
    CALL_STREAM_SET_FLAG,  /* flag, stream */

    CALL_NIC_REGISTER,   /* memory.address, memory.size -> region */
    CALL_NIC_DEREGISTER, /* region */
    CALL_NIC_PUT,        /* nic, completion */
    CALL_NIC_GET,        /* nic, completion */
    CALL_NIC_FLUSH,

    CALL_SEND_MESSAGE,       /* message */
    CALL_ANNOUNCE,           /* announce */
    CALL_COMPLETE,           /* request */
    CALL_COMPLETE_ON_STREAM, /* request, stream */

    CALL_KIND_COUNT
};

/* What matching needs to know about a send. Only `envelope_size` bytes of it count. */
struct envelope {
    int32_t source;
    uint32_t send; /* its operation in the source's program */
    int32_t path;
    uint32_t header_size;
    uint8_t header[CW_MESSAGE_MAX];
};

static inline size_t envelope_size(const struct envelope *envelope) {
    return offsetof(struct envelope, header) + envelope->header_size;
}

/* The harness's own messages wrap an envelope, so lanes carry more than a path may send. */
#define LANE_MESSAGE_MAX (CW_MESSAGE_MAX + 64U)

/* A message on another path's lane has this id, and is wrapped like this. */
#define MESSAGE_ID_GUEST UINT32_MAX

struct guest_message {
    int32_t path;
    uint32_t id;
    uint64_t alignment;
    uint8_t data[CW_MESSAGE_MAX];
};

struct completion {
    cw_completion_handler handler; /* null for a NIC transfer that wants none */
    int path;
    const void *note;
    size_t note_size;
};

/* A request to complete, with what the oracle needs for a receive. */
struct finished_request {
    uint32_t operation;
    int32_t source;
    uint32_t expected_send; /* the source's send that MPI's order assigns to it */
};

union answer {
    int number;
    bool yes;
    uint32_t value;
    uint64_t bus_id;
    cw_ptr address;
    cw_stream stream;
    cw_event event;
    cw_allocation allocation;
    cw_ipc_memory ipc_memory;
    cw_ipc_handle ipc_handle;
    cw_region region;
};

struct call {
    enum call_kind kind;
    cw_stream stream;
    struct completion completion;
    union {
        unsigned options;
        cw_event event;
        cw_rectangle copy; /* never empty */
        const cw_ipc_memory *ipc_memory;
        const cw_ipc_handle *ipc_handle;
        const cw_region *region;
        const cw_nic_transfer *nic;
        struct finished_request request;
        struct {
            int number;
            int peer;
            uint64_t bus_id;
        } device;
        struct {
            cw_scope scope;
            const void *mine;
            size_t size; /* 0 for a barrier */
            void *all;
        } gather;
        struct {
            cw_memory kind;
            cw_ptr address;
            uint64_t size;
            uint64_t key; /* the path's number is in the upper half */
        } memory;
        struct {
            cw_ptr to;
            uint64_t size;
            uint8_t value;
        } fill;
        struct {
            cw_ptr address;
            uint32_t value;
            cw_compare compare;
            cw_order order;
        } flag;
        struct {
            int peer;
            int path;
            uint32_t lane;
            uint32_t depth; /* 0 if unbounded */
            uint32_t id;
            const void *data;
            size_t size;
        } message;
        struct {
            int peer;
            const struct envelope *envelope;
        } announce;
    };
    union answer answer;
};

/* The public function that leads to this kind of call. */
const char *call_name(enum call_kind kind);

#endif
