/* Rank 0's part in a run under a launcher. */
#ifndef REAL_CLUSTER_LEADER_H
#define REAL_CLUSTER_LEADER_H

#include "real/cluster/cluster.h"

/* As real_run. `number` tells the followers which of the command's runs this is. */
struct result *leader_run(struct cluster *cluster, unsigned number, const struct run *run,
                          const struct real_options *options, GError **error);

#endif
