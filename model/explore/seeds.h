/* The order in which sources are tried as seeds of a stubborn set. It keeps the sources of one
 * connection together, so that the search finishes with one before it branches in the next, and it
 * lets applications go on only when nothing else can move. */
#ifndef MODEL_EXPLORE_SEEDS_H
#define MODEL_EXPLORE_SEEDS_H

#include "model/explore/footprints.h"

/* Replaces `seeds` with every source but SOURCE_QUIET. */
void seeds_order(const struct footprints *footprints, id_list *seeds);

#endif
