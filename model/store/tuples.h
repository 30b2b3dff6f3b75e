/* Numbers tuples of one width in the order in which they are first seen, comparing them exactly.
 * The tuple of zeros is number 0. */
#ifndef MODEL_STORE_TUPLES_H
#define MODEL_STORE_TUPLES_H

#include "model/store/index.h"

struct tuples {
    uint32_t width; /* in words */
    uint32_t count;
    uint32_t capacity;
    uint32_t *words;
    struct index index;
};

void tuples_init(struct tuples *tuples, uint32_t width);
void tuples_clear(struct tuples *tuples);

uint32_t tuples_intern(struct tuples *tuples, const uint32_t *tuple);

/* Valid until the next tuple is added. */
static inline const uint32_t *tuples_get(const struct tuples *tuples, uint32_t id) {
    return &tuples->words[(size_t)id * tuples->width];
}

static inline uint64_t tuples_bytes(const struct tuples *tuples) {
    return (uint64_t)tuples->count * tuples->width * sizeof(uint32_t) + index_bytes(&tuples->index);
}

#endif
