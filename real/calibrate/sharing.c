/* What it costs when two processes take turns on one GPU. */
#include "real/calibrate/testbed.h"

/* The partner's work is meant to outlast any time slice, and to have begun before ours. */
enum { BUSY_US = 12000, HEAD_START_US = 50 };

static double switch_us(struct testbed *testbed, struct trial trial) {
    return testbed_median_us(testbed, testbed_after_kernel_us, trial) -
           testbed_median_us(testbed, testbed_whole_us, trial);
}

/* The driver does small copies without a copy engine, so they wait for the GPU as kernels do. */
static void record_inline_bytes(struct testbed *testbed, enum figure figure,
                                enum primitive primitive) {
    const double context_switch_us = testbed->shared->figures[FIGURE_CONTEXT_SWITCH_US];
    uint64_t waits = 0;
    uint64_t does_not = CW_MIB;
    while (does_not - waits > 1) {
        const uint64_t bytes = (waits + does_not) / 2;
        if (switch_us(testbed, (struct trial){primitive, bytes}) > context_switch_us / 2) {
            waits = bytes;
        } else {
            does_not = bytes;
        }
    }
    testbed->noise_percent = 0; /* it is far less than a wait */
    testbed_record(testbed, figure, (double)waits);
}

/* From when the partner gets busy until a small copy of ours has ended. */
static double beside_busy_partner_us(struct testbed *testbed, struct trial trial) {
    const double busy_bytes = testbed->shared->figures[FIGURE_D2D_GBS] * 1000 * BUSY_US;
    testbed_ask_partner(testbed, trial.primitive, trial.bytes);
    const double start_us = testbed_now_us();
    testbed_start_partner(testbed, PRIMITIVE_D2D_TRAIN, (uint64_t)busy_bytes);
    while (testbed_now_us() < start_us + HEAD_START_US) {
        /* A sleep would be far longer. */
    }
    testbed_whole_us(testbed, trial);
    const double elapsed_us = testbed_now_us() - start_us;
    testbed_await_partner(testbed);
    return elapsed_us;
}

void measure_sharing(struct testbed *testbed) {
    const double *figures = testbed->shared->figures;
    const struct trial small = {PRIMITIVE_D2D, sizeof(uint64_t)};
    const double context_switch_us = switch_us(testbed, small);
    testbed_record(testbed, FIGURE_CONTEXT_SWITCH_US, context_switch_us);
    if (context_switch_us <= figures[FIGURE_D2D_US]) {
        return;
    }
    testbed_record(testbed, FIGURE_TIME_SLICE_US,
                   testbed_median_us(testbed, beside_busy_partner_us, small) - context_switch_us -
                       2 * figures[FIGURE_D2D_US]);
    record_inline_bytes(testbed, FIGURE_INLINE_H2D_BYTES, PRIMITIVE_H2D);
    record_inline_bytes(testbed, FIGURE_INLINE_D2H_BYTES, PRIMITIVE_D2H);
    record_inline_bytes(testbed, FIGURE_INLINE_BUSY_BYTES, PRIMITIVE_H2D_BEHIND_COPY);
}
