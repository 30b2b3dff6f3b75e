#include "model/store/list.h"

#include <string.h>

void *list_grow(void *items, size_t item_size, uint32_t count, uint32_t *capacity) {
    const uint32_t grown = MAX(count, *capacity + *capacity / 2 + 8);
    uint8_t *bytes = g_realloc_n(items, grown, item_size);
    memset(bytes + *capacity * item_size, 0, (grown - *capacity) * item_size);
    *capacity = grown;
    return bytes;
}
