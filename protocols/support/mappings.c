/* Describing a device buffer to another rank, and the cache of mappings at that end. */
#define CW_WITHOUT_SITES
#include <causeway/paths.h>

#include <string.h>

enum { CACHED_MAX = 64 };

struct mapping {
    cw_ipc_memory memory;
    cw_ptr base; /* in this rank's address space */
};

/* Oldest first. */
struct mapping_cache {
    uint64_t count;
    struct mapping mappings[CACHED_MAX];
};

/* Kept apart so that finalizing does not create a whole cache for every rank. */
struct mapping_use {
    bool has_cache;
};

static uint64_t extent_of(const cw_transfer *transfer) {
    const cw_layout layout = transfer->layout;
    if (cw_is_contiguous(layout) || transfer->size == 0) {
        return transfer->size;
    }
    const uint64_t gaps = (transfer->size - 1) / layout.block;
    return transfer->size + gaps * (layout.stride - layout.block);
}

cw_status cw_ipc_describe(cw_context *me, const cw_transfer *transfer, cw_ipc_buffer *buffer) {
    *buffer = (cw_ipc_buffer){.extent_bytes = extent_of(transfer), .layout = transfer->layout};
    CW_TRY(cw_ipc_export(me, transfer->buffer, &buffer->memory));
    buffer->offset = transfer->buffer - buffer->memory.base;
    return cw_own_bus_id(me, &buffer->bus_id);
}

bool cw_ipc_suits(cw_context *me, const cw_transfer *mine, const cw_ipc_buffer *theirs) {
    uint64_t bus_id = 0;
    if (cw_options(me)->no_ipc_on_same_gpu && cw_own_bus_id(me, &bus_id) == CW_OK &&
        bus_id == theirs->bus_id) {
        return false;
    }
    return cw_is_contiguous(mine->layout) || cw_is_contiguous(theirs->layout) ||
           mine->layout.block == theirs->layout.block;
}

static bool serves(cw_context *me, const struct mapping *mapping, const cw_ipc_buffer *buffer) {
    const cw_ipc_memory *cached = &mapping->memory;
    if (cached->base != buffer->memory.base) {
        return false;
    }
    if (cw_options(me)->ipc_trusts_address) {
        return buffer->offset + buffer->extent_bytes <= cached->size;
    }
    return memcmp(&cached->handle, &buffer->memory.handle, sizeof cached->handle) == 0;
}

static bool overlap(const cw_ipc_memory *a, const cw_ipc_memory *b) {
    return a->base < b->base + b->size && b->base < a->base + a->size;
}

static cw_status evict(cw_context *me, struct mapping_cache *cache, uint64_t index,
                       cw_stream stream) {
    CW_TRY(cw_stream_synchronize(me, stream));
    CW_TRY(cw_ipc_close(me, cache->mappings[index].base));
    cache->count--;
    for (uint64_t i = index; i < cache->count; i++) {
        cache->mappings[i] = cache->mappings[i + 1];
    }
    cache->mappings[cache->count] = (struct mapping){0};
    return CW_OK;
}

/* Whatever overlaps a live allocation of the peer's has been freed. Old drivers insist that all of
 * it is closed before the new one opens. */
static cw_status make_room(cw_context *me, struct mapping_cache *cache, const cw_ipc_memory *memory,
                           cw_stream stream) {
    for (uint64_t i = cache->count; i-- > 0;) {
        if (overlap(&cache->mappings[i].memory, memory)) {
            cw_mark(me, "stale mapping closed");
            CW_TRY(evict(me, cache, i, stream));
        }
    }
    return cache->count == CACHED_MAX ? evict(me, cache, 0, stream) : CW_OK;
}

cw_status cw_ipc_map(cw_context *me, int peer, const cw_ipc_buffer *buffer, cw_stream stream,
                     cw_ptr *address) {
    struct mapping_cache *cache = CW_STATE(me, struct mapping_cache, peer);
    for (uint64_t i = 0; i < cache->count; i++) {
        if (serves(me, &cache->mappings[i], buffer)) {
            cw_mark(me, "mapping reused");
            *address = cache->mappings[i].base + buffer->offset;
            return CW_OK;
        }
    }
    CW_TRY(make_room(me, cache, &buffer->memory, stream));
    cw_ptr base = 0;
    CW_TRY(cw_ipc_open(me, &buffer->memory, 0, &base));
    cache->mappings[cache->count++] = (struct mapping){buffer->memory, base};
    CW_STATE(me, struct mapping_use, peer)->has_cache = true;
    *address = base + buffer->offset;
    return CW_OK;
}

cw_status cw_ipc_unmap_all(cw_context *me) {
    cw_at(me, __FILE__, __LINE__); /* as a handler, it has no caller to lend it a line */
    for (int peer = 0; peer < cw_rank_count(me); peer++) {
        if (CW_VIEW(me, struct mapping_use, peer)->has_cache) {
            struct mapping_cache *cache = CW_STATE(me, struct mapping_cache, peer);
            for (uint64_t i = 0; i < cache->count; i++) {
                CW_TRY(cw_ipc_close(me, cache->mappings[i].base));
            }
            *cache = (struct mapping_cache){0};
        }
    }
    return CW_OK;
}
