/* Questions about a finished topology. */
#include "harness/topology/topology.h"

#include "harness/topology/tables.h"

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

uint64_t topology_gpu_bus_id(const struct topology *topology, int gpu) {
    return numbered_part(topology->gpus, gpu)->bus_id;
}

uint64_t topology_gpu_memory(const struct topology *topology, int gpu) {
    return numbered_part(topology->gpus, gpu)->memory_bytes;
}

static const struct pair *gpu_pair(const struct topology *topology, int gpu, int other_gpu) {
    return topology_pair(topology, numbered_part(topology->gpus, gpu),
                         numbered_part(topology->gpus, other_gpu));
}

static const struct pair *nic_pair(const struct topology *topology, int gpu, int nic) {
    return topology_pair(topology, numbered_part(topology->gpus, gpu),
                         numbered_part(topology->nics, nic));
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

bool topology_has_nvswitch(const struct topology *topology) {
    for (int gpu = 0; gpu < topology_gpu_count(topology); gpu++) {
        if (numbered_part(topology->gpus, gpu)->switch_links > 0) {
            return true;
        }
    }
    return false;
}

int topology_domain_nodes(const struct topology *topology) {
    return MAX(topology->domain_nodes, 1);
}

bool topology_check_domain(const struct topology *topology, int domain_nodes, GError **error) {
    for (int gpu = 0; domain_nodes > 1 && gpu < topology_gpu_count(topology); gpu++) {
        if (numbered_part(topology->gpus, gpu)->switch_links == 0) {
            return bad_input(error,
                             "an NVLink domain of %d nodes needs every GPU on NVSwitch, and GPU %d "
                             "has no link to one",
                             domain_nodes, gpu);
        }
    }
    return true;
}

const char *topology_fabric_class(const struct topology *topology, int gpu, int other_gpu) {
    return gpu_pair(topology, gpu, other_gpu)->fabric_class;
}

/* Lower is better. An Ethernet port for management is no match for a distant RDMA adapter. */
static int nic_rank(const struct topology *topology, int gpu, int nic) {
    int distance = (int)nic_pair(topology, gpu, nic)->path;
    return numbered_part(topology->nics, nic)->rdma ? distance : distance + PATH_SYS;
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

int topology_rdma_nic_count(const struct topology *topology) {
    int count = 0;
    for (int nic = 0; nic < topology_nic_count(topology); nic++) {
        count += numbered_part(topology->nics, nic)->rdma;
    }
    return count;
}

uint32_t topology_rail_count(const struct topology *topology) {
    const int with_rdma = topology_rdma_nic_count(topology);
    return (uint32_t)(with_rdma > 0 ? with_rdma : topology_nic_count(topology));
}

int topology_rail(const struct topology *topology, int gpu, uint32_t rail) {
    int nic = topology_nearest_nic(topology, gpu);
    const bool has_rdma = numbered_part(topology->nics, nic)->rdma;
    while (rail > 0) {
        nic = (nic + 1) % topology_nic_count(topology);
        rail -= numbered_part(topology->nics, nic)->rdma == has_rdma;
    }
    return nic;
}
