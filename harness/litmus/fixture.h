/* What a litmus test works with. */
#ifndef HARNESS_LITMUS_FIXTURE_H
#define HARNESS_LITMUS_FIXTURE_H

#include "harness/litmus/calls.h"
#include "harness/litmus/litmus.h"

#include <causeway/protocol.h>

/* The bytes that tests write. A read of one is the outcome "old" or "new". */
enum { OLD = 1, NEW = 2 };

#define ONLY_NEW .allowed = CW_NAMES("new"), .forbidden = "old"
#define OLD_OR_NEW .allowed = CW_NAMES("new", "old")

#define ONLY_STATUS(status) .allowed = CW_NAMES(#status), .forbidden = "success"
#define ONLY_SUCCESS .allowed = CW_NAMES("success"), .forbidden = "1"

#define ONLY_DEVICE .allowed = CW_NAMES("device"), .forbidden = "host"

/* For a test that uses fixture_hold. */
#define ONLY_WAITS .asks_if_call_waits = true, .allowed = CW_NAMES("waits"), .forbidden = "returns"
#define ONLY_RETURNS                                                                               \
    .asks_if_call_waits = true, .allowed = CW_NAMES("returns"), .forbidden = "waits"
#define WAITS_OR_RETURNS .asks_if_call_waits = true, .allowed = CW_NAMES("returns", "waits")

#define DOCUMENTED .basis = LITMUS_ON_DOCUMENTS

/* Plain data. Each round starts with every stream idle. Without a context, only `pageable` is
 * set. */
struct fixture {
    uint32_t test; /* in the plan */
    uint32_t round;
    uint64_t bytes;        /* of each buffer, this round */
    uint64_t stream_depth; /* the machine's setting */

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

    /* The fixture's own. */
    cw_ptr filler;
    cw_ptr peeked;
    cw_ptr release; /* the flag that a delayed or held stream waits for */
    cw_region regions[2];
};

const struct litmus_calls *fixture_driver(const cw_context *me);

/* Makes what is queued next on `stream` late, in every other round on hardware. Once a round. */
cw_status fixture_delay(cw_context *me, const struct fixture *fixture, cw_stream stream);

/* Queues a write of NEW to `target`, after a delay. */
cw_status fixture_write_late(cw_context *me, const struct fixture *fixture, cw_stream stream);

/* Fills host memory with a value, and waits for that. Call it before queueing anything else. */
cw_status fixture_fill(cw_context *me, const struct fixture *fixture, cw_ptr buffer, uint8_t value);

/* Queues a read of a device buffer's last byte. */
cw_status fixture_peek(cw_context *me, const struct fixture *fixture, cw_ptr buffer,
                       cw_stream stream);

/* Holds `stream` until the second function, which is given the status of the call in question. The
 * outcome is "returns" if that call came back meanwhile, and "waits" if it did not. */
cw_status fixture_hold(cw_context *me, const struct fixture *fixture, cw_stream stream);
cw_status fixture_report_wait(cw_context *me, const struct fixture *fixture, cw_status status);

/* Ends a hold, for a test whose outcome is another. */
cw_status fixture_release(cw_context *me, const struct fixture *fixture);

/* Maps a chunk or a multicast object of one granule, for the rank's GPU to read and write. The
 * second undoes that, and releases the handle. */
cw_status fixture_map(cw_context *me, cw_vmm_chunk chunk, cw_ptr *address);
cw_status fixture_unmap(cw_context *me, cw_vmm_chunk chunk, cw_ptr address);

/* With two ranks: gives rank 1 the bytes that rank 0 has in `data`. */
cw_status fixture_broadcast(cw_context *me, void *data, size_t size);

/* Each of these reports the round's outcome: a word or number; the last byte of a host buffer,
 * read at once; what fixture_peek found; and what a peek at `target` on `stream` finds. */
cw_status fixture_report(cw_context *me, const struct fixture *fixture, const char *outcome);
cw_status fixture_report_status(cw_context *me, const struct fixture *fixture, cw_status status);
cw_status fixture_report_host(cw_context *me, const struct fixture *fixture, cw_ptr buffer);
cw_status fixture_report_peeked(cw_context *me, const struct fixture *fixture);
cw_status fixture_report_target(cw_context *me, const struct fixture *fixture, cw_stream stream);

/* Each of these asks the driver about some memory, and reports: "device" or "host"; the status of a
 * legacy export; and that of setting SYNC_MEMOPS. */
cw_status fixture_report_memory(cw_context *me, const struct fixture *fixture, cw_ptr address);
cw_status fixture_report_export(cw_context *me, const struct fixture *fixture, cw_ptr address);
cw_status fixture_report_sync_memops(cw_context *me, const struct fixture *fixture, cw_ptr address);

/* For tests that share a `run`, which makes some memory, calls fixture_ask and frees it. */
struct fixture_question {
    cw_status (*ask)(cw_context *me, const struct fixture *fixture, cw_ptr address);
};

#define ASKS(runner, function)                                                                     \
    .run = (runner), .data = &(const struct fixture_question) {                                    \
        function                                                                                   \
    }

cw_status fixture_ask(cw_context *me, const struct fixture *fixture, cw_ptr address);

#endif
