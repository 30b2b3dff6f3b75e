#include "model/store/blobs.h"

#include <string.h>

enum { CHUNK_SIZE = 64 * 1024, ALIGNMENT = 8 };

void blobs_init(struct blobs *blobs) {
    static const uint64_t nothing = 0;
    const struct blob empty = {&nothing, 0};
    *blobs = (struct blobs){.items = g_array_new(FALSE, FALSE, sizeof(struct blob)),
                            .chunks = g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(blobs->items, empty);
    index_init(&blobs->index);
}

void blobs_clear(struct blobs *blobs) {
    g_clear_pointer(&blobs->items, g_array_unref);
    g_clear_pointer(&blobs->chunks, g_ptr_array_unref);
    index_clear(&blobs->index);
}

void *blobs_allocate(struct blobs *blobs, size_t size) {
    const size_t padded = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (padded > blobs->spare_size) {
        blobs->spare_size = MAX(padded, (size_t)CHUNK_SIZE);
        blobs->spare = g_malloc(blobs->spare_size);
        blobs->chunk_bytes += blobs->spare_size;
        g_ptr_array_add(blobs->chunks, blobs->spare);
    }
    void *memory = blobs->spare;
    blobs->spare += padded;
    blobs->spare_size -= padded;
    return memory;
}

uint32_t blobs_intern(struct blobs *blobs, const void *bytes, size_t size) {
    if (size == 0) {
        return 0;
    }
    const uint32_t hash = index_hash(bytes, size);
    for (uint32_t attempt = 0;; attempt++) {
        struct index_entry *entry = index_probe(&blobs->index, hash, attempt);
        if (entry->id == 0) {
            const uint32_t id = blobs->items->len;
            const struct blob copy = {memcpy(blobs_allocate(blobs, size), bytes, size), size};
            g_array_append_val(blobs->items, copy);
            index_add(&blobs->index, entry, hash, id);
            return id;
        }
        if (entry->hash == hash) {
            const struct blob known = blobs_get(blobs, entry->id);
            if (known.size == size && memcmp(known.bytes, bytes, size) == 0) {
                return entry->id;
            }
        }
    }
}

uint32_t blobs_pack(struct blobs *blobs, const void *bytes, size_t size) {
    static const uint8_t zeros[ALIGNMENT] = {0};
    const uint8_t *data = bytes;
    while (size >= ALIGNMENT && memcmp(data + size - ALIGNMENT, zeros, ALIGNMENT) == 0) {
        size -= ALIGNMENT;
    }
    while (size > 0 && data[size - 1] == 0) {
        size--;
    }
    return blobs_intern(blobs, bytes, size);
}

void blobs_unpack(const struct blobs *blobs, uint32_t id, size_t size, void *bytes) {
    const struct blob packed = blobs_get(blobs, id);
    g_assert(packed.size <= size);
    memcpy(bytes, packed.bytes, packed.size);
    memset((uint8_t *)bytes + packed.size, 0, size - packed.size);
}
