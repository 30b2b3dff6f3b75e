#include "model/timing/caches.h"

struct caches {
    const struct profile *profile;
    GHashTable
        *written; /* of struct place: where a CPU's copy, and nothing since, began to write */
};

static guint place_hash(const void *data) {
    const struct place *place = data;
    return place->object ^ g_int64_hash(&place->offset);
}

static gboolean places_equal(const void *left, const void *right) {
    const struct place *one = left;
    const struct place *other = right;
    return one->object == other->object && one->offset == other->offset;
}

struct caches *caches_new(const struct profile *profile) {
    struct caches *caches = g_new(struct caches, 1);
    *caches =
        (struct caches){profile, g_hash_table_new_full(place_hash, places_equal, g_free, NULL)};
    return caches;
}

void caches_free(struct caches *caches) {
    g_hash_table_unref(caches->written);
    g_free(caches);
}

static struct cached_part part_at(const struct caches *caches, enum figure rate, uint64_t bytes) {
    bytes = MIN(bytes, (uint64_t)caches->profile->figures[FIGURE_CACHED_BYTES]);
    return (struct cached_part){bytes, profile_time_us(caches->profile, rate, bytes)};
}

struct cached_part caches_follow(struct caches *caches, const struct fact *transfer,
                                 enum engine engine) {
    if (transfer->to.memory == CW_DEVICE) {
        return engine == ENGINE_COPY_IN && g_hash_table_contains(caches->written, &transfer->from)
                   ? part_at(caches, FIGURE_H2D_CACHED_GBS, transfer->bytes)
                   : (struct cached_part){0};
    }
    if (transfer->carrier != CARRIER_CPU || transfer->from.memory == CW_DEVICE) {
        g_hash_table_remove(caches->written, &transfer->to);
        return (struct cached_part){0};
    }
    g_hash_table_add(caches->written, g_memdup2(&transfer->to, sizeof transfer->to));
    return part_at(caches, FIGURE_CPU_CACHED_GBS, transfer->bytes);
}
