/* What interprocess events cost. On a shared GPU, that decides how many turns a window takes. */
#include "real/calibrate/testbed.h"

static void record_window(struct testbed *testbed) {
    for (int i = 0; i < TESTBED_WINDOW; i++) {
        testbed_record_ipc_event(testbed);
    }
}

static double record_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    const double start_us = testbed_now_us();
    record_window(testbed);
    const double elapsed_us = testbed_now_us() - start_us;
    testbed_synchronize(testbed, testbed->stream);
    return elapsed_us / TESTBED_WINDOW;
}

/* The stream is slower at them than the host. */
static double stream_record_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    const double start_us = testbed_now_us();
    record_window(testbed);
    testbed_synchronize(testbed, testbed->stream);
    return (testbed_now_us() - start_us) / TESTBED_WINDOW;
}

/* A wait for a pending event also slows the call that queues a copy behind it. */
static double wait_and_copy_us(struct testbed *testbed, struct trial trial) {
    testbed_ask_partner(testbed, PRIMITIVE_HOLD_EVENT, 0);
    const double start_us = testbed_now_us();
    for (int i = 0; i < TESTBED_WINDOW; i++) {
        testbed_require(
            testbed, testbed->adapter->stream_wait_event(testbed->stream, testbed->partners_event),
            "waiting for the other process's event");
        testbed_enqueue(testbed, testbed->stream, trial.primitive, trial.bytes);
    }
    const double elapsed_us = testbed_now_us() - start_us;
    testbed_ask_partner(testbed, PRIMITIVE_RELEASE_EVENT, 0);
    testbed_synchronize(testbed, testbed->stream);
    return elapsed_us / TESTBED_WINDOW;
}

void measure_ipc_events(struct testbed *testbed) {
    const struct trial copy = {PRIMITIVE_D2D, TESTBED_SMALL_BYTES};
    if (testbed->partners_event == NULL) {
        testbed_require(testbed,
                        testbed->adapter->ipc_open_event(&testbed->shared->partners_event,
                                                         &testbed->partners_event),
                        "opening the other process's event");
    }
    testbed_record(testbed, FIGURE_IPC_RECORD_US, testbed_median_us(testbed, record_us, copy));
    testbed_record(testbed, FIGURE_STREAM_RECORD_US,
                   testbed_median_us(testbed, stream_record_us, copy));
    testbed_record(testbed, FIGURE_IPC_WAIT_US,
                   testbed_median_us(testbed, wait_and_copy_us, copy) -
                       testbed->shared->figures[FIGURE_LAUNCH_US]);
}
