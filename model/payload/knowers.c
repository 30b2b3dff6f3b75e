#include "model/payload/knowers.h"

enum { HOST_BIT = 1 << KNOWER_HOST, DEVICE_BIT = 1 << KNOWER_DEVICE };

struct set_view {
    const uint64_t *bits;
    const struct pending *pending;
    uint32_t pending_count;
};

static struct set_view view_of(const struct knowers *knowers, uint32_t set) {
    const struct blob blob = blobs_get(&knowers->sets, set);
    const uint64_t *bits = blob.bytes;
    const size_t rest = blob.size - knowers->bit_words * sizeof *bits;
    return (struct set_view){bits, (const struct pending *)(bits + knowers->bit_words),
                             (uint32_t)(rest / sizeof(struct pending))};
}

static void load(struct knowers *knowers, uint32_t set) {
    const struct set_view view = view_of(knowers, set);
    memcpy(knowers->bits, view.bits, knowers->bit_words * sizeof *view.bits);
    knowers->pending.count = 0;
    for (uint32_t i = 0; i < view.pending_count; i++) {
        LIST_ADD(knowers->pending, view.pending[i]);
    }
}

static uint32_t save(struct knowers *knowers) {
    GByteArray *packed = g_byte_array_set_size(knowers->packed, 0);
    g_byte_array_append(packed, (const guint8 *)knowers->bits,
                        knowers->bit_words * (guint)sizeof *knowers->bits);
    g_byte_array_append(packed, (const guint8 *)knowers->pending.items,
                        (guint)LIST_SIZE(knowers->pending));
    return blobs_intern(&knowers->sets, packed->data, packed->len);
}

static inline bool has(const uint64_t *bits, uint32_t holder) {
    return (bits[holder / 64] >> (holder % 64) & 1) != 0;
}

static inline void toggle(struct knowers *knowers, uint32_t holder) {
    knowers->bits[holder / 64] ^= UINT64_C(1) << (holder % 64);
}

void knowers_init(struct knowers *knowers, uint32_t holder_count) {
    *knowers = (struct knowers){.bit_words = holder_count / 64 + 1, .packed = g_byte_array_new()};
    blobs_init(&knowers->sets);
    knowers->bits = g_new0(uint64_t, knowers->bit_words);
    knowers->nobody[true] = save(knowers);
    toggle(knowers, HOLDER_VISIBLE);
    knowers->nobody[false] = save(knowers);
}

void knowers_clear(struct knowers *knowers) {
    blobs_clear(&knowers->sets);
    g_free(knowers->bits);
    LIST_FREE(knowers->pending);
    g_byte_array_unref(knowers->packed);
}

/* Where the holder's entry is, or would go. */
static uint32_t find_pending(const struct pending *pending, uint32_t count, uint32_t holder) {
    uint32_t position = 0;
    while (position < count && pending[position].holder < holder) {
        position++;
    }
    return position;
}

static struct pending *pending_of(struct knowers *knowers, uint32_t holder) {
    const uint32_t position = find_pending(knowers->pending.items, knowers->pending.count, holder);
    return position < knowers->pending.count && knowers->pending.items[position].holder == holder
               ? &knowers->pending.items[position]
               : NULL;
}

static void add_pending(struct knowers *knowers, struct pending added) {
    const uint32_t position =
        find_pending(knowers->pending.items, knowers->pending.count, added.holder);
    LIST_ADD(knowers->pending, added);
    struct pending *place = &knowers->pending.items[position];
    memmove(place + 1, place, (knowers->pending.count - 1 - position) * sizeof *place);
    *place = added;
}

static void add_holder(struct knowers *knowers, uint32_t holder) {
    struct pending *pending = pending_of(knowers, holder);
    toggle(knowers, holder);
    if (pending != NULL) {
        const struct pending *end = knowers->pending.items + --knowers->pending.count;
        memmove(pending, pending + 1, (size_t)(end - pending) * sizeof *pending);
    }
}

static bool pop(struct knowers *knowers, uint32_t holder) {
    struct pending *pending = pending_of(knowers, holder);
    if (pending != NULL && --pending->pops == 0) {
        add_holder(knowers, holder);
    }
    return pending != NULL;
}

static inline bool teaches(const uint64_t *bits, const struct instruction *acquire) {
    return has(bits, acquire->holder) && ((acquire->traits & TRAIT_UNFLUSHED) == 0 ||
                                          has(bits, HOLDER_VISIBLE) || has(bits, acquire->other));
}

/* Returns whether the set in hand changed. */
static inline bool execute(struct knowers *knowers, const struct instruction *instruction,
                           uint8_t *in_step) {
    const uint32_t holder = instruction->holder;
    const bool knows = (*in_step & instruction->knower) != 0;
    switch (instruction->kind) {
    case ORDER_ACQUIRE:
        *in_step |= teaches(knowers->bits, instruction) ? instruction->knower : 0;
        return false;
    case ORDER_SUBMIT:
        *in_step = (*in_step & HOST_BIT) != 0 ? HOST_BIT | DEVICE_BIT : 0;
        return false;
    case ORDER_PUBLISH:
        if (!knows || has(knowers->bits, holder)) {
            return false;
        }
        add_holder(knowers, holder);
        return true;
    case ORDER_CLEAR:
        if (!has(knowers->bits, holder)) {
            return false;
        }
        toggle(knowers, holder);
        return true;
    case ORDER_PUSH:
        if (!knows || has(knowers->bits, holder) || pending_of(knowers, holder) != NULL) {
            return false;
        }
        add_pending(knowers, (struct pending){holder, instruction->position});
        return true;
    case ORDER_POP:
        return pop(knowers, holder);
    default:
        return false;
    }
}

uint32_t knowers_advance(struct knowers *knowers, uint32_t set, const struct instruction *begin,
                         const struct instruction *end, uint8_t *in_step) {
    bool changed = false;
    load(knowers, set);
    for (const struct instruction *instruction = begin; instruction < end; instruction++) {
        changed |= execute(knowers, instruction, in_step);
    }
    return changed ? save(knowers) : set;
}

/* Keeps what is pending in `one` and no further away in `other`. */
static void keep_pending(struct knowers *knowers, struct set_view one, struct set_view other) {
    for (uint32_t i = 0; i < one.pending_count; i++) {
        const struct pending pending = one.pending[i];
        const uint32_t position = find_pending(other.pending, other.pending_count, pending.holder);
        const bool is_nearer = position < other.pending_count &&
                               other.pending[position].holder == pending.holder &&
                               other.pending[position].pops <= pending.pops;
        if ((is_nearer || has(other.bits, pending.holder)) &&
            pending_of(knowers, pending.holder) == NULL) {
            add_pending(knowers, pending);
        }
    }
}

uint32_t knowers_intersect(struct knowers *knowers, uint32_t first, uint32_t second) {
    if (first == second) {
        return first;
    }
    const struct set_view one = view_of(knowers, first);
    const struct set_view other = view_of(knowers, second);
    for (uint32_t i = 0; i < knowers->bit_words; i++) {
        knowers->bits[i] = one.bits[i] & other.bits[i];
    }
    knowers->pending.count = 0;
    keep_pending(knowers, one, other);
    keep_pending(knowers, other, one);
    return save(knowers);
}

void knowers_add_to_mask(const struct knowers *knowers, uint32_t set, struct mask *mask) {
    const struct set_view view = view_of(knowers, set);
    for (uint32_t i = 0; i < knowers->bit_words; i++) {
        mask->words[i % MASK_WORDS] |= view.bits[i];
    }
    for (uint32_t i = 0; i < view.pending_count; i++) {
        mask_add(mask, view.pending[i].holder);
    }
}
