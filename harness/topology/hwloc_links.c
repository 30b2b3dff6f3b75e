/* hwloc gives NVLink and xGMI as matrices of MB/s, among GPUs, NVSwitches and sockets. */
#include "harness/topology/hwloc_session.h"

enum { NVLINK_1_MBS = 20000, NVLINK_MBS = 25000, NVLINK_5_MBS = 50000, XGMI_MBS = 50000 };

static struct part *gpu_of(hwloc_obj_t object) {
    if (object != NULL && object->type == HWLOC_OBJ_OS_DEVICE) {
        object = object->parent;
    }
    struct part *part = object != NULL ? object->userdata : NULL;
    return part != NULL && part->kind == PART_GPU ? part : NULL;
}

static uint64_t entry_mbs(const struct hwloc_distances_s *matrix, unsigned row, unsigned column) {
    return row == column ? 0 : MIN(matrix->values[row * matrix->nbobjs + column], UINT32_MAX);
}

static int most_links(enum gpu_family family) {
    switch (family) {
    case GPU_VOLTA:
        return 6;
    case GPU_AMPERE:
        return 12;
    default:
        return 18;
    }
}

/* Releases of hwloc disagree on what one link is worth, so the GPU's total settles it. */
static uint64_t nvlink_mbs(const struct hwloc_distances_s *matrix, unsigned row) {
    enum gpu_family family = gpu_family_of(gpu_of(matrix->objs[row]));
    uint64_t total = 0;
    for (unsigned column = 0; column < matrix->nbobjs; column++) {
        total += entry_mbs(matrix, row, column);
    }
    if (family == GPU_PASCAL || (total % NVLINK_MBS != 0 && total % NVLINK_1_MBS == 0)) {
        return NVLINK_1_MBS;
    }
    bool too_many = total / NVLINK_MBS > (uint64_t)most_links(family);
    return family == GPU_BLACKWELL || too_many ? NVLINK_5_MBS : NVLINK_MBS;
}

static int link_count(uint64_t mbs, uint64_t link_mbs) {
    return mbs == 0 ? 0 : (int)CLAMP((mbs + link_mbs / 2) / link_mbs, 1, MAX_LINKS_PER_PAIR);
}

static void read_row(struct topology *topology, const struct hwloc_distances_s *matrix,
                     unsigned row) {
    struct part *gpu = gpu_of(matrix->objs[row]);
    uint64_t link_mbs = topology->xgmi ? XGMI_MBS : nvlink_mbs(matrix, row);
    uint64_t to_switches = 0;
    uint64_t to_socket = 0;
    for (unsigned column = 0; column < matrix->nbobjs; column++) {
        hwloc_obj_t far_end = matrix->objs[column];
        uint64_t mbs = entry_mbs(matrix, row, column);
        if (gpu_of(far_end) != NULL) {
            topology_link(topology, gpu, gpu_of(far_end), link_count(mbs, link_mbs));
        } else if (far_end != NULL && far_end->type == HWLOC_OBJ_PCI_DEVICE) {
            to_switches += mbs; /* whatever its ids: some NVSwitches show none */
        } else if (far_end != NULL && far_end->type == HWLOC_OBJ_PACKAGE) {
            to_socket += mbs;
        }
    }
    gpu->switch_links = link_count(to_switches, link_mbs);
    gpu->cpu_links = link_count(to_socket, link_mbs);
}

static bool read_matrix(struct topology *topology, hwloc_topology_t machine, const char *name,
                        bool xgmi) {
    struct hwloc_distances_s *matrix = NULL;
    unsigned count = 1;
    if (hwloc_distances_get_by_name(machine, name, &count, &matrix, 0) != 0 || count == 0) {
        return false;
    }
    topology->xgmi = xgmi;
    for (unsigned row = 0; row < matrix->nbobjs; row++) {
        if (gpu_of(matrix->objs[row]) != NULL) {
            read_row(topology, matrix, row);
        }
    }
    hwloc_distances_release(machine, matrix);
    return true;
}

void session_read_links(struct topology *topology, hwloc_topology_t machine) {
    if (read_matrix(topology, machine, "NVLinkBandwidth", false) ||
        read_matrix(topology, machine, "XGMIBandwidth", true)) {
        return;
    }
    if (topology_gpu_count(topology) > 1 &&
        gpu_family_of(topology_gpu(topology, 0)) >= GPU_PASCAL) {
        topology_assume(topology, "There is no NVLink. hwloc records it only when built with NVML, "
                                  "so `nvidia-smi topo -m` may know better.");
    }
}

int topology_link_nominal_mbs(const struct topology *topology) {
    if (topology->xgmi) {
        return XGMI_MBS;
    }
    switch (gpu_family_of(topology_gpu(topology, 0))) {
    case GPU_PASCAL:
        return NVLINK_1_MBS;
    case GPU_BLACKWELL:
        return NVLINK_5_MBS;
    default:
        return NVLINK_MBS;
    }
}
