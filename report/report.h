/* Records for other programs and for browsers. Text is in text.h. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "harness/record/record.h"

/* {"schema": 1, "results": [...]}, to which a command may add keys; and the way back. */
json_t *report_json(const GPtrArray *records);
GPtrArray *report_records_from_json(const json_t *document, GError **error);

/* Each appends to `out`. */
void report_append_json(GString *out, const json_t *document);
void report_append_junit(GString *out, const GPtrArray *records);

#endif
