/* Copies between staging buffers, which are small enough for the CPU's caches to matter. */
#include "real/calibrate/testbed.h"

#include "real/common/pages.h"

#include <string.h>
#include <unistd.h>

/* As in a pipeline, each copy has the next slot of a ring. */
enum { SLOT_BYTES = 512 << 10, SLOTS = 4 };

/* From the ring's present slot. */
static uint64_t offset_of(const struct testbed *testbed, int slots_ahead) {
    return (uint64_t)((testbed->slot + slots_ahead) % SLOTS) * SLOT_BYTES;
}

static void enqueue_slot(struct testbed *testbed, enum primitive primitive, int slots_ahead) {
    struct work work = testbed_work(testbed, primitive, SLOT_BYTES);
    work.copy.to += offset_of(testbed, slots_ahead);
    work.copy.from += offset_of(testbed, slots_ahead);
    testbed_require(testbed, testbed->adapter->enqueue(testbed->stream, &work), "queueing a copy");
}

/* The CPU copies a slot that has come from the GPU to another ring. Meanwhile the slot before it
 * goes from there to the GPU, and the next one comes. */
static double relay_us(struct testbed *testbed, struct trial trial) {
    (void)trial;
    testbed->slot = (testbed->slot + 1) % SLOTS;
    enqueue_slot(testbed, PRIMITIVE_H2D, SLOTS - 1);
    enqueue_slot(testbed, PRIMITIVE_D2H, 1);
    const uint64_t offset = offset_of(testbed, 0);
    const double start_us = testbed_now_us();
    memcpy(pages_pointer(testbed->pinned[1] + offset), pages_pointer(testbed->pinned[0] + offset),
           SLOT_BYTES);
    const double elapsed_us = testbed_now_us() - start_us;
    testbed_synchronize(testbed, testbed->stream);
    return elapsed_us;
}

static double after_relay_us(struct testbed *testbed, struct trial trial) {
    relay_us(testbed, trial);
    const double start_us = testbed_now_us();
    enqueue_slot(testbed, trial.primitive, 0);
    testbed_synchronize(testbed, testbed->stream);
    return testbed_now_us() - start_us;
}

static void measure_once(struct testbed *testbed) {
    const double cpu_us =
        testbed_median_us(testbed, relay_us, (struct trial){PRIMITIVE_NOTHING, 0});
    testbed_record(testbed, FIGURE_CPU_CACHED_GBS, testbed_gbs(SLOT_BYTES, cpu_us));
    const double flow_us =
        testbed_median_us(testbed, after_relay_us, (struct trial){PRIMITIVE_H2D, 0}) -
        testbed->shared->figures[FIGURE_H2D_US];
    if (flow_us > 0) {
        testbed_record(testbed, FIGURE_H2D_CACHED_GBS, testbed_gbs(SLOT_BYTES, flow_us));
    }
}

void measure_staging(struct testbed *testbed) {
    if (testbed->options->large_bytes < (uint64_t)SLOTS * SLOT_BYTES) {
        return;
    }
    /* A core's own cache has to hold the source and the target. */
    const long cache_bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    testbed_record(testbed, FIGURE_CACHED_BYTES, MAX((double)cache_bytes / 2, SLOT_BYTES));
    testbed_measure_in_passes(testbed, measure_once);
}
