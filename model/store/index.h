/* The hash table under both interners. It maps a hash to candidate ids, and never sees the data.
 * GHashTable takes several times the memory and time per entry, and a search holds millions. */
#ifndef MODEL_STORE_INDEX_H
#define MODEL_STORE_INDEX_H

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct index_entry {
    uint32_t hash;
    uint32_t id; /* 0 marks an empty entry */
};

struct index {
    struct index_entry *entries;
    uint32_t mask;
    uint32_t count;
};

void index_init(struct index *index);
void index_clear(struct index *index);

/* A large table is probed at random, and with small pages each probe also misses the TLB. */
void index_prefer_huge_pages(void *table, size_t size);

/* Fills the empty entry at which a probe ended. */
void index_add(struct index *index, struct index_entry *entry, uint32_t hash, uint32_t id);

__attribute__((flatten)) static inline uint32_t index_hash(const void *bytes, size_t size) {
    return (uint32_t)XXH3_64bits(bytes, size);
}

static inline struct index_entry *index_probe(const struct index *index, uint32_t hash,
                                              uint32_t attempt) {
    return &index->entries[(hash + attempt) & index->mask];
}

static inline uint64_t index_bytes(const struct index *index) {
    return ((uint64_t)index->mask + 1) * sizeof(struct index_entry);
}

#endif
