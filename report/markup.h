/* XML and HTML in which users' text stays text. */
#ifndef REPORT_MARKUP_H
#define REPORT_MARKUP_H

#include <glib.h>

/* Like printf, with every argument escaped for an element or a quoted attribute. What XML forbids,
 * such as control characters and bytes that are not UTF-8, becomes a replacement character. */
void markup_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
