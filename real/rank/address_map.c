#include "real/rank/address_map.h"

#include <inttypes.h>
#include <string.h>

enum { RECENT_RANGE_BITS = 8 };

struct pin {
    cw_ptr address;
    uint64_t size;
};

struct address_map {
    GPtrArray *areas;
    GArray *pins;
    uint64_t last_buffer_id;
    bool reported_stale_mapping;
    struct mapped_range recent[1U << RECENT_RANGE_BITS]; /* those with an area are still valid */
};

void address_map_open(struct rank *rank) {
    rank->addresses = g_new0(struct address_map, 1);
    rank->addresses->areas = g_ptr_array_new_with_free_func(g_free);
    rank->addresses->pins = g_array_new(FALSE, FALSE, sizeof(struct pin));
}

/* How many areas start at or below the address. */
static guint count_up_to(const GPtrArray *areas, cw_ptr address) {
    guint low = 0;
    guint high = areas->len;
    while (low < high) {
        const guint middle = (low + high) / 2;
        if (((const struct area *)g_ptr_array_index(areas, middle))->base <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

struct area *address_map_add(struct rank *rank, const struct area *area) {
    struct address_map *map = rank->addresses;
    struct area *copy = g_memdup2(area, sizeof *area);
    copy->buffer_id = ++map->last_buffer_id;
    copy->site = rank->context.site;
    copy->path = rank->context.path;
    g_ptr_array_insert(map->areas, (gint)count_up_to(map->areas, area->base), copy);
    return copy;
}

static void forget_recent_ranges(struct address_map *map) {
    memset(map->recent, 0, sizeof map->recent);
}

void address_map_remove(struct rank *rank, struct area *area) {
    forget_recent_ranges(rank->addresses);
    g_ptr_array_remove(rank->addresses->areas, area);
}

struct area *address_map_find(const struct rank *rank, cw_ptr address) {
    const guint count = count_up_to(rank->addresses->areas, address);
    if (count == 0) {
        return NULL;
    }
    struct area *area = g_ptr_array_index(rank->addresses->areas, count - 1);
    return address - area->base < area->size ? area : NULL;
}

const GPtrArray *address_map_areas(const struct rank *rank) {
    return rank->addresses->areas;
}

/* The driver allows this and gives the old bytes, so the run goes on to show them. */
static void suspect_stale_mapping(struct rank *rank, const struct area *area, const char *role) {
    if (rank->addresses->reported_stale_mapping) {
        return;
    }
    rank->addresses->reported_stale_mapping = true;
    struct rank_report report = rank_finding(
        rank, FINDING_BAD_ACCESS, "the %s is in a mapping of memory that rank %d has freed", role,
        area->export->owner);
    report.type = REPORT_SUSPICION;
    report.peer = area->export->owner;
    report_send(&report);
}

struct area *address_map_require(struct rank *rank, cw_ptr address, uint64_t size,
                                 const char *role) {
    struct area *area = address_map_find(rank, address);
    if (area == NULL) {
        context_fail(&rank->context, FINDING_BAD_ACCESS,
                     "the %s, at 0x%" PRIx64 ", is not mapped in this rank", role, address);
    }
    const uint64_t offset = address - area->base;
    if (size > area->size - offset) {
        context_fail(&rank->context, FINDING_BAD_ACCESS,
                     "the %s, %" PRIu64 " bytes at offset %" PRIu64
                     ", leaves its allocation of %" PRIu64 " bytes",
                     role, size, offset, area->size);
    }
    if (area->origin == AREA_IMPORT && area->export->freed) {
        suspect_stale_mapping(rank, area, role);
    }
    return area;
}

static const struct pin *pin_overlapping(const struct rank *rank, cw_ptr address, uint64_t size) {
    const GArray *pins = rank->addresses->pins;
    for (guint i = 0; i < pins->len; i++) {
        const struct pin *pin = &g_array_index(pins, struct pin, i);
        if (pin->address < address + size && address < pin->address + pin->size) {
            return pin;
        }
    }
    return NULL;
}

cw_memory address_map_kind(const struct rank *rank, const struct area *area, cw_ptr address,
                           uint64_t size) {
    const struct pin *pin = area->memory == CW_HOST ? pin_overlapping(rank, address, size) : NULL;
    if (pin != NULL && pin->address <= address && address + size <= pin->address + pin->size) {
        return CW_PINNED;
    }
    return area->memory;
}

G_GNUC_NO_INLINE static void look_up_range(struct rank *rank, cw_ptr address, uint64_t size,
                                           const char *role, struct mapped_range *range) {
    const struct area *area = address_map_require(rank, address, size, role);
    *range =
        (struct mapped_range){address, size, area, address_map_kind(rank, area, address, size)};
}

const struct mapped_range *address_map_range(struct rank *rank, cw_ptr address, uint64_t size,
                                             const char *role) {
    const uint64_t hash = address * UINT64_C(0x9e3779b97f4a7c15);
    struct mapped_range *range = &rank->addresses->recent[hash >> (64U - RECENT_RANGE_BITS)];
    /* Another rank may free what an import maps at any time. */
    if (range->address != address || range->size != size || range->area == NULL ||
        range->area->origin == AREA_IMPORT) {
        look_up_range(rank, address, size, role, range);
    }
    return range;
}

bool address_map_pin(struct rank *rank, cw_ptr address, uint64_t size) {
    if (pin_overlapping(rank, address, size) != NULL) {
        return false;
    }
    const struct pin pin = {address, size};
    g_array_append_val(rank->addresses->pins, pin);
    forget_recent_ranges(rank->addresses);
    return true;
}

uint64_t address_map_unpin(struct rank *rank, cw_ptr address) {
    const struct pin *pin = pin_overlapping(rank, address, 1);
    if (pin == NULL || pin->address != address) {
        return 0;
    }
    const uint64_t size = pin->size;
    GArray *pins = rank->addresses->pins;
    g_array_remove_index_fast(pins, (guint)(pin - &g_array_index(pins, struct pin, 0)));
    forget_recent_ranges(rank->addresses);
    return size;
}

cw_ptr address_map_pin_within(const struct rank *rank, const struct area *area) {
    const struct pin *pin = pin_overlapping(rank, area->base, area->size);
    return pin != NULL ? pin->address : 0;
}
