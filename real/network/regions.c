#include "real/network/regions.h"

#include "harness/driver/dispatch.h"
#include "real/network/nic.h"
#include "real/rank/address_map.h"
#include "real/rank/gpus.h"

enum { BAR1_PAGE_BYTES = 64 * 1024 };

/* Set in a key that no transfer may use, so that the rank which tries can tell. */
#define KEY_BARRED (UINT64_C(1) << 63U)

/* Counted at the lowest rank on the GPU. */
static _Atomic uint64_t *bar1_used(const struct rank *rank) {
    const int gpu = rank_place_of(rank, rank->context.rank)->gpu;
    int lowest = 0;
    while (!rank_shares_node(rank, lowest) || rank_place_of(rank, lowest)->gpu != gpu) {
        lowest++;
    }
    return &rank->memory->header->bar1_bytes[lowest];
}

static uint64_t bar1_bytes_of(uint64_t offset, uint64_t size) {
    return ((offset + size - 1) / BAR1_PAGE_BYTES - offset / BAR1_PAGE_BYTES + 1) * BAR1_PAGE_BYTES;
}

/* Null if the NIC can reach that device memory. */
static const char *why_unreachable(const struct wire *wire, const struct area *area) {
    if (!wire->rank->settings->gpudirect_rdma) {
        return "this node has no GPUDirect RDMA";
    }
    if (area->origin == AREA_IMPORT) {
        return "it is another rank's device memory";
    }
    return wire->facts.reaches_devices ? NULL : NIC_NO_DEVICE_MEMORY;
}

/* A provider's key may be zero, as ours may not. */
uint64_t region_native_key(const cw_region *name) {
    return name->key - 1;
}

/* Under GPUDirect v1, the NIC and CUDA could not both pin the same pages. */
void regions_require_interop(struct rank *rank, const cw_region *name) {
    const int node = rank_place_of(rank, (int)name->rank)->node;
    if (!rank->context.run->nodes[node].nic_interop && (name->key & KEY_BARRED) != 0) {
        context_fail(&rank->context, FINDING_BAD_ACCESS,
                     "the NIC uses memory of rank %d's that CUDA has pinned, and node %d has "
                     "nic_interop=false",
                     (int)name->rank, node);
    }
}

cw_status regions_register(struct regions *regions, cw_ptr address, uint64_t size,
                           cw_region *name) {
    struct wire *wire = regions->wire;
    struct rank *rank = wire->rank;
    cw_context *me = &rank->context;
    const struct area *area = address_map_require(rank, address, size, "range to register");
    const bool on_device = area->memory == CW_DEVICE;
    if (on_device && why_unreachable(wire, area) != NULL) {
        return context_refuse(me, CW_ERROR_REGISTRATION, "%s", why_unreachable(wire, area));
    }
    if (rank_injects_fault(rank, FAULT_REGISTER)) {
        return context_refuse(me, CW_ERROR_REGISTRATION, "an injected fault");
    }
    struct region region = {.wire = wire,
                            .bar1_bytes = on_device ? bar1_bytes_of(address - area->base, size) : 0,
                            .is_open = true,
                            .site = me->site,
                            .path = me->path};
    if (!node_memory_charge(bar1_used(rank), region.bar1_bytes, rank->settings->bar1_size)) {
        return context_refuse(me, CW_ERROR_BAR1_FULL, "it does not fit in bar1_size");
    }
    const int cuda_device = on_device && rank->options->backend == BACKEND_CUDA
                                ? gpus_own_native_number(rank)
                                : PORT_HOST_MEMORY;
    if (!wire->calls->region_open(wire->port, address, size, cuda_device, &region.native,
                                  wire->problem)) {
        *bar1_used(rank) -= region.bar1_bytes;
        return context_refuse(me, CW_ERROR_REGISTRATION, "%s", wire->problem);
    }
    const bool is_pinned = address_map_kind(rank, area, address, size) == CW_PINNED;
    const uint64_t bar = is_pinned && !rank->settings->nic_interop ? KEY_BARRED : 0;
    region.name = (cw_region){address, size, (region.native.key + 1) | bar, me->rank};
    g_queue_push_head(&regions->all, g_rc_box_dup(sizeof region, &region));
    regions->has_device_memory |= on_device;
    *name = region.name;
    return CW_OK;
}

struct region *regions_find(const struct regions *regions, const cw_region *name) {
    for (const GList *link = regions->all.head; link != NULL; link = link->next) {
        struct region *region = link->data;
        if (region->name.key == name->key && region->name.address == name->address &&
            region->name.rank == name->rank) {
            return region;
        }
    }
    return NULL;
}

static void close_at_port(void *data) {
    struct region *region = data;
    if (region->is_open) {
        region->wire->calls->region_close(&region->native);
        region->is_open = false;
    }
}

void region_release(struct region *region) {
    g_rc_box_release_full(region, close_at_port);
}

cw_status regions_deregister(struct regions *regions, const cw_region *name) {
    struct rank *rank = regions->wire->rank;
    struct region *region = regions_find(regions, name);
    if (region == NULL) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_HANDLE,
                              "this rank has no such registration, or has ended it");
    }
    region->ended = "its local region was deregistered";
    *bar1_used(rank) -= region->bar1_bytes;
    g_queue_remove(&regions->all, region);
    region_release(region);
    return CW_OK;
}

void regions_revoke(struct regions *regions, cw_ptr base, uint64_t size) {
    for (GList *link = regions->all.head; link != NULL; link = link->next) {
        struct region *region = link->data;
        if (region->name.address - base < size) {
            region->ended = "the memory of its local region was freed";
            close_at_port(region);
        }
    }
}

void regions_check_leaks(const struct regions *regions) {
    if (regions->all.tail == NULL) {
        return;
    }
    const struct region *oldest = regions->all.tail->data;
    const struct rank *rank = regions->wire->rank;
    struct rank_report report =
        rank_finding(rank, FINDING_LEAK, "a NIC registration is open after on_finalize");
    report_locate(&report, &oldest->site);
    g_strlcpy(report.path, protocol_path_name(rank->context.run->protocol, oldest->path),
              sizeof report.path);
    report_last(&report);
}
