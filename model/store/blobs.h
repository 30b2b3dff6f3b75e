/* Numbers byte strings in the order in which they are first seen, comparing them exactly. The empty
 * one is number 0. They never move, and are aligned for 64-bit words. */
#ifndef MODEL_STORE_BLOBS_H
#define MODEL_STORE_BLOBS_H

#include "model/store/index.h"

#include <glib.h>

struct blob {
    const void *bytes;
    size_t size;
};

struct blobs {
    GArray *items; /* of struct blob */
    GPtrArray *chunks;
    uint8_t *spare;
    size_t spare_size;
    uint64_t chunk_bytes;
    struct index index;
};

void blobs_init(struct blobs *blobs);
void blobs_clear(struct blobs *blobs);

uint32_t blobs_intern(struct blobs *blobs, const void *bytes, size_t size);

/* For structs: trailing zeros are left off, so that one of all zeros is number 0. */
uint32_t blobs_pack(struct blobs *blobs, const void *bytes, size_t size);
void blobs_unpack(const struct blobs *blobs, uint32_t id, size_t size, void *bytes);

/* Memory that lives as long as the blobs do. */
void *blobs_allocate(struct blobs *blobs, size_t size);

static inline struct blob blobs_get(const struct blobs *blobs, uint32_t id) {
    return g_array_index(blobs->items, struct blob, id);
}

static inline uint64_t blobs_bytes(const struct blobs *blobs) {
    return blobs->chunk_bytes + blobs->items->len * sizeof(struct blob) +
           index_bytes(&blobs->index);
}

#endif
