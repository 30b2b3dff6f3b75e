/* A rank as the shared driver sees it. A back end embeds this at the start of its own struct. */
#ifndef HARNESS_DRIVER_CONTEXT_H
#define HARNESS_DRIVER_CONTEXT_H

#include "harness/driver/call.h"
#include "harness/result/result.h"
#include "harness/scenario/run.h"

struct site {
    const char *file; /* null before a handler's first call */
    int line;
};

struct cell_name {
    const char *type; /* a string literal; equal text names the same type */
    uint64_t index;
    int path; /* or PATH_HARNESS, PATH_COMMON */
};

struct backend {
    /* May set the context's `reason` before it returns an error. */
    cw_status (*perform)(cw_context *me, struct call *call);
    void *(*cell)(cw_context *me, const struct cell_name *name, size_t size, bool read_only);
    /* The address of one of the application's buffers, past its guard; and one of its streams. */
    cw_ptr (*app_buffer)(cw_context *me, cw_app_buffer buffer);
    cw_stream (*app_stream)(cw_context *me, cw_app_stream stream);
    /* Optional: the driver is about to call a handler of the context's path. */
    void (*begin_handler)(cw_context *me);
    void (*poll_begin)(cw_context *me);
    void (*poll_again)(cw_context *me);
    void (*mark)(cw_context *me, const char *name);
    /* Null if log lines are not wanted. */
    void (*log)(cw_context *me, const char *line);
    /* Ends the run with a finding at the context's site and path. Does not return. */
    void (*fail)(cw_context *me, enum finding_kind kind, int code, const char *message);
};

struct call_failure {
    cw_status status;
    enum call_kind kind;
    const char *function; /* the public one */
    struct site site;
    char reason[256];
};

enum { EARLIER_FAILURES_MAX = 4 };

/* Storage for what cw_transfer_of returns, reused from one dispatch to the next. */
struct transfer_pool;

struct cw_context {
    const struct backend *backend;
    const struct run *run;
    int rank;
    int path; /* whose handler is running */
    bool has_nic;
    struct site site;
    char reason[256];                 /* why the call in progress failed, as a phrase */
    struct call_failure last_failure; /* of the running handler; its status is CW_OK if none */
    /* The handler's latest failures with other statuses, as it may clean up before it returns. */
    struct call_failure earlier_failures[EARLIER_FAILURES_MAX];
    uint32_t earlier_failure_count;
    struct transfer_pool *transfers;
    struct route *routes; /* by operation, if the back end has no need to keep them in cells */
};

void context_init(cw_context *me, const struct backend *backend, const struct run *run, int rank);
void context_clear(cw_context *me);

/* Formats a message for the back end's `fail`. It allocates nothing, as `fail` may jump. */
_Noreturn void context_fail(cw_context *me, enum finding_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Sets the context's `reason`, and returns `status`. */
cw_status context_refuse(cw_context *me, cw_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
