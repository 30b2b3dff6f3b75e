#include "harness/driver/api/copies.h"
#include "harness/driver/perform.h"

#include <inttypes.h>

static bool order_suits(enum call_kind kind, cw_order order) {
    const bool writes = kind == CALL_FLAG_STORE || kind == CALL_STREAM_SET_FLAG;
    switch (order) {
    case CW_RELAXED:
        return true;
    case CW_ACQUIRE:
        return !writes;
    case CW_RELEASE:
        return writes || kind == CALL_FLAG_ADD;
    case CW_ACQUIRE_RELEASE:
        return kind == CALL_FLAG_ADD;
    case CW_ACQUIRE_FLUSH:
        return kind == CALL_STREAM_WAIT_FLAG;
    }
    return false;
}

static void start_access(cw_context *me, struct call *call, enum call_kind kind, cw_ptr flag,
                         uint32_t value, cw_order order) {
    if (flag % sizeof(uint32_t) != 0) {
        context_fail(me, FINDING_MISUSE, "the flag at %#" PRIx64 " is not aligned to 4 bytes",
                     flag);
    }
    if (!order_suits(kind, order)) {
        context_fail(me, FINDING_MISUSE,
                     "%s cannot take order %d: reads acquire, writes release, and only a stream's "
                     "wait can flush",
                     call_name(kind), (int)order);
    }
    call_start(call, kind);
    call->flag.address = flag;
    call->flag.value = value;
    call->flag.order = order;
}

static void set_compare(cw_context *me, struct call *call, cw_compare compare) {
    if (compare != CW_AT_LEAST && compare != CW_EQUAL) {
        context_fail(me, FINDING_MISUSE, "%d is neither CW_AT_LEAST nor CW_EQUAL", (int)compare);
    }
    call->flag.compare = compare;
}

cw_status cw_flag_load(cw_context *me, cw_ptr flag, cw_order order, uint32_t *value) {
    struct call call;
    start_access(me, &call, CALL_FLAG_LOAD, flag, 0, order);
    return call_ask(me, &call, value, sizeof *value);
}

cw_status cw_flag_store(cw_context *me, cw_ptr flag, uint32_t value, cw_order order) {
    struct call call;
    start_access(me, &call, CALL_FLAG_STORE, flag, value, order);
    return call_perform(me, &call);
}

cw_status cw_flag_add(cw_context *me, cw_ptr flag, uint32_t amount, cw_order order,
                      uint32_t *before) {
    struct call call;
    start_access(me, &call, CALL_FLAG_ADD, flag, amount, order);
    return call_ask(me, &call, before, sizeof *before);
}

cw_status cw_flag_wait(cw_context *me, cw_ptr flag, cw_compare compare, uint32_t value,
                       cw_order order) {
    struct call call;
    start_access(me, &call, CALL_FLAG_WAIT, flag, value, order);
    set_compare(me, &call, compare);
    return call_perform(me, &call);
}

static cw_status queue_wait(cw_context *me, const char *function, cw_stream stream, cw_ptr flag,
                            cw_compare compare, uint32_t value, cw_order order) {
    struct call call;
    start_access(me, &call, CALL_STREAM_WAIT_FLAG, flag, value, order);
    set_compare(me, &call, compare);
    call.stream = stream;
    return call_perform_as(me, &call, function);
}

static cw_status queue_store(cw_context *me, const char *function, cw_stream stream, cw_ptr flag,
                             uint32_t value, cw_order order) {
    struct call call;
    start_access(me, &call, CALL_STREAM_SET_FLAG, flag, value, order);
    call.stream = stream;
    return call_perform_as(me, &call, function);
}

cw_status cw_stream_wait_flag(cw_context *me, cw_stream stream, cw_ptr flag, cw_compare compare,
                              uint32_t value, cw_order order) {
    return queue_wait(me, __func__, stream, flag, compare, value, order);
}

cw_status cw_stream_set_flag(cw_context *me, cw_stream stream, cw_ptr flag, uint32_t value,
                             cw_order order) {
    return queue_store(me, __func__, stream, flag, value, order);
}

cw_status cw_launch(cw_context *me, cw_stream stream, const cw_kernel *kernel) {
    REQUIRE_POINTER(me, kernel);
    if (kernel->relaxed && kernel->flush) {
        context_fail(me, FINDING_MISUSE, "a relaxed kernel cannot flush, as a flush also acquires");
    }
    if (kernel->wait_flag != 0) {
        const cw_order acquire = kernel->flush ? CW_ACQUIRE_FLUSH : CW_ACQUIRE;
        CW_TRY(queue_wait(me, __func__, stream, kernel->wait_flag, kernel->compare,
                          kernel->wait_value, kernel->relaxed ? CW_RELAXED : acquire));
    }
    CW_TRY(copy_one_row(me, CALL_KERNEL_COPY, kernel->to, kernel->from, kernel->size, stream));
    if (kernel->set_flag != 0) {
        CW_TRY(queue_store(me, __func__, stream, kernel->set_flag, kernel->set_value,
                           kernel->relaxed ? CW_RELAXED : CW_RELEASE));
    }
    return CW_OK;
}

void cw_poll_begin(cw_context *me) {
    me->backend->poll_begin(me);
}

void cw_poll_again(cw_context *me) {
    me->backend->poll_again(me);
}
