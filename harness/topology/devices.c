/* What PCI classes and ids say about a device. */
#include "harness/topology/internal.h"

#include <string.h>

enum {
    CLASS_ETHERNET = 0x0200,
    CLASS_INFINIBAND = 0x0207,
    CLASS_FABRIC = 0x0208,
    CLASS_VGA = 0x0300,
    CLASS_3D = 0x0302,
    CLASS_DISPLAY = 0x0380,
    CLASS_SERIAL_INFINIBAND = 0x0c06,
    CLASS_ACCELERATOR = 0x1200,
};

enum { VENDOR_AMAZON = 0x1d0f, VENDOR_CRAY = 0x17db };

bool pci_is_gpu(uint16_t pci_class, struct pci_id id, uint64_t bus_id) {
    if (pci_class == CLASS_3D) {
        return true;
    }
    if (pci_class != CLASS_VGA && pci_class != CLASS_DISPLAY && pci_class != CLASS_ACCELERATOR) {
        return false;
    }
    switch (id.vendor) {
    case 0:
    case VENDOR_NVIDIA:
        return true;
    case VENDOR_ATI:
        /* Rage, ES1000 and the early Radeons, which servers have for their console. */
        return id.device < 0x3000 || id.device > 0x5fff;
    case VENDOR_INTEL:
        /* Integrated graphics is on bus 0, and the accelerators are not GPUs. */
        return pci_class != CLASS_ACCELERATOR && bus_id >> 8 != 0;
    default:
        return false;
    }
}

bool pci_is_nic(uint16_t pci_class) {
    return pci_class == CLASS_ETHERNET || pci_class == CLASS_INFINIBAND ||
           pci_class == CLASS_FABRIC || pci_class == CLASS_SERIAL_INFINIBAND;
}

bool pci_has_rdma(uint16_t pci_class, struct pci_id id) {
    bool is_efa = id.vendor == VENDOR_AMAZON && (id.device & 0xfff0) == 0xefa0;
    return pci_class != CLASS_ETHERNET || id.vendor == VENDOR_MELLANOX ||
           id.vendor == VENDOR_CRAY || is_efa;
}

enum gpu_family gpu_family_of(const struct part *gpu) {
    static const struct {
        uint16_t first_device;
        enum gpu_family family;
    } ranges[] = {
        {0x2900, GPU_BLACKWELL}, {0x2400, GPU_AMPERE}, {0x2300, GPU_HOPPER}, {0x2000, GPU_AMPERE},
        {0x1d80, GPU_VOLTA},     {0x1b00, GPU_PASCAL}, {0x1600, GPU_KEPLER}, {0x15f0, GPU_PASCAL},
        {0x1100, GPU_KEPLER},    {0x1040, GPU_FERMI},  {0x0fc0, GPU_KEPLER}, {0x06c0, GPU_FERMI},
    };
    if (gpu->id.vendor != VENDOR_NVIDIA) {
        return GPU_UNKNOWN;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (gpu->id.device >= ranges[i].first_device) {
            return ranges[i].family;
        }
    }
    return GPU_UNKNOWN;
}

bool gpu_forbids_pcie_peers(const struct part *gpu) {
    /* For sources without names: TITAN RTX, and GeForce RTX 2080 Ti, 3090, 4090 and 5090. */
    static const uint16_t devices[] = {0x1e02, 0x1e04, 0x1e07, 0x2204, 0x2684, 0x2b85};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        if (gpu->id.vendor == VENDOR_NVIDIA && gpu->id.device == devices[i]) {
            return true;
        }
    }
    return gpu->name != NULL &&
           (strstr(gpu->name, "GeForce RTX") != NULL || strstr(gpu->name, "TITAN RTX") != NULL);
}
