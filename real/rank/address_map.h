/* What each of a rank's addresses belongs to, so that a stray range is reported instead of used. */
#ifndef REAL_RANK_ADDRESS_MAP_H
#define REAL_RANK_ADDRESS_MAP_H

#include "real/rank/rank.h"

enum area_origin { AREA_PROTOCOL, AREA_APPLICATION, AREA_SEGMENT, AREA_IMPORT };

/* A shared record, made when an allocation or an event is first exported. */
struct export {
    cw_ipc_handle handle; /* as the protocol sees it */
    cw_ipc_handle native;
    int owner;
    cw_ptr base;
    uint64_t size;          /* 0 for an event */
    _Atomic uint32_t users; /* the owner until it frees, and each rank that maps it */
    _Atomic bool freed;
};

/* An allocation, a shared segment or an opened IPC mapping. */
struct area {
    cw_ptr base;
    uint64_t size;
    enum area_origin origin;
    cw_memory memory;
    uint64_t buffer_id;
    bool sync_memops;
    struct export *export; /* or null */
    uint32_t opens;
    struct site site; /* that made it */
    int path;
};

struct mapped_range {
    cw_ptr address;
    uint64_t size;
    const struct area *area;
    cw_memory memory;
};

void address_map_open(struct rank *rank);

/* Copies the area, and gives it a buffer id and the current site. */
struct area *address_map_add(struct rank *rank, const struct area *area);
void address_map_remove(struct rank *rank, struct area *area);

/* The area around an address, or null. */
struct area *address_map_find(const struct rank *rank, cw_ptr address);

/* Every area, by address. */
const GPtrArray *address_map_areas(const struct rank *rank);

/* The area that holds the whole range; anything else ends the run with a bad access. `role` names
 * the range in that finding. */
struct area *address_map_require(struct rank *rank, cw_ptr address, uint64_t size,
                                 const char *role);

/* The area's kind of memory, or CW_PINNED if the range has been registered. */
cw_memory address_map_kind(const struct rank *rank, const struct area *area, cw_ptr address,
                           uint64_t size);

/* Both of the above, quickly for a range that was used lately. It lasts until the next call. */
const struct mapped_range *address_map_range(struct rank *rank, cw_ptr address, uint64_t size,
                                             const char *role);

/* Registered ranges. Pinning fails if it overlaps one; unpinning gives the size, or 0 if none
 * starts there. */
bool address_map_pin(struct rank *rank, cw_ptr address, uint64_t size);
uint64_t address_map_unpin(struct rank *rank, cw_ptr address);

/* The start of some registered range in the area, or 0. */
cw_ptr address_map_pin_within(const struct rank *rank, const struct area *area);

#endif
