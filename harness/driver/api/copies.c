#include "harness/driver/api/copies.h"

#include "harness/driver/perform.h"

#include <inttypes.h>

/* One past the last byte. Back ends can then add offsets with no fear of overflow. */
static cw_ptr rows_end(cw_context *me, const char *function, cw_ptr start, uint64_t pitch,
                       uint64_t width, uint64_t rows) {
    cw_ptr end = 0;
    if (!g_uint64_checked_mul(&end, rows - 1, pitch) || !g_uint64_checked_add(&end, end, width) ||
        !g_uint64_checked_add(&end, end, start)) {
        context_fail(me, FINDING_BAD_ACCESS,
                     "%s was given a range that runs past the end of the address space: %" PRIu64
                     " x %" PRIu64 " bytes at %#" PRIx64,
                     function, rows, width, start);
    }
    return end;
}

/* Two rectangles may interleave without sharing a byte. */
static bool rows_overlap(const cw_rectangle *copy) {
    uint64_t to_row = 0;
    uint64_t from_row = 0;
    while (to_row < copy->rows && from_row < copy->rows) {
        const cw_ptr to = copy->to + to_row * copy->to_pitch;
        const cw_ptr from = copy->from + from_row * copy->from_pitch;
        if (to + copy->width <= from) {
            to_row++;
        } else if (from + copy->width <= to) {
            from_row++;
        } else {
            return true;
        }
    }
    return false;
}

static cw_status copy_rows(cw_context *me, enum call_kind kind, const char *function,
                           const cw_rectangle *copy, cw_stream stream) {
    if (copy->width == 0 || copy->rows == 0) {
        return CW_OK;
    }
    const cw_ptr to_end = rows_end(me, function, copy->to, copy->to_pitch, copy->width, copy->rows);
    const cw_ptr from_end =
        rows_end(me, function, copy->from, copy->from_pitch, copy->width, copy->rows);
    if (copy->to < from_end && copy->from < to_end && rows_overlap(copy)) {
        context_fail(me, FINDING_BAD_ACCESS,
                     "%s copies %" PRIu64 " bytes from %#" PRIx64 " to %#" PRIx64
                     ": the two ranges overlap, or one runs past its allocation",
                     function, copy->width * copy->rows, copy->from, copy->to);
    }
    struct call call;
    call_start(&call, kind);
    call.copy = *copy;
    call.stream = stream;
    return call_perform_as(me, &call, function);
}

cw_status copy_one_row(cw_context *me, enum call_kind kind, cw_ptr to, cw_ptr from, uint64_t size,
                       cw_stream stream) {
    const cw_rectangle row = {
        .to = to, .to_pitch = size, .from = from, .from_pitch = size, .width = size, .rows = 1};
    return copy_rows(me, kind, call_name(kind), &row, stream);
}

cw_status cw_copy(cw_context *me, cw_ptr to, cw_ptr from, uint64_t size) {
    return copy_one_row(me, CALL_COPY, to, from, size, CW_DEFAULT_STREAM);
}

cw_status cw_copy_async(cw_context *me, cw_ptr to, cw_ptr from, uint64_t size, cw_stream stream) {
    return copy_one_row(me, CALL_COPY_ASYNC, to, from, size, stream);
}

cw_status cw_cpu_copy(cw_context *me, cw_ptr to, cw_ptr from, uint64_t size) {
    return copy_one_row(me, CALL_CPU_COPY, to, from, size, CW_DEFAULT_STREAM);
}

cw_status cw_copy_2d_async(cw_context *me, const cw_rectangle *rectangle, cw_stream stream) {
    REQUIRE_POINTER(me, rectangle);
    cw_rectangle copy = *rectangle;
    if (copy.rows <= 1) {
        copy.to_pitch = copy.width;
        copy.from_pitch = copy.width;
    }
    if (copy.to_pitch < copy.width || copy.from_pitch < copy.width) {
        return call_note_failure(
            me, CALL_COPY_ASYNC, __func__,
            context_refuse(me, CW_ERROR_INVALID_VALUE, "a pitch is less than the width"));
    }
    return copy_rows(me, CALL_COPY_ASYNC, __func__, &copy, stream);
}

static cw_status fill(cw_context *me, enum call_kind kind, cw_ptr to, uint8_t value, uint64_t size,
                      cw_stream stream) {
    if (size == 0) {
        return CW_OK;
    }
    rows_end(me, call_name(kind), to, size, size, 1);
    struct call call;
    call_start(&call, kind);
    call.fill.to = to;
    call.fill.size = size;
    call.fill.value = value;
    call.stream = stream;
    return call_perform(me, &call);
}

cw_status cw_memset(cw_context *me, cw_ptr to, uint8_t value, uint64_t size) {
    return fill(me, CALL_MEMSET, to, value, size, CW_DEFAULT_STREAM);
}

cw_status cw_memset_async(cw_context *me, cw_ptr to, uint8_t value, uint64_t size,
                          cw_stream stream) {
    return fill(me, CALL_MEMSET_ASYNC, to, value, size, stream);
}
