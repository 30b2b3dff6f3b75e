/* Measured latency and bandwidth, in the columns of the OSU micro-benchmarks. */
#ifndef REPORT_MEASUREMENTS_H
#define REPORT_MEASUREMENTS_H

#include "report/text.h"

/* Comment lines that say what ran and where, and then the columns' names. */
void measurement_append_heading(GString *out, const struct record *record,
                                const struct text_style *style);
void measurement_append_columns(GString *out);
void measurement_append_row(GString *out, uint64_t size, double latency_us, double bandwidth_mbs);

/* One of a document's `points`. */
json_t *measurement_to_json(const struct record *record, uint32_t rounds, double latency_us,
                            double bandwidth_mbs);

#endif
