/* One node: its GPUs and NICs, and how they reach each other. Every node of a run is alike. */
#ifndef HARNESS_TOPOLOGY_TOPOLOGY_H
#define HARNESS_TOPOLOGY_TOPOLOGY_H

#include "harness/error.h"

#include <stdint.h>

struct topology;

/* `name_or_path` is a shipped name, `here`, or a file in any format that we read. */
struct topology *topology_load(const char *name_or_path, GError **error);
void topology_free(struct topology *topology);

/* GPUs are numbered by bus id. */
int topology_gpu_count(const struct topology *topology);
int topology_nic_count(const struct topology *topology);

/* domain << 16 | bus << 8 | device << 3 | function; distinct even if the source gave none. */
uint64_t topology_gpu_bus_id(const struct topology *topology, int gpu);

/* In bytes, or 0 if unknown. */
uint64_t topology_gpu_memory(const struct topology *topology, int gpu);

/* "X", "PIX", "PXB", "PHB", "NODE", "SYS" or "NV#". */
const char *topology_path_class(const struct topology *topology, int gpu, int other_gpu);

/* Whether IPC works between the two; true for a GPU with itself. */
bool topology_are_peers(const struct topology *topology, int gpu, int other_gpu);

/* Why they are or are not peers, as a phrase. */
const char *topology_peer_reason(const struct topology *topology, int gpu, int other_gpu);

bool topology_has_nvswitch(const struct topology *topology);

#endif
