/* Typed growable arrays. A GArray costs a call per append, which shows on the hot paths. */
#ifndef MODEL_STORE_LIST_H
#define MODEL_STORE_LIST_H

#include <glib.h>
#include <stdint.h>

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* Returns `items` with room for `count` of them; new room is zero. */
__attribute__((returns_nonnull)) void *list_grow(void *items, size_t item_size, uint32_t count,
                                                 uint32_t *capacity);

#define LIST_RESERVE(list, wanted)                                                                 \
    ((wanted) > (list).capacity || (list).items == NULL                                            \
         ? (void)((list).items =                                                                   \
                      list_grow((list).items, sizeof *(list).items, (wanted), &(list).capacity))   \
         : (void)0)

#define LIST_ADD(list, ...)                                                                        \
    (LIST_RESERVE(list, (list).count + 1), (list).items[(list).count] = (__VA_ARGS__),             \
     (void)(list).count++)

/* As a table: the item at `position`, which is zero until it is first set. */
#define LIST_AT(list, position) (*(LIST_RESERVE(list, (position) + 1), &(list).items[position]))

#define LIST_LAST(list) ((list).items[(list).count - 1])
#define LIST_SIZE(list) ((list).count * sizeof *(list).items)
#define LIST_FREE(list)                                                                            \
    (g_free((list).items), (list).items = NULL, (list).count = (list).capacity = 0)

typedef LIST(uint32_t) id_list;

#endif
