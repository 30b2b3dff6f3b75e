#include "model/machine/cells.h"

#include "harness/driver/transfer.h"
#include "model/machine/host.h"
#include "model/machine/spaces.h"

#include <sys/mman.h>

enum {
    SCRATCH_SIZE = 256 * 1024 * 1024, /* address space only */
    FENCE_SIZE = 64,
    FENCE_BYTE = 0xA5,
    ALIGNMENT = 16,
    STACK_REACH = 1024 * 1024,
};

void cells_init(struct cells *cells) {
    *cells = (struct cells){0};
    cells->scratch = mmap(NULL, SCRATCH_SIZE, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (cells->scratch == MAP_FAILED) {
        g_error("cannot map memory for the protocol's cells");
    }
}

void cells_clear(struct cells *cells) {
    munmap(cells->scratch, SCRATCH_SIZE);
    LIST_FREE(cells->fetched);
}

void cells_begin(struct cells *cells) {
    cells->used = 0;
    cells->fetched.count = 0;
}

static uint8_t *take_fenced(struct host *host, size_t size) {
    struct cells *cells = &host->cells;
    const size_t total = FENCE_SIZE + (size + FENCE_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (total > SCRATCH_SIZE - cells->used) {
        world_give_up(host->world, "one handler fetched more than %d MiB of cells",
                      SCRATCH_SIZE >> 20);
    }
    uint8_t *bytes = cells->scratch + cells->used + FENCE_SIZE;
    cells->used += total;
    memset(bytes - FENCE_SIZE, FENCE_BYTE, FENCE_SIZE);
    memset(bytes + size, FENCE_BYTE, FENCE_SIZE);
    return bytes;
}

static bool is_fence(const uint8_t *fence) {
    return fence[0] == FENCE_BYTE && memcmp(fence, fence + 1, FENCE_SIZE - 1) == 0;
}

const void *cells_lend(struct host *host, const void *bytes, size_t size) {
    return memcpy(take_fenced(host, size), bytes, size);
}

static uint32_t intern_type(struct host *host, const struct cell_name *name, size_t size) {
    struct study *study = host->world->study;
    const size_t length = strlen(name->type);
    const uint32_t pair[2] = {blobs_intern(&study->type_names, name->type, length),
                              (uint32_t)name->path};
    const uint32_t type = tuples_intern(&study->types, pair);
    struct cell_type *facts = &LIST_AT(study->type_facts, type);
    if (facts->hash == 0) {
        *facts = (struct cell_type){XXH3_64bits_withSeed(name->type, length, pair[1]), size};
    }
    if (facts->size != size) {
        world_fail(host->world, FINDING_MISUSE, "the cell type %s has two sizes, %zu and %zu bytes",
                   name->type, facts->size, size);
    }
    return type;
}

void *cells_fetch(struct host *host, const struct cell_name *name, size_t size, bool read_only) {
    struct world *world = host->world;
    struct cells *cells = &host->cells;
    const uint32_t type = intern_type(host, name, size);
    if (host->owner == OWNER_NO_CELL && !read_only && name->path != PATH_HARNESS) {
        /* From the name alone, so that addresses and handles are the same in every schedule. */
        host->owner = arena_for(name->index, world->study->type_facts.items[type].hash);
    }
    const slot_id slot = world_slot(world, KEY_CELL, host_rank(host), type, name->index);
    for (uint32_t i = cells->fetched.count; i > 0; i--) {
        struct fetched_cell *cell = &cells->fetched.items[i - 1];
        if (cell->slot == slot) {
            cell->read_only = cell->read_only && read_only;
            return cell->bytes;
        }
    }
    const struct fetched_cell cell = {
        slot,      world_read(world, slot), name->type, take_fenced(host, size), size,
        read_only, world->orders.count};
    blobs_unpack(&world->study->blobs, cell.value, size, cell.bytes);
    /* Ahead of the acquire, so that a cell cannot vouch for its own order. */
    world_take_turn(world, ORDER_READ, slot);
    world_order(world, ORDER_ACQUIRE, KNOWER_HOST, slot, 0);
    LIST_ADD(cells->fetched, cell);
    return cell.bytes;
}

static bool is_near(uintptr_t word, const void *anchor, uintptr_t before, uintptr_t after) {
    return word - ((uintptr_t)anchor - before) < before + after;
}

void cells_check_pointers(struct host *host, const void *bytes, size_t size, const char *what) {
    const void *stack = __builtin_frame_address(0);
    for (size_t offset = 0; offset + sizeof(uintptr_t) <= size; offset += sizeof(uintptr_t)) {
        uintptr_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + offset, sizeof word);
        if (is_near(word, host->cells.scratch, 0, SCRATCH_SIZE) ||
            is_near(word, stack, STACK_REACH, STACK_REACH) ||
            is_near(word, host, 0, sizeof *host) ||
            transfer_pool_holds(host->context.transfers, word)) {
            world_fail(host->world, FINDING_MISUSE,
                       "%s holds a C pointer at byte %zu, which dies with the handler: keep an "
                       "index or a copy instead",
                       what, offset);
        }
    }
}

void cells_check_module(struct host *host) {
    const struct module *module = host->world->study->run->protocol_module;
    const char *variable =
        module != NULL && host->in_handler ? module_changed_variable(module) : NULL;
    if (variable != NULL) {
        world_fail(host->world, FINDING_MISUSE,
                   "a handler changed the global or static variable `%s`, which the checker cannot "
                   "follow and ranks do not share: keep it in a cell",
                   variable);
    }
}

static void commit_cell(struct host *host, const struct fetched_cell *cell) {
    struct world *world = host->world;
    if (!is_fence(cell->bytes - FENCE_SIZE) || !is_fence(cell->bytes + cell->size)) {
        world_fail(world, FINDING_BAD_ACCESS, "a handler wrote outside its %zu-byte cell of %s",
                   cell->size, cell->type);
    }
    const uint32_t value = blobs_pack(&world->study->blobs, cell->bytes, cell->size);
    if (value == cell->value) {
        return;
    }
    if (cell->read_only) {
        world_fail(world, FINDING_MISUSE, "a handler changed a cell of %s that it fetched to read",
                   cell->type);
    }
    char what[128] = "a cell of ";
    g_strlcat(what, cell->type, sizeof what);
    cells_check_pointers(host, cell->bytes, cell->size, what);
    world_write(world, cell->slot, value);
    if (!world->machine->mode.fine) {
        world->orders.items[cell->access].kind = ORDER_WRITE;
    }
    world_order(world, ORDER_PUBLISH, KNOWER_HOST, cell->slot, 0);
}

void cells_commit(struct host *host) {
    cells_check_module(host);
    for (uint32_t i = 0; i < host->cells.fetched.count; i++) {
        commit_cell(host, &host->cells.fetched.items[i]);
    }
}

uint64_t cells_hash(const struct cells *cells, size_t used) {
    return XXH3_64bits(cells->scratch, used);
}
