/* The part of every rank but 0 in the runs under a launcher. */
#ifndef REAL_CLUSTER_FOLLOWER_H
#define REAL_CLUSTER_FOLLOWER_H

#include "real/cluster/cluster.h"

/* Resolves the command's run of that number, and the options to run it with. */
typedef struct run *(*follower_resolver)(unsigned number, struct real_options *options, void *user,
                                         GError **error);

/* Takes part in each run that the leader asks for. False if the leader has gone silent. */
bool follower_serve(struct cluster *cluster, follower_resolver resolve, void *user, GError **error);

#endif
