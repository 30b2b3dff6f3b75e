#include "model/machine/payload.h"

#include "model/machine/flags.h"

#include <inttypes.h>

/* In a strided buffer the blocks are numbered as if they were packed, and everything else is moved
 * up by this much. A strided message is then one range, however many blocks it has. */
#define GAPS_START (UINT64_C(1) << 48)

enum { EXTENTS_MAX = 4096 };

struct extent {
    uint64_t start;
    uint64_t size;
};

static cw_layout layout_of(const struct study *study, slot_id slot) {
    const struct object object = object_of(study, slot);
    if (object.role != OBJECT_BUFFER) {
        return (cw_layout){0, 0};
    }
    return study->run->program->ranks[object.rank].buffers[object.buffer].layout;
}

/* The longest run that starts `position` bytes into a view of `size`. */
static struct extent extent_at(const struct study *study, const struct view *view, uint64_t size,
                               uint64_t position) {
    const cw_layout layout = layout_of(study, view->object);
    const uint64_t column = position % view->block;
    const uint64_t offset = view->offset + position / view->block * view->pitch + column;
    const uint64_t in_row = MIN(view->block - column, size - position);
    if (layout.stride <= layout.block) {
        return (struct extent){offset, in_row};
    }
    if (offset < APP_GUARD_BYTES) {
        return (struct extent){GAPS_START + offset, MIN(in_row, APP_GUARD_BYTES - offset)};
    }
    const uint64_t row = (offset - APP_GUARD_BYTES) / layout.stride;
    const uint64_t phase = (offset - APP_GUARD_BYTES) % layout.stride;
    if (phase >= layout.block) {
        return (struct extent){GAPS_START + offset, MIN(in_row, layout.stride - phase)};
    }
    const bool follows_layout =
        view->block == layout.block && view->pitch == layout.stride && column == phase;
    return (struct extent){APP_GUARD_BYTES + row * layout.block + phase,
                           follows_layout ? size - position : MIN(in_row, layout.block - phase)};
}

static void count_extent(struct world *world, uint32_t *extents) {
    if (++*extents > EXTENTS_MAX) {
        world_give_up(world, "one access covers more than %d separate ranges", EXTENTS_MAX);
    }
}

struct accessor accessor_of_host(struct host *host) {
    struct world *world = host->world;
    if (world->machine->mode.fine) {
        host_be_visible(host);
    }
    return (struct accessor){world, KNOWER_HOST, world->source.slot, CARRIER_CPU};
}

void payload_use(const struct accessor *accessor, const struct view *view) {
    struct world *world = accessor->world;
    lifetime_use(world, accessor->knower, accessor->agent, view->guard);
    lifetime_use(world, accessor->knower, accessor->agent, lifetime_of_object(world, view->object));
}

static void note_access(const struct accessor *accessor, enum order_kind kind,
                        const struct view *view, struct extent extent) {
    struct world *world = accessor->world;
    unsigned traits = 0;
    if (kind == ORDER_WRITE && accessor->carrier == CARRIER_NIC && view->memory == CW_DEVICE &&
        !study_node(world->study, object_of(world->study, view->object).rank)->nic_write_order) {
        traits = TRAIT_UNFLUSHED;
        world_note_weak_order(world, WEAK_UNFLUSHED_WRITE);
    }
    world_stress_remark(world);
    world_order(world, kind, accessor->knower, view->object, traits);
    struct order_effect *effect = &LIST_LAST(world->orders);
    effect->agent = accessor->agent;
    effect->start = extent.start;
    effect->end = extent.start + extent.size;
}

static bool apply(struct world *world, struct content_effect effect, struct mismatch *mismatch) {
    LIST_ADD(world->contents, effect);
    if (!world->machine->mode.fine) {
        return true;
    }
    const uint32_t source =
        effect.kind == CONTENT_COPY ? world_read(world, (slot_id)effect.origin) : 0;
    uint32_t target = world_read(world, effect.object);
    struct contents contents = {.blobs = &world->study->blobs};
    const bool holds = contents_apply(&contents, &effect, source, &target, mismatch);
    LIST_FREE(contents.built);
    if (effect.kind != CONTENT_EXPECT && effect.kind != CONTENT_NO_STRAY) {
        world_write(world, effect.object, target);
    }
    if (!holds) {
        world->failure.object = effect.object;
        world->failure.offset = mismatch->piece.start;
    }
    return holds;
}

static struct place place_of(const struct study *study, const struct view *view) {
    return (struct place){object_of(study, view->object).rank, (cw_memory)view->memory};
}

static void note_transfer(const struct accessor *accessor, const struct view *to,
                          const struct view *from, uint64_t size) {
    const struct study *study = accessor->world->study;
    world_note_fact(accessor->world, (struct fact){.kind = FACT_TRANSFER,
                                                   .carrier = accessor->carrier,
                                                   .from = place_of(study, from),
                                                   .to = place_of(study, to),
                                                   .bytes = size});
}

/* A write to a guard zone is found by what it leaves there, but a read leaves nothing. */
static void refuse_reading_guards(struct world *world, const struct view *from, uint64_t size) {
    const struct object object = object_of(world->study, from->object);
    if (object.role != OBJECT_BUFFER || size == 0) {
        return;
    }
    const uint64_t last =
        from->offset + (size - 1) / from->block * from->pitch + (size - 1) % from->block;
    if (from->offset < APP_GUARD_BYTES || last >= object.size - APP_GUARD_BYTES) {
        world_fail(world, FINDING_BAD_ACCESS, "a copy reads %s, which has only %" PRIu64 " bytes",
                   phrase_of_range(world->study, from->object, from->offset, last + 1).text,
                   object.size - 2 * APP_GUARD_BYTES);
    }
}

void payload_copy(const struct accessor *accessor, const struct view *to, const struct view *from,
                  uint64_t size) {
    struct world *world = accessor->world;
    payload_use(accessor, from);
    payload_use(accessor, to);
    refuse_reading_guards(world, from, size);
    note_transfer(accessor, to, from, size);
    uint32_t extents = 0;
    for (uint64_t position = 0; position < size; count_extent(world, &extents)) {
        struct extent source = extent_at(world->study, from, size, position);
        struct extent target = extent_at(world->study, to, size, position);
        source.size = target.size = MIN(source.size, target.size);
        position += source.size;
        note_access(accessor, ORDER_READ, from, source);
        if (to->drops_writes) {
            continue;
        }
        if (to->object == from->object && source.start < target.start + target.size &&
            target.start < source.start + source.size) {
            world_fail(world, FINDING_MISUSE, "the two ranges of a copy overlap");
        }
        flags_refuse_overwrite(world, to->object, target.start, target.start + target.size);
        note_access(accessor, ORDER_WRITE, to, target);
        apply(world,
              (struct content_effect){CONTENT_COPY, to->object, target.start,
                                      target.start + target.size, from->object, source.start},
              NULL);
    }
}

void payload_fill(const struct accessor *accessor, enum content_kind kind, const struct view *view,
                  uint64_t size, uint64_t origin, uint64_t origin_start) {
    struct world *world = accessor->world;
    payload_use(accessor, view);
    if (kind == CONTENT_FILL) {
        note_transfer(accessor, view, view, size);
    }
    uint32_t extents = 0;
    for (uint64_t position = 0; position < size && !view->drops_writes;
         count_extent(world, &extents)) {
        const struct extent extent = extent_at(world->study, view, size, position);
        const uint64_t end = extent.start + extent.size;
        if (kind == CONTENT_FILL) {
            flags_refuse_overwrite(world, view->object, extent.start, end);
        }
        note_access(accessor, ORDER_WRITE, view, extent);
        apply(world,
              (struct content_effect){kind, view->object, extent.start, end, origin,
                                      origin_start + position},
              NULL);
        position += extent.size;
    }
}

bool payload_check(struct world *world, enum content_kind kind, const struct view *view,
                   uint64_t size, uint64_t origin, uint64_t origin_start,
                   struct mismatch *mismatch) {
    uint32_t extents = 0;
    for (uint64_t position = 0; position < size; count_extent(world, &extents)) {
        const struct extent extent = extent_at(world->study, view, size, position);
        const struct content_effect check = {kind,         view->object,
                                             extent.start, extent.start + extent.size,
                                             origin,       origin_start + position};
        if (!apply(world, check, mismatch)) {
            const uint64_t distance = extent.start - position;
            mismatch->piece.start -= distance;
            mismatch->piece.end -= distance;
            mismatch->piece.shift += distance;
            return false;
        }
        position += extent.size;
    }
    return true;
}

bool payload_apply_whole(struct world *world, enum content_kind kind, slot_id object,
                         struct mismatch *mismatch) {
    return apply(world, (struct content_effect){kind, object, 0, UINT64_MAX, 0, 0}, mismatch);
}

void payload_note_read(const struct accessor *accessor, const struct view *view, uint64_t size) {
    for (uint64_t position = 0; position < size;) {
        const struct extent extent = extent_at(accessor->world->study, view, size, position);
        note_access(accessor, ORDER_READ, view, extent);
        position += extent.size;
    }
}

struct piece payload_inspect(const struct accessor *accessor, const struct view *view) {
    struct world *world = accessor->world;
    const struct contents contents = {.blobs = &world->study->blobs};
    const struct extent extent = extent_at(world->study, view, 1, 0);
    payload_use(accessor, view);
    payload_note_read(accessor, view, 1);
    return contents_at(&contents, world_read(world, view->object), extent.start);
}

struct phrase phrase_of_range(const struct study *study, slot_id object, uint64_t start,
                              uint64_t end) {
    const uint64_t gaps = start >= GAPS_START ? GAPS_START : 0;
    const uint64_t guard = object_of(study, object).role == OBJECT_BUFFER ? APP_GUARD_BYTES : 0;
    return phrase_of("bytes %" PRId64 "..%" PRId64 " of %s", (int64_t)(start - gaps - guard),
                     (int64_t)(end - 1 - gaps - guard), phrase_of_object(study, object).text);
}

struct phrase phrase_of_view(const struct study *study, const struct view *view, uint64_t size) {
    const uint64_t start = extent_at(study, view, size, 0).start;
    return phrase_of_range(study, view->object, start, start + size);
}
