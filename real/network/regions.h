/* A rank's NIC registrations, within the scenario's limits. */
#ifndef REAL_NETWORK_REGIONS_H
#define REAL_NETWORK_REGIONS_H

#include "real/network/wire.h"

/* Counted by g_rc_box. The port knows it until the last holder lets go. */
struct region {
    struct wire *wire;
    cw_region name;
    struct port_region native;
    const char *ended; /* how, or null while it may be used */
    uint64_t bar1_bytes;
    bool is_open; /* at the port */
    struct site site;
    int path;
};

struct regions {
    struct wire *wire;
    GQueue all;
    bool has_device_memory; /* or has had */
};

/* The provider's key for any rank's region. */
uint64_t region_native_key(const cw_region *name);

/* Ends the run if CUDA had pinned any rank's region, on a node with nic_interop off. */
void regions_require_interop(struct rank *rank, const cw_region *name);

cw_status regions_register(struct regions *regions, cw_ptr address, uint64_t size, cw_region *name);
cw_status regions_deregister(struct regions *regions, const cw_region *name);

/* Null if this rank has no such registration. */
struct region *regions_find(const struct regions *regions, const cw_region *name);
void region_release(struct region *region);

/* That allocation is about to be freed. Its registrations stay, but the NIC can no longer use them.
 */
void regions_revoke(struct regions *regions, cw_ptr base, uint64_t size);

void regions_check_leaks(const struct regions *regions);

#endif
