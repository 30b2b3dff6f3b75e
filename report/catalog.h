/* What `list` shows. A catalog is a JSON object with any of the arrays "protocols", "workloads",
 * "topologies" and "machine", whose entries these functions make. */
#ifndef REPORT_CATALOG_H
#define REPORT_CATALOG_H

#include "harness/record/json.h"
#include "harness/scenario/run.h"

json_t *catalog_protocol_json(const cw_protocol *protocol);
json_t *catalog_workload_json(const cw_workload *workload);
json_t *catalog_topology_json(const struct topology *topology);
json_t *catalog_machine_json(void);

void catalog_append_text(GString *out, const json_t *catalog, bool explained);

#endif
