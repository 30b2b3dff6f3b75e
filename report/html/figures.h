/* The parts of a finding's article. Each appends its heading too, or nothing if it has nothing. */
#ifndef REPORT_HTML_FIGURES_H
#define REPORT_HTML_FIGURES_H

#include "harness/record/record.h"

/* The machine, with the way between the finding's two ranks lit. */
void html_append_topology(GString *out, const struct record *record, const struct finding *finding);

/* The story, with a lane for each rank's host, streams and NIC. */
void html_append_sequence(GString *out, const struct finding *finding);

/* The lines around the finding, its accesses and its waits. */
void html_append_sources(GString *out, const struct finding *finding);

#endif
