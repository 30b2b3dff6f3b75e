/* Records as one page, with an article for each finding. */
#ifndef REPORT_HTML_FINDINGS_H
#define REPORT_HTML_FINDINGS_H

#include <glib.h>

/* `records` is of struct record. */
void html_append_findings(GString *out, const GPtrArray *records);

#endif
