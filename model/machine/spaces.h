/* A rank's address space. It is divided into arenas, one for each owner, exporter and shared
 * segment, so that an address does not depend on what unrelated handlers did first. Within an arena
 * the lowest gap that fits is taken, which reuses a freed address as the driver does. */
#ifndef MODEL_MACHINE_SPACES_H
#define MODEL_MACHINE_SPACES_H

#include "model/machine/objects.h"

/* Where something that must be released was acquired. */
struct birthplace {
    const char *file;
    int32_t line;
    int32_t path;
};

struct birthplace birthplace_here(const struct world *world);

struct mapping {
    cw_ptr base;
    uint64_t size;
    slot_id object;
    uint32_t opens;       /* 0 unless it is another rank's allocation */
    cw_ptr exporter_base; /* for such an import */
    uint64_t sync_memops;
    struct birthplace birthplace; /* likewise */
};

struct mappings {
    const struct mapping *items;
    size_t count;
    uint64_t allocations; /* that the arena has ever made */
};

uint32_t arena_of_address(cw_ptr address);

/* The arena for what belongs to `first` and `second`, whatever those mean to the caller. */
uint32_t arena_for(uint64_t first, uint64_t second);

struct mappings arena_mappings(struct host *host, uint32_t arena);
struct mappings mappings_of_value(const struct study *study, uint32_t value);

/* Sets the mapping's base. False if the arena has no room for it. */
bool arena_add(struct host *host, uint32_t arena, bool is_allocation, struct mapping *mapping);
void arena_replace(struct host *host, const struct mapping *mapping);
void arena_remove(struct host *host, cw_ptr base);

/* The mapping around an address, or null. */
const struct mapping *space_find(struct host *host, cw_ptr address);

struct pin {
    uint64_t start;
    uint64_t end;
};

struct pins {
    const struct pin *items;
    size_t count;
};

/* The ranges of a pageable object that `rank` has pinned, in order. */
struct pins pins_of(struct world *world, int rank, slot_id object);

/* A range of an object, as rows of `block` bytes that are `pitch` apart. */
struct view {
    slot_id object;
    slot_id guard; /* the lifetime of the mapping, pin or registration that it is reached through */
    uint64_t offset;
    uint64_t block;
    uint64_t pitch;
    uint32_t memory; /* a cw_memory: pageable memory that is pinned counts as pinned */
    uint16_t sync_memops;
    uint16_t drops_writes;
};

/* Reports a bad access unless the rows lie within one mapping. `what` names them in that case. */
struct view space_view(struct host *host, cw_ptr address, uint64_t width, uint64_t rows,
                       uint64_t pitch, const char *what);

#endif
