/* What it costs to make events, memory and IPC mappings. */
#include "real/calibrate/testbed.h"

#include "real/common/pages.h"

/* These three give the mean of making a thing and giving it back. */

static double create_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    device_event event = NULL;
    const double start_us = testbed_now_us();
    testbed_require(testbed, testbed->adapter->event_create(CW_EVENT_DISABLE_TIMING, &event),
                    "creating an event");
    testbed_require(testbed, testbed->adapter->event_destroy(event), "destroying an event");
    return (testbed_now_us() - start_us) / 2;
}

static double allocate_us(struct testbed *testbed, struct trial trial) {
    cw_ptr address = 0;
    const double start_us = testbed_now_us();
    testbed_require(testbed, testbed->adapter->allocate(CW_DEVICE, trial.bytes, &address),
                    "allocating");
    testbed_require(testbed, testbed->adapter->release(CW_DEVICE, address), "freeing");
    return (testbed_now_us() - start_us) / 2;
}

static double register_us(struct testbed *testbed, struct trial trial) {
    const cw_ptr address = pages_round_up(testbed->pageable);
    const double start_us = testbed_now_us();
    testbed_require(testbed, testbed->adapter->host_register(address, trial.bytes), "registering");
    testbed_require(testbed, testbed->adapter->host_unregister(address), "unregistering");
    return (testbed_now_us() - start_us) / 2;
}

static double export_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    cw_ipc_handle handle;
    const double start_us = testbed_now_us();
    testbed_require(testbed, testbed->adapter->ipc_export(testbed->device[0], &handle),
                    "exporting memory");
    return testbed_now_us() - start_us;
}

static double open_and_close_us(struct testbed *testbed, bool time_the_open) {
    cw_ptr address = 0;
    const double start_us = testbed_now_us();
    testbed_require(testbed,
                    testbed->adapter->ipc_open(&testbed->shared->partners_memory, &address),
                    "opening the other process's memory");
    const double opened_us = testbed_now_us();
    testbed_require(testbed, testbed->adapter->ipc_close(address),
                    "closing the other process's memory");
    return time_the_open ? opened_us - start_us : testbed_now_us() - opened_us;
}

static double open_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    return open_and_close_us(testbed, true);
}

static double close_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    return open_and_close_us(testbed, false);
}

void measure_resources(struct testbed *testbed) {
    const struct trial small = {PRIMITIVE_NOTHING, TESTBED_SMALL_BYTES};
    const struct trial large = {PRIMITIVE_NOTHING, 4 * CW_MIB};
    testbed_record(testbed, FIGURE_CREATE_US, testbed_median_us(testbed, create_us, small));
    testbed_record(testbed, FIGURE_REGISTER_US, testbed_median_us(testbed, register_us, small));
    testbed_record(testbed, FIGURE_ALLOCATE_US, testbed_median_us(testbed, allocate_us, large));
    testbed_record(testbed, FIGURE_IPC_EXPORT_US, testbed_median_us(testbed, export_us, small));
    testbed_record(testbed, FIGURE_IPC_OPEN_US, testbed_median_us(testbed, open_us, small));
    testbed_record(testbed, FIGURE_IPC_CLOSE_US, testbed_median_us(testbed, close_us, small));
}
