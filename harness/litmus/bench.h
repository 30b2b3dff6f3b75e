/* What a litmus test works with. */
#ifndef HARNESS_LITMUS_BENCH_H
#define HARNESS_LITMUS_BENCH_H

#include "harness/litmus/litmus.h"

#include <causeway/protocol.h>

/* The bytes that tests write. A read of one is the outcome "old" or "new". */
enum { OLD = 1, NEW = 2 };

#define ONLY_NEW .allowed = CW_NAMES("new"), .forbidden = "old"
#define OLD_OR_NEW .allowed = CW_NAMES("new", "old")

/* Plain data. Each round starts with every stream idle. */
struct bench {
    uint32_t test; /* in the plan */
    uint32_t round;
    uint64_t bytes; /* of each buffer, this round */

    cw_ptr target; /* device memory that starts OLD. With two ranks, both see rank 0's */
    cw_ptr source; /* device memory that starts NEW */
    cw_ptr pinned;
    cw_ptr other_pinned;
    cw_ptr pageable;
    cw_ptr flag; /* pinned; it reads less than `round + 1` at the start */

    cw_stream first; /* non-blocking, as is `second` */
    cw_stream second;
    cw_stream blocking;
    cw_stream other_blocking;
    cw_event event; /* with two ranks, both see rank 0's */

    /* The bench's own. */
    cw_ptr filler;
    cw_ptr peeked;
    cw_ptr gate;
    cw_region regions[2];
};

/* Makes whatever is queued next on `stream` late, in every other round on hardware. Once a round.
 */
cw_status bench_delay(cw_context *me, const struct bench *bench, cw_stream stream);

/* Queues a write of NEW to `target`, after a delay. */
cw_status bench_write_late(cw_context *me, const struct bench *bench, cw_stream stream);

/* Fills host memory with a value, and waits for that. Call it before queueing anything else. */
cw_status bench_fill(cw_context *me, const struct bench *bench, cw_ptr buffer, uint8_t value);

/* Queues a read of a device buffer's last byte. */
cw_status bench_peek(cw_context *me, const struct bench *bench, cw_ptr buffer, cw_stream stream);

/* Queues a NIC write of `source` to `target`. The test's `resume` runs when it has completed. */
cw_status bench_put(cw_context *me, struct bench *bench);

/* Each of these reports the round's outcome: a word or number; the last byte of a host buffer,
 * read at once; what bench_peek found; and what a peek at `target` on `stream` finds. */
cw_status bench_report(cw_context *me, const struct bench *bench, const char *outcome);
cw_status bench_report_status(cw_context *me, const struct bench *bench, cw_status status);
cw_status bench_report_host(cw_context *me, const struct bench *bench, cw_ptr buffer);
cw_status bench_report_peeked(cw_context *me, const struct bench *bench);
cw_status bench_report_target(cw_context *me, const struct bench *bench, cw_stream stream);

#endif
