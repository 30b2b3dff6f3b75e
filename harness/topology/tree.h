/* The hardware behind the path classes, for pictures and timing. The levels are always machine,
 * socket, NUMA node, host bridge, any number of switches, and a GPU or NIC. Only what leads to a
 * GPU or NIC is in the tree. */
#ifndef HARNESS_TOPOLOGY_TREE_H
#define HARNESS_TOPOLOGY_TREE_H

#include "harness/topology/topology.h"

enum part_kind {
    PART_MACHINE,
    PART_SOCKET,
    PART_NUMA,
    PART_HOST_BRIDGE,
    PART_SWITCH,
    PART_GPU,
    PART_NIC,
};

enum {
    VENDOR_AMD = 0x1022,
    VENDOR_ATI = 0x1002,
    VENDOR_INTEL = 0x8086,
    VENDOR_MELLANOX = 0x15b3,
    VENDOR_NVIDIA = 0x10de,
};

/* Zero where the source does not say. */
struct pci_id {
    uint16_t vendor;
    uint16_t device;
};

struct part {
    enum part_kind kind;
    int number; /* among the parts of its kind, from 0; for a GPU or NIC, its usual number */
    int os_id;  /* of a socket or NUMA node, or -1 if unknown */
    struct part *parent;
    GPtrArray *children; /* of struct part */

    char *name; /* a GPU's model or a NIC's name; null if unknown */
    uint64_t bus_id;
    struct pci_id id;
    uint16_t pci_class;
    struct pci_id root_port; /* of a part directly under a host bridge */
    double link_gbs;         /* the PCIe link to its parent, as the source gives it, or 0 */

    uint64_t memory_bytes; /* of a GPU */
    int switch_links;      /* a GPU's NVLinks to NVSwitches */
    int cpu_links;         /* a GPU's NVLinks to its socket */
    bool rdma;             /* of a NIC */
    double wire_gbs;       /* a NIC's line rate, or 0 */
};

/* The generations that peer access and timing tell apart. */
enum chipset {
    CHIPSET_UNKNOWN,
    CHIPSET_WESTMERE, /* and Nehalem: PCIe comes from I/O hubs */
    CHIPSET_SANDY_BRIDGE,
    CHIPSET_IVY_BRIDGE,
    CHIPSET_HASWELL,
    CHIPSET_BROADWELL,
    CHIPSET_SKYLAKE,         /* to Ice Lake */
    CHIPSET_SAPPHIRE_RAPIDS, /* and later */
    CHIPSET_INTEL_CLIENT,
    CHIPSET_AMD,
    CHIPSET_POWER8,
    CHIPSET_POWER9,
};

enum gpu_family {
    GPU_UNKNOWN,
    GPU_FERMI,
    GPU_KEPLER, /* and Maxwell */
    GPU_PASCAL,
    GPU_VOLTA,  /* and Turing */
    GPU_AMPERE, /* and Ada */
    GPU_HOPPER,
    GPU_BLACKWELL,
};

const struct part *topology_root(const struct topology *topology);
const struct part *topology_gpu(const struct topology *topology, int gpu);
const struct part *topology_nic(const struct topology *topology, int nic);

/* The part itself or its nearest ancestor of that kind; null if there is none. */
const struct part *part_ancestor(const struct part *part, enum part_kind kind);
const struct part *part_common_ancestor(const struct part *part, const struct part *other);

/* "GPU 2", "mlx5_0", "switch 1", "NUMA 0". The caller frees it. */
char *part_label(const struct part *part);

/* "0000:06:00.0". The caller frees it. */
char *bus_id_text(uint64_t bus_id);

/* NVLinks or xGMI links that join two GPUs directly; see also `switch_links`. */
int topology_direct_links(const struct topology *topology, int gpu, int other_gpu);

/* Whether those links are AMD's xGMI, which leaves a pair its PCI class. */
bool topology_has_xgmi(const struct topology *topology);

enum chipset topology_chipset(const struct topology *topology);
const char *chipset_name(enum chipset chipset);
enum gpu_family gpu_family_of(const struct part *gpu);

#endif
