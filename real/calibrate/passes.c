/* A core's speed can change by half for many milliseconds, as other work comes and goes on its
 * other hardware thread. So short times are measured in passes that lie apart. */
#include "real/calibrate/testbed.h"

#include <string.h>

enum { REPEATS_IN_PASS = 5, PAUSE_US = 20000 };

/* It is times that add up, so rates take the harmonic mean. */
static void record_mean(struct testbed *testbed, enum figure figure, GArray *values) {
    double sum = 0;
    for (guint i = 0; i < values->len; i++) {
        const double value = g_array_index(values, double, i);
        sum += figure_is_rate(figure) ? 1 / value : value;
    }
    const struct spread spread = spread_of_middle(&g_array_index(values, double, 0), values->len);
    testbed->noise_percent = 0;
    testbed_note_noise(testbed, &spread);
    testbed_record(testbed, figure, figure_is_rate(figure) ? values->len / sum : sum / values->len);
}

void testbed_measure_in_passes(struct testbed *testbed, void (*measure_once)(struct testbed *)) {
    const int passes = testbed->repeats;
    GArray *values[FIGURE_COUNT];
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        values[figure] = g_array_new(FALSE, FALSE, sizeof(double));
    }
    testbed->repeats = MIN(passes, REPEATS_IN_PASS);
    for (int pass = 0; pass < passes; pass++) {
        memset(testbed->is_new, 0, sizeof testbed->is_new);
        g_usleep(PAUSE_US);
        measure_once(testbed);
        for (int figure = 0; figure < FIGURE_COUNT; figure++) {
            if (testbed->is_new[figure]) {
                g_array_append_val(values[figure], testbed->shared->figures[figure]);
            }
        }
    }
    testbed->repeats = passes;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (values[figure]->len > 0) {
            record_mean(testbed, figure, values[figure]);
        }
        g_array_unref(values[figure]);
    }
}
