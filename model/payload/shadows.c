#include "model/payload/shadows.h"

struct access_view {
    const struct live_access *items;
    uint32_t count;
};

void shadows_init(struct shadows *shadows, uint32_t holder_count) {
    *shadows = (struct shadows){0};
    knowers_init(&shadows->knowers, holder_count);
    blobs_init(&shadows->blobs);
    LIST_ADD(shadows->masks, (struct mask){0});
}

void shadows_clear(struct shadows *shadows) {
    knowers_clear(&shadows->knowers);
    blobs_clear(&shadows->blobs);
    LIST_FREE(shadows->masks);
    LIST_FREE(shadows->accesses);
    LIST_FREE(shadows->merged);
    LIST_FREE(shadows->advanced);
}

static struct access_view view_of(const struct shadows *shadows, uint32_t shadow) {
    const struct blob blob = blobs_get(&shadows->blobs, shadow);
    return (struct access_view){blob.bytes, (uint32_t)(blob.size / sizeof(struct live_access))};
}

static void load(struct shadows *shadows, uint32_t shadow) {
    const struct access_view view = view_of(shadows, shadow);
    LIST_RESERVE(shadows->accesses, view.count + 1);
    memcpy(shadows->accesses.items, view.items, view.count * sizeof *view.items);
    shadows->accesses.count = view.count;
}

/* Accesses are sorted by this and then by start, and those with the same one never overlap. */
static uint64_t series_of(const struct live_access *access) {
    return (uint64_t)access->agent << 1 | access->is_write;
}

static bool comes_before(const struct live_access *first, const struct live_access *second) {
    return series_of(first) != series_of(second) ? series_of(first) < series_of(second)
                                                 : first->start < second->start;
}

/* Joins neighbours that the same holders know, so that a long transfer leaves one access. */
static uint32_t save(struct shadows *shadows) {
    struct live_access *accesses = shadows->accesses.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < shadows->accesses.count; i++) {
        accesses[i].in_step = 0;
        if (count > 0 && series_of(&accesses[count - 1]) == series_of(&accesses[i]) &&
            accesses[count - 1].end == accesses[i].start &&
            accesses[count - 1].knowers == accesses[i].knowers) {
            accesses[count - 1].end = accesses[i].end;
        } else {
            accesses[count++] = accesses[i];
        }
    }
    const uint32_t shadow = blobs_intern(&shadows->blobs, accesses, count * sizeof *accesses);
    if (shadow == shadows->masks.count) {
        struct mask mask = {0};
        for (uint32_t i = 0; i < count; i++) {
            knowers_add_to_mask(&shadows->knowers, accesses[i].knowers, &mask);
        }
        LIST_ADD(shadows->masks, mask);
    }
    return shadow;
}

uint32_t shadows_advance(struct shadows *shadows, uint32_t shadow, const struct instruction *begin,
                         const struct instruction *end) {
    const struct access_view view = view_of(shadows, shadow);
    bool changed = false;
    for (uint32_t i = 0; i < view.count; i++) {
        const uint32_t set = view.items[i].knowers;
        struct advanced_set *advanced = &LIST_AT(shadows->advanced, set);
        if (advanced->step != shadows->step) {
            uint8_t in_step = 0;
            *advanced = (struct advanced_set){
                shadows->step, knowers_advance(&shadows->knowers, set, begin, end, &in_step)};
        }
        if (advanced->set != set) {
            if (!changed) {
                load(shadows, shadow);
            }
            changed = true;
            shadows->accesses.items[i].knowers = advanced->set;
        }
    }
    return changed ? save(shadows) : shadow;
}

static void advance_all(struct shadows *shadows, const struct instruction *begin,
                        const struct instruction *end) {
    for (uint32_t i = 0; begin < end && i < shadows->accesses.count; i++) {
        struct live_access *access = &shadows->accesses.items[i];
        uint8_t in_step = (uint8_t)access->in_step;
        access->knowers = knowers_advance(&shadows->knowers, access->knowers, begin, end, &in_step);
        access->in_step = in_step;
    }
}

static void keep_part(struct shadows *shadows, struct live_access access, uint64_t start,
                      uint64_t end) {
    access.start = MAX(access.start, start);
    access.end = MIN(access.end, end);
    if (access.start < access.end) {
        LIST_ADD(shadows->merged, access);
    }
}

static void insert_sorted(struct shadows *shadows, struct live_access added) {
    shadows->accesses.count = 0;
    bool is_placed = false;
    for (uint32_t i = 0; i < shadows->merged.count; i++) {
        if (!is_placed && comes_before(&added, &shadows->merged.items[i])) {
            LIST_ADD(shadows->accesses, added);
            is_placed = true;
        }
        LIST_ADD(shadows->accesses, shadows->merged.items[i]);
    }
    if (!is_placed) {
        LIST_ADD(shadows->accesses, added);
    }
}

/* A write replaces all that it covers, and a read replaces the reads that it knows of. */
static bool add_access(struct shadows *shadows, const struct instruction *later,
                       struct unordered *unordered) {
    const bool is_write = later->kind == ORDER_WRITE;
    shadows->merged.count = 0;
    for (uint32_t i = 0; i < shadows->accesses.count; i++) {
        const struct live_access earlier = shadows->accesses.items[i];
        const bool overlaps = earlier.start < later->end && later->start < earlier.end;
        const bool is_known =
            (earlier.in_step & later->knower) != 0 || earlier.agent == later->other;
        if (overlaps && !is_known && (is_write || earlier.is_write)) {
            *unordered = (struct unordered){earlier, later};
            return false;
        }
        if (overlaps && is_known && (is_write || !earlier.is_write)) {
            keep_part(shadows, earlier, 0, later->start);
            keep_part(shadows, earlier, later->end, UINT64_MAX);
        } else {
            LIST_ADD(shadows->merged, earlier);
        }
    }
    const uint32_t nobody = shadows->knowers.nobody[(later->traits & TRAIT_UNFLUSHED) != 0];
    insert_sorted(shadows, (struct live_access){later->start, later->end, later->other, nobody,
                                                is_write, later->knower});
    return true;
}

bool shadows_access(struct shadows *shadows, uint32_t zone, const struct instruction *begin,
                    const struct instruction *end, uint32_t *shadow, struct unordered *unordered) {
    const struct instruction *done = begin;
    load(shadows, *shadow);
    for (const struct instruction *next = begin; next < end; next++) {
        if ((next->kind == ORDER_READ || next->kind == ORDER_WRITE) && next->holder == zone) {
            advance_all(shadows, done, next);
            done = next + 1;
            if (!add_access(shadows, next, unordered)) {
                return false;
            }
        }
    }
    advance_all(shadows, done, end);
    *shadow = save(shadows);
    return true;
}

struct cursor {
    struct access_view view;
    uint32_t next;
    struct live_access rest; /* what is left of the access before `next`; empty at the end */
};

static void cursor_consume(struct cursor *cursor, uint64_t until) {
    cursor->rest.start = until;
    if (until == cursor->rest.end && cursor->next < cursor->view.count) {
        cursor->rest = cursor->view.items[cursor->next++];
    }
}

static bool cursor_is_done(const struct cursor *cursor) {
    return cursor->rest.start == cursor->rest.end;
}

uint32_t shadows_merge(struct shadows *shadows, uint32_t first, uint32_t second) {
    struct cursor cursors[2] = {{.view = view_of(shadows, first)},
                                {.view = view_of(shadows, second)}};
    cursor_consume(&cursors[0], 0);
    cursor_consume(&cursors[1], 0);
    shadows->accesses.count = 0;
    while (!cursor_is_done(&cursors[0]) || !cursor_is_done(&cursors[1])) {
        const bool second_leads =
            cursor_is_done(&cursors[0]) ||
            (!cursor_is_done(&cursors[1]) && comes_before(&cursors[1].rest, &cursors[0].rest));
        struct cursor *leader = &cursors[second_leads];
        struct cursor *other = &cursors[!second_leads];
        struct live_access part = leader->rest;
        if (!cursor_is_done(other) && series_of(&other->rest) == series_of(&part)) {
            if (other->rest.start > part.start) {
                part.end = MIN(part.end, other->rest.start);
            } else {
                part.end = MIN(part.end, other->rest.end);
                part.knowers =
                    knowers_intersect(&shadows->knowers, part.knowers, other->rest.knowers);
                cursor_consume(other, part.end);
            }
        }
        cursor_consume(leader, part.end);
        LIST_ADD(shadows->accesses, part);
    }
    return save(shadows);
}
