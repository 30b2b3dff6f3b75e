/* One node: its GPUs and NICs, and how they reach each other. Every node of a run is alike. */
#ifndef HARNESS_TOPOLOGY_TOPOLOGY_H
#define HARNESS_TOPOLOGY_TOPOLOGY_H

#include "harness/error.h"
#include "harness/topology/limits.h"

#include <stdint.h>

struct topology;

/* Under `causeway exec`, the file that `here` stands for. */
#define TOPOLOGY_HERE_VARIABLE "CAUSEWAY_EXEC_TOPOLOGY"

/* `name_or_path` is a shipped name, `here`, or a file in any format that we read. */
struct topology *topology_load(const char *name_or_path, GError **error);

/* The same from a file's contents. `name` is what the topology and its errors are called. */
struct topology *topology_load_text(const char *name, const char *text, GError **error);

void topology_free(struct topology *topology);

/* Sorted. The caller frees them with g_strfreev. */
char **topology_shipped_names(void);

/* Whether `topology_load` takes this for a shipped name or `here`, and not for a path. */
bool topology_is_named(const char *name_or_path);

/* As it was asked for. */
const char *topology_name(const struct topology *topology);

/* One line about the machine, or "". */
const char *topology_description(const struct topology *topology);

/* "hwloc", "nccl" or "nvidia-smi". */
const char *topology_format(const struct topology *topology);

/* Self-contained UTF-8 from which `topology_load_text` makes the same topology. */
const char *topology_text(const struct topology *topology);

/* Whatever the format was, as hwloc XML 2.0. The caller frees it. */
char *topology_export_hwloc(const struct topology *topology);

/* What the source did not say, as sentences. The list ends with null. */
const char *const *topology_assumptions(const struct topology *topology);

/* GPUs are numbered by bus id. */
int topology_gpu_count(const struct topology *topology);
int topology_nic_count(const struct topology *topology);
int topology_rdma_nic_count(const struct topology *topology);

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

/* How many such nodes share one NVLink domain: 1 unless the source says more. */
int topology_domain_nodes(const struct topology *topology);

/* Whether NVLink could join this node to others, which takes every GPU on NVSwitch. */
bool topology_check_domain(const struct topology *topology, int domain_nodes, GError **error);

/* "NV#", between GPUs on different nodes of one domain. */
const char *topology_fabric_class(const struct topology *topology, int gpu, int other_gpu);

/* The NIC that a rank on this GPU uses: the closest, with RDMA if any NIC has it. -1 for none. */
int topology_nearest_nic(const struct topology *topology, int gpu);

/* The NICs that a rank may choose from, its rails: those with RDMA, or all if none has it. Rail 0
 * is the GPU's nearest, and the others follow it in a circle. */
uint32_t topology_rail_count(const struct topology *topology);
int topology_rail(const struct topology *topology, int gpu, uint32_t rail);

/* "PIX", "PXB", "PHB", "NODE" or "SYS". */
const char *topology_nic_path_class(const struct topology *topology, int gpu, int nic);

#endif
