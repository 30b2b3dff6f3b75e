/* The frame of a self-contained page: it has no script, and loads nothing.
 *
 * Write the body with markup_append. The frame styles headings, tables, `pre`, `svg` text, a
 * scrolling `figure`, and the classes `pass`, `fail`, `incomplete` and `muted`. It follows the
 * reader's light or dark scheme through these CSS variables: --ink, --muted, --line, --paper,
 * --panel, --pass, --fail, --incomplete and --accent.
 */
#ifndef REPORT_HTML_PAGE_H
#define REPORT_HTML_PAGE_H

#include "report/markup.h"

/* `style` is more CSS, or null. */
void html_page_begin(GString *out, const char *title, const char *style);
void html_page_end(GString *out);

#endif
