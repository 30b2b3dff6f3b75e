/* The geometry of spans within one buffer. */
#ifndef HARNESS_WORKLOADS_SPAN_H
#define HARNESS_WORKLOADS_SPAN_H

#include <causeway/workload.h>

/* The same bytes, with a layout only if there are gaps between them. */
cw_span span_simplified(cw_span span);

uint64_t span_block_count(const cw_span *span);

/* From its first byte to past its last, or UINT64_MAX if that does not fit. */
uint64_t span_extent(const cw_span *span);

/* Whether they share a byte. Two strided spans may interleave without doing so. */
bool spans_overlap(const cw_span *left, const cw_span *right);

/* Whether `part` is an unbroken run of the payload of `whole`, and then where it starts in that. */
bool span_contains(const cw_span *whole, const cw_span *part, uint64_t *payload_offset);

#endif
