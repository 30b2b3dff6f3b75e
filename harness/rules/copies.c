#include "harness/rules/copies.h"

#include <inttypes.h>

enum { MEMORY_LIMIT = CW_PINNED + 1 };

/* Rows are sources, and columns targets. */
static const enum copy_wait blocking_waits[MEMORY_LIMIT][MEMORY_LIMIT] = {
    [CW_DEVICE] =
        {[CW_DEVICE] = COPY_ONLY_QUEUED, [CW_HOST] = COPY_COMPLETE, [CW_PINNED] = COPY_COMPLETE},
    [CW_HOST] =
        {[CW_DEVICE] = COPY_SOURCE_STAGED, [CW_HOST] = COPY_COMPLETE, [CW_PINNED] = COPY_COMPLETE},
    [CW_PINNED] =
        {[CW_DEVICE] = COPY_COMPLETE, [CW_HOST] = COPY_COMPLETE, [CW_PINNED] = COPY_COMPLETE},
};

static const enum copy_wait async_waits[MEMORY_LIMIT][MEMORY_LIMIT] = {
    [CW_DEVICE] = {[CW_DEVICE] = COPY_ONLY_QUEUED,
                   [CW_HOST] = COPY_MAY_BLOCK,
                   [CW_PINNED] = COPY_ONLY_QUEUED},
    [CW_HOST] =
        {[CW_DEVICE] = COPY_MAY_BLOCK, [CW_HOST] = COPY_COMPLETE, [CW_PINNED] = COPY_COMPLETE},
    [CW_PINNED] =
        {[CW_DEVICE] = COPY_ONLY_QUEUED, [CW_HOST] = COPY_COMPLETE, [CW_PINNED] = COPY_COMPLETE},
};

enum copy_wait rule_copy_wait(cw_memory to, cw_memory from, bool sync_memops) {
    return sync_memops ? COPY_COMPLETE : blocking_waits[from][to];
}

enum copy_wait rule_async_copy_wait(cw_memory to, cw_memory from) {
    return async_waits[from][to];
}

enum copy_wait rule_memset_wait(cw_memory to, bool sync_memops) {
    return to != CW_DEVICE || sync_memops ? COPY_COMPLETE : COPY_ONLY_QUEUED;
}

cw_status rule_copy_end(cw_memory first_byte, cw_memory range, struct refusal *why) {
    return first_byte == range
               ? CW_OK
               : rule_refuse(why, CW_ERROR_INVALID_VALUE,
                             "a range starts in registered memory and ends past it");
}

cw_status rule_memset_target(cw_memory to, struct refusal *why) {
    return to != CW_HOST ? CW_OK
                         : rule_refuse(why, CW_ERROR_INVALID_VALUE, "the memory is pageable");
}

/* No allocation is this long. */
#define LONGEST_SPAN_BYTES (UINT64_C(1) << 44)

/* One past the last byte. Back ends can then add offsets with no fear of overflow. */
static cw_status find_end(cw_ptr start, uint64_t pitch, uint64_t width, uint64_t rows, cw_ptr *end,
                          struct refusal *why) {
    if (g_uint64_checked_mul(end, rows - 1, pitch) && g_uint64_checked_add(end, *end, width) &&
        g_uint64_checked_add(end, *end, start)) {
        return CW_OK;
    }
    return rule_forbid(why, FINDING_BAD_ACCESS,
                       "a range runs past the end of the address space: %" PRIu64 " x %" PRIu64
                       " bytes at %#" PRIx64,
                       rows, width, start);
}

static uint64_t first_row_ending_after(cw_ptr address, cw_ptr start, uint64_t pitch,
                                       uint64_t width) {
    return address < start + width ? 0 : (address - start - width) / pitch + 1;
}

/* Two rectangles whose spans meet may interleave without sharing a byte. Where one's rows fall in
 * the other's pitch repeats within that many rows, which bounds the search. */
static bool rows_overlap(const cw_rectangle *copy) {
    if (copy->rows == 1 || copy->rows - 1 > LONGEST_SPAN_BYTES / copy->from_pitch) {
        return true;
    }
    const uint64_t first =
        first_row_ending_after(copy->from, copy->to, copy->to_pitch, copy->width);
    for (uint64_t row = first; row < copy->rows && row - first <= copy->from_pitch; row++) {
        const cw_ptr to = copy->to + row * copy->to_pitch;
        const uint64_t other =
            first_row_ending_after(to, copy->from, copy->from_pitch, copy->width);
        if (other < copy->rows && copy->from + other * copy->from_pitch < to + copy->width) {
            return true;
        }
    }
    return false;
}

cw_status rule_rectangle(const cw_rectangle *copy, struct refusal *why) {
    if (copy->rows > 1 && (copy->to_pitch < copy->width || copy->from_pitch < copy->width)) {
        return rule_refuse(why, CW_ERROR_INVALID_VALUE, "a pitch is less than the width");
    }
    if (copy->width == 0 || copy->rows == 0) {
        return CW_OK;
    }
    cw_ptr to_end = 0;
    cw_ptr from_end = 0;
    CW_TRY(find_end(copy->to, copy->to_pitch, copy->width, copy->rows, &to_end, why));
    CW_TRY(find_end(copy->from, copy->from_pitch, copy->width, copy->rows, &from_end, why));
    if (copy->to < from_end && copy->from < to_end && rows_overlap(copy)) {
        return rule_forbid(why, FINDING_BAD_ACCESS,
                           "it copies %" PRIu64 " bytes from %#" PRIx64 " to %#" PRIx64
                           ": the two ranges overlap, or one runs past its allocation",
                           copy->width * copy->rows, copy->from, copy->to);
    }
    return CW_OK;
}

cw_status rule_row(cw_ptr to, cw_ptr from, uint64_t size, struct refusal *why) {
    const cw_rectangle row = rectangle_of_row(to, from, size);
    return rule_rectangle(&row, why);
}

cw_status rule_rows(cw_ptr start, uint64_t pitch, uint64_t width, uint64_t rows,
                    struct refusal *why) {
    if (rows > 1 && pitch < width) {
        return rule_refuse(why, CW_ERROR_INVALID_VALUE, "the pitch is less than the width");
    }
    cw_ptr end = 0;
    return width == 0 || rows == 0 ? CW_OK : find_end(start, pitch, width, rows, &end, why);
}

cw_status rule_span(cw_ptr start, uint64_t size, struct refusal *why) {
    cw_ptr end = 0;
    return find_end(start, size, size, 1, &end, why);
}

cw_status rule_read_of_buffer(const struct allocation_facts *allocation, uint64_t guard,
                              uint64_t offset, uint64_t extent, struct refusal *why) {
    if (allocation->role != ALLOCATION_BUFFER ||
        (offset >= guard && offset + extent <= allocation->size - guard)) {
        return CW_OK;
    }
    return rule_forbid(why, FINDING_BAD_ACCESS,
                       "a copy reads bytes %" PRId64 "..%" PRId64 " of %s, which has only %" PRIu64
                       " bytes",
                       (int64_t)(offset - guard), (int64_t)(offset + extent - 1 - guard),
                       phrase_of_allocation(allocation).text, allocation->size - 2 * guard);
}
