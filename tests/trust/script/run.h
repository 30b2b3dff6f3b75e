/* A script as something that any back end can run. */
#ifndef TESTS_TRUST_SCRIPT_RUN_H
#define TESTS_TRUST_SCRIPT_RUN_H

#include "harness/scenario/run.h"
#include "tests/trust/script/script.h"

/* On one node with two peer GPUs and a NIC. Only the latest run works, as they all share one
 * protocol. Null, with `error`, if its workload is refused. Free it with run_free. */
struct run *script_run_new(const struct script *script, GError **error);

#endif
