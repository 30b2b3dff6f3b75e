/* What a launching process sets up for the ranks that it forks: their nodes' memory, and their way
 * to the network. */
#ifndef REAL_LAUNCH_STAGE_H
#define REAL_LAUNCH_STAGE_H

#include "real/launch/children.h"
#include "real/network/directory.h"

struct stage {
    const struct run *run;
    const struct real_options *options;
    enum port_reach reach;
    struct directory *directory;
    struct node_memory nodes[CW_RANKS_MAX]; /* the header is null for those not in use here */
};

/* Close it whether or not this succeeds. */
bool stage_open(struct stage *stage, const struct run *run, const struct real_options *options,
                enum port_reach reach, GError **error);
void stage_close(struct stage *stage);

/* Once for each node, in one process. */
bool stage_create_node(struct stage *stage, int node, GError **error);

/* The rank's node must have its memory. */
bool stage_spawn(struct stage *stage, struct children *children, int rank, GError **error);

#endif
