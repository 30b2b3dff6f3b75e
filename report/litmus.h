/* The table of litmus tests. */
#ifndef REPORT_LITMUS_H
#define REPORT_LITMUS_H

#include "harness/litmus/table.h"
#include "harness/record/json.h"
#include "report/text.h"

json_t *report_litmus_json(const GArray *table, const char *backend);
void report_litmus_text(GString *out, const GArray *table, const char *backend,
                        const struct text_style *style);

#endif
