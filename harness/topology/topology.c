/* Questions about a finished topology. */
#include "harness/topology/internal.h"

#include <inttypes.h>

const char *topology_name(const struct topology *topology) {
    return topology->name;
}

const char *topology_description(const struct topology *topology) {
    return topology->description != NULL ? topology->description : "";
}

const char *topology_format(const struct topology *topology) {
    return topology->format;
}

const char *topology_text(const struct topology *topology) {
    return topology->text;
}

const char *const *topology_assumptions(const struct topology *topology) {
    return (const char *const *)topology->assumptions->pdata;
}

int topology_gpu_count(const struct topology *topology) {
    return (int)topology->gpus->len;
}

int topology_nic_count(const struct topology *topology) {
    return (int)topology->nics->len;
}

const struct part *topology_root(const struct topology *topology) {
    return topology->root;
}

const struct part *topology_gpu(const struct topology *topology, int gpu) {
    g_assert(gpu >= 0 && gpu < topology_gpu_count(topology));
    return topology->gpus->pdata[gpu];
}

const struct part *topology_nic(const struct topology *topology, int nic) {
    g_assert(nic >= 0 && nic < topology_nic_count(topology));
    return topology->nics->pdata[nic];
}

uint64_t topology_gpu_bus_id(const struct topology *topology, int gpu) {
    return topology_gpu(topology, gpu)->bus_id;
}

uint64_t topology_gpu_memory(const struct topology *topology, int gpu) {
    return topology_gpu(topology, gpu)->memory_bytes;
}

const char *topology_nic_name(const struct topology *topology, int nic) {
    return topology_nic(topology, nic)->name;
}

struct pair *topology_pair(const struct topology *topology, const struct part *gpu,
                           const struct part *device) {
    int gpus = topology_gpu_count(topology);
    int column = device->kind == PART_GPU ? device->number : gpus + device->number;
    return &topology->pairs[gpu->number * (gpus + topology_nic_count(topology)) + column];
}

static const struct pair *gpu_pair(const struct topology *topology, int gpu, int other_gpu) {
    return topology_pair(topology, topology_gpu(topology, gpu), topology_gpu(topology, other_gpu));
}

static const struct pair *nic_pair(const struct topology *topology, int gpu, int nic) {
    return topology_pair(topology, topology_gpu(topology, gpu), topology_nic(topology, nic));
}

const char *topology_path_class(const struct topology *topology, int gpu, int other_gpu) {
    return gpu_pair(topology, gpu, other_gpu)->path_class;
}

const char *topology_nic_path_class(const struct topology *topology, int gpu, int nic) {
    return nic_pair(topology, gpu, nic)->path_class;
}

bool topology_are_peers(const struct topology *topology, int gpu, int other_gpu) {
    return gpu_pair(topology, gpu, other_gpu)->peers;
}

const char *topology_peer_reason(const struct topology *topology, int gpu, int other_gpu) {
    return gpu_pair(topology, gpu, other_gpu)->reason;
}

int topology_direct_links(const struct topology *topology, int gpu, int other_gpu) {
    return gpu_pair(topology, gpu, other_gpu)->direct_links;
}

bool topology_has_xgmi(const struct topology *topology) {
    return topology->xgmi;
}

bool topology_has_nvswitch(const struct topology *topology) {
    for (int gpu = 0; gpu < topology_gpu_count(topology); gpu++) {
        if (topology_gpu(topology, gpu)->switch_links > 0) {
            return true;
        }
    }
    return false;
}

/* Lower is better. An Ethernet port for management is no match for a distant RDMA adapter. */
static int nic_rank(const struct topology *topology, int gpu, int nic) {
    int distance = (int)nic_pair(topology, gpu, nic)->path;
    return topology_nic(topology, nic)->rdma ? distance : distance + PATH_SYS;
}

int topology_nearest_nic(const struct topology *topology, int gpu) {
    int nearest = -1;
    for (int nic = 0; nic < topology_nic_count(topology); nic++) {
        if (nearest < 0 || nic_rank(topology, gpu, nic) < nic_rank(topology, gpu, nearest)) {
            nearest = nic;
        }
    }
    return nearest;
}

const struct part *part_ancestor(const struct part *part, enum part_kind kind) {
    while (part != NULL && part->kind != kind) {
        part = part->parent;
    }
    return part;
}

const struct part *part_common_ancestor(const struct part *part, const struct part *other) {
    for (; part != NULL; part = part->parent) {
        for (const struct part *above = other; above != NULL; above = above->parent) {
            if (above == part) {
                return part;
            }
        }
    }
    return NULL;
}

char *part_label(const struct part *part) {
    switch (part->kind) {
    case PART_SOCKET:
        return g_strdup_printf("CPU %d", part->number);
    case PART_NUMA:
        return part->os_id < 0 ? g_strdup("NUMA ?") : g_strdup_printf("NUMA %d", part->os_id);
    case PART_HOST_BRIDGE:
        return g_strdup_printf("host bridge %d", part->number);
    case PART_SWITCH:
        return g_strdup_printf("switch %d", part->number);
    case PART_GPU:
        return g_strdup_printf("GPU %d", part->number);
    case PART_NIC:
        return g_strdup(part->name);
    default:
        return g_strdup("machine");
    }
}

char *bus_id_text(uint64_t bus_id) {
    return g_strdup_printf("%04" PRIx64 ":%02x:%02x.%x", bus_id >> 16,
                           (unsigned)(bus_id >> 8) & 0xff, (unsigned)(bus_id >> 3) & 0x1f,
                           (unsigned)bus_id & 7);
}
