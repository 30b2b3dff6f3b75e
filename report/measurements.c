#include "report/measurements.h"

#include <inttypes.h>

void measurement_append_heading(GString *out, const struct record *record,
                                const struct text_style *style) {
    const struct result *result = record->result;
    text_append(out, style, NULL, "# %s\n# Covered: %s\n", result->name, result->coverage);
    for (guint i = 0; i < result->warnings->len; i++) {
        text_append(out, style, NULL, "# Warning: %s\n",
                    (const char *)g_ptr_array_index(result->warnings, i));
    }
    measurement_append_columns(out);
}

void measurement_append_columns(GString *out) {
    g_string_append_printf(out, "%-10s%20s%20s\n", "# Size", "Latency (us)", "Bandwidth (MB/s)");
}

void measurement_append_row(GString *out, uint64_t size, double latency_us, double bandwidth_mbs) {
    g_string_append_printf(out, "%-10" PRIu64 "%20.2f%20.2f\n", size, latency_us, bandwidth_mbs);
}

json_t *measurement_to_json(const struct record *record, uint32_t rounds, double latency_us,
                            double bandwidth_mbs) {
    return json_pack("{sI sf sf sI so}", "size", (json_int_t)record->size, "latency_us", latency_us,
                     "bandwidth_mbs", bandwidth_mbs, "rounds", (json_int_t)rounds, "name",
                     json_of_text(record->result->name));
}
