#include "harness/workloads/span.h"

#include <glib.h>

static bool is_strided(const cw_span *span) {
    return span->layout.stride != 0;
}

cw_span span_simplified(cw_span span) {
    if (span.layout.block == span.layout.stride || span.size <= span.layout.block) {
        span.layout = (cw_layout){0};
    }
    return span;
}

uint64_t span_block_count(const cw_span *span) {
    return is_strided(span) ? (span->size - 1) / span->layout.block + 1 : 1;
}

uint64_t span_extent(const cw_span *span) {
    uint64_t extent = 0;
    const uint64_t gap = span->layout.stride - span->layout.block;
    if (!g_uint64_checked_mul(&extent, span_block_count(span) - 1, gap) ||
        !g_uint64_checked_add(&extent, extent, span->size)) {
        return UINT64_MAX;
    }
    return extent;
}

/* Whether the span has a byte from `start` to before `end`. */
static bool touches(const cw_span *span, uint64_t start, uint64_t end) {
    uint64_t first = MAX(start, span->offset) - span->offset;
    if (is_strided(span) && first % span->layout.stride >= span->layout.block) {
        first += span->layout.stride - first % span->layout.stride;
    }
    return first < span_extent(span) && span->offset + first < end;
}

static uint64_t greatest_common_divisor(uint64_t left, uint64_t right) {
    while (right != 0) {
        const uint64_t rest = left % right;
        left = right;
        right = rest;
    }
    return left;
}

bool spans_overlap(const cw_span *left, const cw_span *right) {
    if (left->buffer != right->buffer || left->size == 0 || right->size == 0) {
        return false;
    }
    const cw_span *early = left->offset <= right->offset ? left : right;
    const cw_span *late = early == left ? right : left;
    const uint64_t early_end = early->offset + span_extent(early);
    if (!is_strided(early) || !is_strided(late)) {
        return touches(early, late->offset, late->offset + span_extent(late));
    }
    /* After this many blocks, the two lie against each other as they did at first. */
    const cw_layout layout = late->layout;
    const uint64_t period =
        early->layout.stride / greatest_common_divisor(early->layout.stride, layout.stride);
    for (uint64_t i = 0; i < MIN(period, span_block_count(late)); i++) {
        const uint64_t start = late->offset + i * layout.stride;
        if (start >= early_end) {
            break;
        }
        if (touches(early, start, start + MIN(layout.block, late->size - i * layout.block))) {
            return true;
        }
    }
    return false;
}

bool span_contains(const cw_span *whole, const cw_span *part, uint64_t *payload_offset) {
    if (whole->buffer != part->buffer || part->offset < whole->offset) {
        return false;
    }
    const uint64_t distance = part->offset - whole->offset;
    bool unbroken = !is_strided(part);
    *payload_offset = distance;
    if (is_strided(whole)) {
        const cw_layout layout = whole->layout;
        const uint64_t in_block = distance % layout.stride;
        *payload_offset = distance / layout.stride * layout.block + in_block;
        unbroken = is_strided(part) ? in_block == 0 && part->layout.block == layout.block &&
                                          part->layout.stride == layout.stride
                                    : in_block + part->size <= layout.block;
    }
    return unbroken && *payload_offset + part->size <= whole->size;
}
