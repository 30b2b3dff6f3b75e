/* What `causeway topo` prints. */
#ifndef REPORT_TOPOLOGY_H
#define REPORT_TOPOLOGY_H

#include "harness/topology/topology.h"

#include <jansson.h>

/* The caller frees it. */
char *report_topology_text(const struct topology *topology);

json_t *report_topology_json(const struct topology *topology);

#endif
