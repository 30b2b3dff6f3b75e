/* What the host's calls cost, and the latencies of small copies, which include them. */
#include "real/calibrate/testbed.h"

#include "real/common/backoff.h"

/* The host's time for each of several calls in a row; with an event after each, if asked. */
static double queue_train_us(struct testbed *testbed, struct trial trial, bool with_events) {
    const double start_us = testbed_now_us();
    for (int i = 0; i < TESTBED_WINDOW; i++) {
        testbed_enqueue(testbed, testbed->stream, trial.primitive, trial.bytes);
        if (with_events) {
            testbed_record_event(testbed);
        }
    }
    return (testbed_now_us() - start_us) / TESTBED_WINDOW;
}

static double enqueue_us(struct testbed *testbed, struct trial trial) {
    const double each_us = queue_train_us(testbed, trial, false);
    testbed_synchronize(testbed, testbed->stream);
    return each_us;
}

static double enqueue_and_record_us(struct testbed *testbed, struct trial trial) {
    const double each_us = queue_train_us(testbed, trial, true);
    testbed_synchronize(testbed, testbed->stream);
    return each_us;
}

/* The stream's time for each, without the host's: it is held at a flag until all are queued. */
static double stream_turn_us(struct testbed *testbed, struct trial trial) {
    testbed_hold_stream(testbed);
    queue_train_us(testbed, trial, trial.primitive != PRIMITIVE_SET_FLAG);
    const double start_us = testbed_now_us();
    testbed_release_stream(testbed);
    return (testbed_now_us() - start_us) / TESTBED_WINDOW;
}

/* The one that finds a copy done. Those before and after it cost far less. */
static double query_us(struct testbed *testbed, struct trial trial) {
    testbed_enqueue(testbed, testbed->stream, trial.primitive, trial.bytes);
    testbed_record_event(testbed);
    for (struct backoff backoff = {0};; backoff_pause(&backoff)) {
        const double start_us = testbed_now_us();
        const cw_status status = testbed->adapter->event_query(testbed->event);
        if (status != CW_NOT_READY) {
            testbed_require(testbed, status, "querying an event");
            return testbed_now_us() - start_us;
        }
    }
}

static double message_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    const double start_us = testbed_now_us();
    testbed_ask_partner(testbed, PRIMITIVE_NOTHING, 0);
    return (testbed_now_us() - start_us) / 2;
}

/* The host's time to queue a copy of bytes that have just come from the partner's GPU. */
static double enqueue_staged_us(struct testbed *testbed, struct trial trial) {
    testbed_ask_partner(testbed, PRIMITIVE_D2H, trial.bytes);
    const double start_us = testbed_now_us();
    testbed_enqueue(testbed, testbed->stream, trial.primitive, trial.bytes);
    const double elapsed_us = testbed_now_us() - start_us;
    testbed_synchronize(testbed, testbed->stream);
    return elapsed_us;
}

static void record_latency(struct testbed *testbed, enum primitive primitive, enum figure rate,
                           enum figure latency) {
    const struct trial small = {primitive, TESTBED_SMALL_BYTES};
    if (testbed->shared->measured[rate]) {
        const double flow_us = (double)small.bytes / testbed->shared->figures[rate] / 1000;
        testbed_record(testbed, latency,
                       testbed_median_us(testbed, testbed_whole_us, small) - flow_us);
    }
}

static void measure_inline_copies(struct testbed *testbed) {
    const struct trial shortest = {PRIMITIVE_H2D, 1};
    const struct trial longest = {PRIMITIVE_H2D,
                                  (uint64_t)testbed->shared->figures[FIGURE_INLINE_H2D_BYTES]};
    if (longest.bytes == 0) {
        return;
    }
    testbed_record(testbed, FIGURE_INLINE_US,
                   testbed_median_us(testbed, testbed_whole_us, shortest));
    const double copying_us = testbed_median_us(testbed, enqueue_staged_us, longest) -
                              testbed_median_us(testbed, enqueue_staged_us, shortest);
    if (copying_us > 0) {
        testbed_record(testbed, FIGURE_INLINE_GBS, testbed_gbs(longest.bytes, copying_us));
    }
}

/* A copy's latency is the call, its turn on the stream, and the time until the host notices. */
static void measure_once(struct testbed *testbed) {
    const struct trial chunk = {PRIMITIVE_D2H, TESTBED_SMALL_BYTES};
    const struct trial kernel = {PRIMITIVE_KERNEL_D2H, TESTBED_SMALL_BYTES};
    const struct trial flag = {PRIMITIVE_SET_FLAG, 0};
    const double call_us = testbed_median_us(testbed, enqueue_us, chunk);
    testbed_record(testbed, FIGURE_ENQUEUE_US, call_us);
    testbed_record(testbed, FIGURE_EVENT_US,
                   testbed_median_us(testbed, enqueue_and_record_us, chunk) - call_us);
    testbed_record(testbed, FIGURE_NOTICE_US,
                   testbed_median_us(testbed, testbed_whole_us, chunk) - call_us -
                       testbed_median_us(testbed, stream_turn_us, chunk));
    testbed_record(testbed, FIGURE_QUERY_US, testbed_median_us(testbed, query_us, chunk));
    testbed_record(testbed, FIGURE_LAUNCH_US, testbed_median_us(testbed, enqueue_us, kernel));
    testbed_record(testbed, FIGURE_STREAM_FLAG_US,
                   testbed_median_us(testbed, stream_turn_us, flag));
    testbed_record(testbed, FIGURE_MESSAGE_US, testbed_median_us(testbed, message_us, flag));
    record_latency(testbed, PRIMITIVE_H2D, FIGURE_H2D_GBS, FIGURE_H2D_US);
    record_latency(testbed, PRIMITIVE_D2H, FIGURE_D2H_GBS, FIGURE_D2H_US);
    record_latency(testbed, PRIMITIVE_D2D, FIGURE_D2D_GBS, FIGURE_D2D_US);
    record_latency(testbed, PRIMITIVE_KERNEL_H2D, FIGURE_KERNEL_HOST_GBS, FIGURE_KERNEL_US);
    measure_inline_copies(testbed);
    measure_ipc_events(testbed);
}

void measure_calls(struct testbed *testbed) {
    testbed_measure_in_passes(testbed, measure_once);
}
