/* Getting a topology out of libhwloc, quickly and whatever the file holds. */
#ifndef HARNESS_TOPOLOGY_HWLOC_SESSION_H
#define HARNESS_TOPOLOGY_HWLOC_SESSION_H

#include "harness/topology/internal.h"

#include <hwloc.h>

/* Loads XML of version 1, 2 or 3 with all its I/O. Null, with `error`, if libhwloc cannot. */
hwloc_topology_t session_load(const struct xml_element *root, bool trusted, GError **error);

/* This machine as XML. The caller frees it. */
char *session_describe_here(GError **error);

/* Adds NVLinks and xGMI links from the distance matrices. A GPU's `userdata` is its part. */
void session_read_links(struct topology *topology, hwloc_topology_t machine);

#endif
