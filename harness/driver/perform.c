#include "harness/driver/perform.h"

#include <inttypes.h>

const struct call blank_call = {0};

static void keep_earlier_failure(cw_context *me) {
    uint32_t slot = 0;
    while (slot < me->earlier_failure_count &&
           me->earlier_failures[slot].status != me->last_failure.status) {
        slot++;
    }
    slot = MIN(slot, EARLIER_FAILURES_MAX - 1);
    me->earlier_failures[slot] = me->last_failure;
    me->earlier_failure_count = MAX(me->earlier_failure_count, slot + 1);
}

cw_status call_note_failure(cw_context *me, enum call_kind kind, const char *function,
                            cw_status status) {
    struct call_failure *failure = &me->last_failure;
    if (failure->status != CW_OK && failure->status != status) {
        keep_earlier_failure(me);
    }
    failure->status = status;
    failure->kind = kind;
    failure->function = function != NULL ? function : call_name(kind);
    failure->site = me->site;
    g_strlcpy(failure->reason, me->reason, sizeof failure->reason);
    return status;
}

const struct call_failure *call_find_failure(const cw_context *me, cw_status status) {
    if (me->last_failure.status == status) {
        return &me->last_failure;
    }
    for (uint32_t i = 0; i < me->earlier_failure_count; i++) {
        if (me->earlier_failures[i].status == status) {
            return &me->earlier_failures[i];
        }
    }
    return NULL;
}

cw_status call_ask(cw_context *me, struct call *call, void *output, size_t size) {
    require_pointer(me, call_name(call->kind), "output", output);
    CW_TRY(call_perform(me, call));
    memcpy(output, &call->answer, size);
    return CW_OK;
}

cw_status call_refuse(cw_context *me, enum call_kind kind, cw_status status, const char *reason) {
    return call_note_failure(me, kind, NULL, context_refuse(me, status, "%s", reason));
}

void call_set_completion(cw_context *me, struct call *call, cw_completion_handler handler,
                         const void *note, size_t note_size) {
    require_bytes(me, call_name(call->kind), note, note_size);
    call->completion.handler = handler;
    call->completion.path = me->path;
    call->completion.note = note_size > 0 ? note : "";
    call->completion.note_size = note_size;
}

void require_pointer(cw_context *me, const char *function, const char *name, const void *pointer) {
    if (pointer == NULL) {
        context_fail(me, FINDING_MISUSE, "%s was given a null pointer as its %s", function, name);
    }
}

void require_rank(cw_context *me, const char *function, int64_t rank) {
    if (rank < 0 || rank >= me->run->rank_count) {
        context_fail(me, FINDING_MISUSE, "%s was given rank %" PRId64 ", but ranks are 0 to %d",
                     function, rank, me->run->rank_count - 1);
    }
}

void require_bytes(cw_context *me, const char *function, const void *data, size_t size) {
    if (size > CW_MESSAGE_MAX) {
        context_fail(me, FINDING_MISUSE, "%s was given %zu bytes, and CW_MESSAGE_MAX is %u",
                     function, size, CW_MESSAGE_MAX);
    }
    if (size > 0) {
        require_pointer(me, function, "data", data);
    }
}
