#include "analysis/forecast.h"

#include "analysis/subject.h"
#include "harness/pool/interrupt.h"

const char *forecast(const struct scenario *scenario, const struct profile *profile,
                     struct timing_point *point) {
    if (interrupt_requested) {
        return "interrupted";
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(owned_run) run =
        timing_is_available(&error) ? timing_resolve(scenario, &error) : NULL;
    if (run != NULL && timing_predict(run, profile, point, &error)) {
        return NULL;
    }
    if (error->code == EXIT_FINDING) {
        return "the workload fails when it is run for timing";
    }
    return g_intern_string(error->message);
}
