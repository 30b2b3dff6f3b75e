/* What the public functions share: checking arguments, and handing a call to the back end. */
#ifndef HARNESS_DRIVER_PERFORM_H
#define HARNESS_DRIVER_PERFORM_H

#include "harness/driver/context.h"

#define CW_WITHOUT_SITES
#include <causeway/protocol.h>

#include <string.h>

/* Compilers copy a struct of this size far faster than they clear one. */
extern const struct call blank_call;

/* Padding is zeroed too, since the checker compares calls as bytes. */
static inline void call_start(struct call *call, enum call_kind kind) {
    memcpy(call, &blank_call, sizeof *call);
    call->kind = kind;
}

/* Records a failure of `function`, with the context's reason and site, and returns `status`. */
cw_status call_note_failure(cw_context *me, enum call_kind kind, const char *function,
                            cw_status status);

/* For a public function that is not the one that call_name gives. */
static inline cw_status call_perform_as(cw_context *me, struct call *call, const char *function) {
    me->reason[0] = '\0';
    const cw_status status = me->backend->perform(me, call);
    return status == CW_OK ? CW_OK : call_note_failure(me, call->kind, function, status);
}

static inline cw_status call_perform(cw_context *me, struct call *call) {
    return call_perform_as(me, call, NULL);
}

/* Performs the call and, if it succeeds, copies `size` bytes of its answer to `output`. */
cw_status call_ask(cw_context *me, struct call *call, void *output, size_t size);

/* Fails a call without asking the back end. */
cw_status call_refuse(cw_context *me, enum call_kind kind, cw_status status, const char *reason);

/* The running handler's last call that failed with `status`, or null. */
const struct call_failure *call_find_failure(const cw_context *me, cw_status status);

/* Checks a handler's note, and makes it the call's completion. */
void call_set_completion(cw_context *me, struct call *call, cw_completion_handler handler,
                         const void *note, size_t note_size);

/* Each of these ends in a misuse finding unless its argument is valid. */
void require_pointer(cw_context *me, const char *function, const char *name, const void *pointer);
void require_rank(cw_context *me, const char *function, int64_t rank);
void require_bytes(cw_context *me, const char *function, const void *data, size_t size);

#define REQUIRE_POINTER(me, pointer) require_pointer(me, __func__, #pointer, pointer)

static inline const cw_path *context_path(const cw_context *me) {
    return me->run->protocol->paths[me->path];
}

#endif
