#include "model/machine/spaces.h"

#include <inttypes.h>

/* Addresses are outside every process's own range, so that dereferencing one always faults. */
#define ADDRESS_TAG (UINT64_C(1) << 62)
enum { OFFSET_BITS = 42, FIRST_OFFSET = 1 << 20, GRANULE = 512 };

struct birthplace birthplace_here(const struct world *world) {
    return (struct birthplace){world->origin.site.file, world->origin.site.line,
                               world->origin.path};
}

uint32_t arena_of_address(cw_ptr address) {
    return (uint32_t)(address >> OFFSET_BITS) & ((1U << OWNER_BITS) - 1);
}

uint32_t arena_for(uint64_t first, uint64_t second) {
    const uint64_t hash = XXH3_64bits_withSeed(&first, sizeof first, second);
    return OWNER_FIRST_CELL + (uint32_t)(hash % ((1U << OWNER_BITS) - OWNER_FIRST_CELL));
}

static slot_id arena_slot(struct host *host, uint32_t arena) {
    return world_slot(host->world, KEY_ARENA, host_rank(host), arena, 0);
}

struct mappings mappings_of_value(const struct study *study, uint32_t value) {
    const struct blob blob = blobs_get(&study->blobs, value);
    if (blob.size == 0) {
        return (struct mappings){0};
    }
    const uint64_t *header = blob.bytes;
    return (struct mappings){(const struct mapping *)(header + 1),
                             (blob.size - sizeof *header) / sizeof(struct mapping), *header};
}

struct mappings arena_mappings(struct host *host, uint32_t arena) {
    const slot_id slot = arena_slot(host, arena);
    world_take_turn(host->world, ORDER_READ, slot);
    return mappings_of_value(host->world->study, world_read(host->world, slot));
}

/* Stores `old` with `removed` mappings at `position` replaced by `added`, if there is one. */
static void arena_splice(struct host *host, uint32_t arena, struct mappings old, size_t position,
                         size_t removed, const struct mapping *added) {
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)&old.allocations, sizeof old.allocations);
    for (size_t i = 0; i <= old.count; i++) {
        if (i == position && added != NULL) {
            g_byte_array_append(bytes, (const guint8 *)added, sizeof *added);
        }
        if (i < old.count && (i < position || i >= position + removed)) {
            g_byte_array_append(bytes, (const guint8 *)&old.items[i], sizeof old.items[i]);
        }
    }
    const bool is_unused = old.allocations == 0 && bytes->len == sizeof old.allocations;
    const uint32_t value =
        is_unused ? 0 : blobs_intern(&host->world->study->blobs, bytes->data, bytes->len);
    g_byte_array_unref(bytes);
    world_take_turn(host->world, ORDER_WRITE, arena_slot(host, arena));
    world_write(host->world, arena_slot(host, arena), value);
}

/* A granule stays free after each mapping, so that an overrun never lands in the next. */
static uint64_t room_for(uint64_t size) {
    return (size + GRANULE - 1) / GRANULE * GRANULE + GRANULE;
}

bool arena_add(struct host *host, uint32_t arena, bool is_allocation, struct mapping *mapping) {
    const uint64_t arena_size = UINT64_C(1) << OFFSET_BITS;
    const cw_ptr start = ADDRESS_TAG | (uint64_t)arena << OFFSET_BITS;
    struct mappings old = arena_mappings(host, arena);
    if (mapping->size >= arena_size) {
        return false;
    }
    size_t position = 0;
    mapping->base = start + FIRST_OFFSET;
    while (position < old.count &&
           mapping->base + room_for(mapping->size) > old.items[position].base) {
        mapping->base = old.items[position].base + room_for(old.items[position].size);
        position++;
    }
    if (mapping->base + room_for(mapping->size) > start + arena_size) {
        return false;
    }
    old.allocations += is_allocation;
    arena_splice(host, arena, old, position, 0, mapping);
    return true;
}

static size_t position_of(struct mappings mappings, cw_ptr address) {
    size_t position = 0;
    while (position < mappings.count &&
           address - mappings.items[position].base >= mappings.items[position].size) {
        position++;
    }
    return position;
}

void arena_replace(struct host *host, const struct mapping *mapping) {
    const uint32_t arena = arena_of_address(mapping->base);
    const struct mappings old = arena_mappings(host, arena);
    arena_splice(host, arena, old, position_of(old, mapping->base), 1, mapping);
}

void arena_remove(struct host *host, cw_ptr base) {
    const uint32_t arena = arena_of_address(base);
    const struct mappings old = arena_mappings(host, arena);
    arena_splice(host, arena, old, position_of(old, base), 1, NULL);
}

const struct mapping *space_find(struct host *host, cw_ptr address) {
    const struct mappings mappings = arena_mappings(host, arena_of_address(address));
    const size_t position = position_of(mappings, address);
    return position < mappings.count ? &mappings.items[position] : NULL;
}

struct pins pins_of(struct world *world, int rank, slot_id object) {
    const uint32_t value = world_read(world, world_slot(world, KEY_PINS, rank, object, 0));
    const struct blob blob = blobs_get(&world->study->blobs, value);
    return (struct pins){blob.bytes, blob.size / sizeof(struct pin)};
}

static void apply_pins(struct host *host, uint64_t extent, struct view *view) {
    const struct pins pins = pins_of(host->world, host_rank(host), view->object);
    for (size_t i = 0; i < pins.count; i++) {
        if (pins.items[i].start <= view->offset && view->offset + extent <= pins.items[i].end) {
            view->memory = CW_PINNED;
            view->guard = lifetime_slot(host->world, LIFETIME_PIN, host_rank(host), view->object,
                                        pins.items[i].start);
        }
    }
}

struct view space_view(struct host *host, cw_ptr address, uint64_t width, uint64_t rows,
                       uint64_t pitch, const char *what) {
    struct world *world = host->world;
    const struct mapping *mapping = space_find(host, address);
    if (mapping == NULL) {
        world_fail(world, FINDING_BAD_ACCESS,
                   "%s: %s, 0x%" PRIx64 ", is not mapped in rank %d: it is past the end of an "
                   "allocation, freed, closed, or another rank's address",
                   call_name(host->call), what, address, host_rank(host));
    }
    const uint64_t offset = address - mapping->base;
    uint64_t extent = 0;
    if (__builtin_mul_overflow(rows - 1, pitch, &extent) ||
        __builtin_add_overflow(extent, width, &extent) || extent > mapping->size - offset) {
        world_fail(world, FINDING_BAD_ACCESS,
                   "%s: %s, %" PRIu64 " bytes from offset %" PRIu64 ", overruns the %" PRIu64
                   " bytes of %s",
                   call_name(host->call), what, extent, offset, mapping->size,
                   phrase_of_object(world->study, mapping->object).text);
    }
    const bool is_contiguous = rows == 1 || pitch == width;
    const struct object object = object_of(world->study, mapping->object);
    struct view view = {.object = mapping->object,
                        .offset = offset,
                        .block = is_contiguous ? extent : width,
                        .pitch = is_contiguous ? extent : pitch,
                        .memory = object.memory,
                        .sync_memops = mapping->sync_memops != 0};
    if (mapping->opens > 0) {
        const struct rank_place *places = world->study->run->places;
        view.guard = lifetime_slot(world, LIFETIME_MAPPING, host_rank(host), view.object, 0);
        view.drops_writes = study_node(world->study, object.rank)->drop_peer_writes &&
                            places[object.rank].gpu != places[host_rank(host)].gpu;
    } else if (object.memory == CW_HOST) {
        apply_pins(host, extent, &view);
    }
    return view;
}
