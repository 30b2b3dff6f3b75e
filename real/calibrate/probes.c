/* Times that no figure of a profile holds. Each series differs from its neighbour in one respect,
 * so that their difference shows a cost that the model lacks. */
#include "real/calibrate/testbed.h"

#include "real/common/pages.h"

#include <string.h>

static double copy_staged_us(const struct testbed *testbed, cw_ptr from, uint64_t bytes) {
    const double start_us = testbed_now_us();
    memcpy(pages_pointer(testbed->pageable), pages_pointer(from), bytes);
    return testbed_now_us() - start_us;
}

static double cpu_copy_us(struct testbed *testbed, struct trial trial) {
    return copy_staged_us(testbed, testbed->pinned[1], trial.bytes);
}

/* The partner writes what is this process's second buffer. */
static double cpu_copy_after_us(struct testbed *testbed, struct trial trial) {
    testbed_ask_partner(testbed, trial.primitive, trial.bytes);
    return copy_staged_us(testbed, testbed->pinned[1], trial.bytes);
}

static double after_cpu_us(struct testbed *testbed, struct trial trial) {
    testbed_ask_partner(testbed, PRIMITIVE_CPU_WRITE, trial.bytes);
    return testbed_whole_us(testbed, trial);
}

static double both_at_once_us(struct testbed *testbed, struct trial trial) {
    return testbed_together_us(testbed, trial, trial.primitive);
}

static const struct series {
    const char *name;
    testbed_measure measure;
    enum primitive primitive;
    bool is_near_inline; /* it has more sizes, around those that a driver sends with the command */
} all_series[] = {
    {"cpu-copy-cached", cpu_copy_us, PRIMITIVE_NOTHING, false},
    {"cpu-copy-after-cpu", cpu_copy_after_us, PRIMITIVE_CPU_WRITE, false},
    {"cpu-copy-after-gpu", cpu_copy_after_us, PRIMITIVE_D2H, false},
    {"h2d", testbed_whole_us, PRIMITIVE_H2D, true},
    {"h2d-after-cpu", after_cpu_us, PRIMITIVE_H2D, true},
    {"h2d-after-kernel", testbed_after_kernel_us, PRIMITIVE_H2D, true},
    {"d2h", testbed_whole_us, PRIMITIVE_D2H, true},
    {"d2h-after-kernel", testbed_after_kernel_us, PRIMITIVE_D2H, true},
    {"h2d-window", testbed_whole_us, PRIMITIVE_H2D_WINDOW, false},
    {"d2h-window", testbed_whole_us, PRIMITIVE_D2H_WINDOW, false},
    {"both-windows", testbed_beside_d2h_window_us, PRIMITIVE_H2D_WINDOW, false},
    {"out-and-back", testbed_whole_us, PRIMITIVE_OUT_AND_BACK, false},
    {"exchange", both_at_once_us, PRIMITIVE_OUT_AND_BACK, false},
};

void measure_probes(struct testbed *testbed) {
    static const struct {
        uint64_t kib;
        bool is_near_inline;
    } sizes[] = {{4, false}, {16, true}, {24, true},   {28, true},   {32, false},
                 {48, true}, {64, true}, {128, false}, {1024, false}};
    G_STATIC_ASSERT(G_N_ELEMENTS(all_series) * G_N_ELEMENTS(sizes) <= PROBES_MAX);
    struct testbed_state *shared = testbed->shared;
    for (size_t i = 0; i < G_N_ELEMENTS(all_series); i++) {
        const struct series *series = &all_series[i];
        for (size_t j = 0; j < G_N_ELEMENTS(sizes); j++) {
            const struct trial trial = {series->primitive, sizes[j].kib * CW_KIB};
            if ((series->is_near_inline || !sizes[j].is_near_inline) &&
                trial.bytes <= testbed->options->large_bytes) {
                shared->probes[shared->probe_count++] = (struct probe){
                    series->name, trial.bytes, testbed_spread(testbed, series->measure, trial)};
            }
        }
    }
}
