/* The pictures of the analyses, as inline SVG. report/analyses/sheet.c has their styles. */
#ifndef REPORT_HTML_CHARTS_H
#define REPORT_HTML_CHARTS_H

#include "harness/record/json.h"

/* A bar for each {"label", "ranges"}, on a logarithmic scale of bytes. Ranges are as in a sweep's
 * document, and may have a "label" to show in place of their path. */
void html_append_map(GString *out, const json_t *bars, const char *quantity);

/* Latency and bandwidth by size. `measured` may be null, and `crossover_size` 0. */
void html_append_curves(GString *out, const json_t *predicted, const json_t *measured,
                        uint64_t crossover_size);

/* Whether there is a point at this index, on the same curve as the one before: with its "name". */
bool curve_continues(const json_t *points, size_t index);

#endif
