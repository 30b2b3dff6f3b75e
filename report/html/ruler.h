/* A logarithmic scale of bytes across a picture. */
#ifndef REPORT_HTML_RULER_H
#define REPORT_HTML_RULER_H

#include <glib.h>
#include <stdint.h>

struct ruler {
    uint64_t from;
    uint64_t to;
    double left;
    double width;
};

/* A size of 0 is drawn an octave below 1. */
double ruler_x(const struct ruler *ruler, uint64_t bytes);

/* A grid line from `top` to `bottom` at each round size, with the size below it. */
void ruler_append(GString *out, const struct ruler *ruler, double top, double bottom);

#endif
