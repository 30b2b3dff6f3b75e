/* How fast large copies go. */
#include "real/calibrate/testbed.h"

#include "real/common/pages.h"

#include <string.h>

static double both_ways_us(struct testbed *testbed, struct trial trial) {
    device_stream second = NULL;
    testbed_require(testbed, testbed->adapter->stream_create(CW_STREAM_NON_BLOCKING, &second),
                    "creating a stream");
    const double start_us = testbed_now_us();
    testbed_enqueue(testbed, testbed->stream, PRIMITIVE_H2D, trial.bytes);
    testbed_enqueue(testbed, second, PRIMITIVE_D2H, trial.bytes);
    testbed_synchronize(testbed, testbed->stream);
    testbed_synchronize(testbed, second);
    const double elapsed_us = testbed_now_us() - start_us;
    testbed_require(testbed, testbed->adapter->stream_destroy(second), "destroying a stream");
    return elapsed_us;
}

static double cpu_copy_us(struct testbed *testbed, struct trial trial) {
    const double start_us = testbed_now_us();
    memcpy(pages_pointer(testbed->pinned[0]), pages_pointer(testbed->pageable), trial.bytes);
    return testbed_now_us() - start_us;
}

/* What a chunk loses to chunks that go the other way, beyond its share of the link. They are large
 * enough that the hosts keep ahead. */
static void measure_both_ways_latency(struct testbed *testbed) {
    const double *figures = testbed->shared->figures;
    const struct trial chunks = {PRIMITIVE_H2D_WINDOW, 128 * CW_KIB};
    const double lost_us = testbed_median_us(testbed, testbed_beside_d2h_window_us, chunks) -
                           testbed_median_us(testbed, testbed_whole_us, chunks);
    const double us_per_kb = 2 / figures[FIGURE_PCIE_BOTH_WAYS_GBS] - 1 / figures[FIGURE_PCIE_GBS];
    testbed_record(testbed, FIGURE_BOTH_WAYS_US,
                   lost_us / TESTBED_WINDOW - MAX(us_per_kb, 0) * (double)chunks.bytes / 1000);
}

/* At about the size of a ring of staging buffers. Far larger copies wait for the host's memory. */
static void measure_link(struct testbed *testbed) {
    const double *figures = testbed->shared->figures;
    const double one_way_gbs = MAX(figures[FIGURE_H2D_GBS], figures[FIGURE_D2H_GBS]);
    const struct trial ring = {PRIMITIVE_NOTHING, MIN(4 * CW_MIB, testbed->options->large_bytes)};
    const double flow_us = testbed_median_us(testbed, both_ways_us, ring) - figures[FIGURE_H2D_US];
    const double both_gbs = flow_us > 0 ? testbed_gbs(2 * ring.bytes, flow_us) : 0;
    if (one_way_gbs > 0) {
        testbed_record(testbed, FIGURE_PCIE_BOTH_WAYS_GBS, MAX(both_gbs, one_way_gbs));
        testbed_record(testbed, FIGURE_PCIE_GBS, one_way_gbs);
        measure_both_ways_latency(testbed);
    }
}

void measure_rates(struct testbed *testbed) {
    const struct trial large = {PRIMITIVE_NOTHING, testbed->options->large_bytes};
    testbed_record_line(testbed, PRIMITIVE_H2D, FIGURE_H2D_GBS, FIGURE_H2D_US);
    testbed_record_line(testbed, PRIMITIVE_D2H, FIGURE_D2H_GBS, FIGURE_D2H_US);
    testbed_record_line(testbed, PRIMITIVE_D2D, FIGURE_D2D_GBS, FIGURE_D2D_US);
    testbed_record_line(testbed, PRIMITIVE_PAGEABLE_H2D, FIGURE_PAGEABLE_H2D_GBS, FIGURE_COUNT);
    testbed_record_line(testbed, PRIMITIVE_PAGEABLE_D2H, FIGURE_PAGEABLE_D2H_GBS, FIGURE_COUNT);
    testbed_record_line(testbed, PRIMITIVE_KERNEL_H2D, FIGURE_KERNEL_HOST_GBS, FIGURE_KERNEL_US);
    testbed_record(testbed, FIGURE_CPU_COPY_GBS,
                   testbed_gbs(large.bytes, testbed_median_us(testbed, cpu_copy_us, large)));
    measure_link(testbed);
}
