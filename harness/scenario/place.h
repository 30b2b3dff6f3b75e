/* Placements, to and from text: `0,2`, or with nodes `0:0,0:1,1:0`. */
#ifndef HARNESS_SCENARIO_PLACE_H
#define HARNESS_SCENARIO_PLACE_H

#include "harness/scenario/run.h"

/* An array of struct rank_place, on nodes of `gpu_count` GPUs. */
GArray *place_parse(const char *text, int gpu_count, GError **error);

char *place_format(const struct rank_place *places, int rank_count);

int place_node_count(const struct rank_place *places, int rank_count);

/* Fewer than that, if the placement skips a node's number. */
int place_used_node_count(const struct run *run);

#endif
