#include "model/explore/budget.h"

#include <inttypes.h>

#define FIRST_REPORT_SECONDS 1.0
#define REPORT_INTERVAL_SECONDS 0.25

void budget_begin(struct budget *budget, const struct search_options *options) {
    *budget = (struct budget){.options = *options,
                              .start_microseconds = g_get_monotonic_time(),
                              .reported_seconds = FIRST_REPORT_SECONDS - REPORT_INTERVAL_SECONDS};
}

double budget_seconds(const struct budget *budget) {
    return (double)(g_get_monotonic_time() - budget->start_microseconds) / G_USEC_PER_SEC;
}

bool budget_stop(struct budget *budget, const char *format, ...) {
    if (!budget_is_spent(budget)) {
        va_list arguments;
        va_start(arguments, format);
        g_vsnprintf(budget->reason, sizeof budget->reason, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool budget_allows(struct budget *budget, uint64_t bytes) {
    const struct search_options *options = &budget->options;
    struct search_stats *stats = &budget->stats;
    bytes += budget->standing_bytes;
    stats->bytes = MAX(stats->bytes, bytes);
    stats->seconds = budget_seconds(budget);
    if (options->on_progress != NULL &&
        stats->seconds >= budget->reported_seconds + REPORT_INTERVAL_SECONDS) {
        budget->reported_seconds = stats->seconds;
        options->on_progress(stats, options->user);
    }
    if (options->interrupted != NULL && *options->interrupted) {
        return budget_stop(budget, "the search was interrupted");
    }
    if (options->timeout_seconds > 0 && stats->seconds > options->timeout_seconds) {
        return budget_stop(budget, "the search reached its bound of %g s",
                           options->timeout_seconds);
    }
    if (options->max_bytes > 0 && bytes > options->max_bytes) {
        return budget_stop(budget, "the search reached its bound of %" PRIu64 " bytes of memory",
                           options->max_bytes);
    }
    return !budget_is_spent(budget);
}
