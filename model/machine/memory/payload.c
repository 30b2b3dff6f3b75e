#include "model/machine/memory/payload.h"

#include "harness/rules/chunks.h"
#include "harness/rules/copies.h"
#include "harness/rules/nic.h"
#include "model/machine/engine/nic_queues.h"
#include "model/machine/engine/order.h"
#include "model/machine/memory/lifetimes.h"
#include "model/machine/memory/parts.h"

#include <inttypes.h>

/* In a strided buffer the blocks are numbered as if they were packed, and everything else is moved
 * up by this much. A strided message is then one range, however many blocks it has. */
#define GAPS_START PAYLOAD_OF_LINES

enum { EXTENTS_MAX = 4096 };

struct extent {
    uint64_t start;
    uint64_t size;
    slot_id object;
};

static cw_layout layout_of(const struct model *model, slot_id slot) {
    const struct object object = object_of(model, slot);
    if (object.role != ALLOCATION_BUFFER) {
        return (cw_layout){0, 0};
    }
    return model->run->program->ranks[object.rank].buffers[object.buffer].layout;
}

/* The longest run that starts `position` bytes into a view of `size`. */
static struct extent extent_at(const struct model *model, const struct view *view, uint64_t size,
                               uint64_t position) {
    const uint64_t column = position % view->block;
    uint64_t offset = view->offset + position / view->block * view->pitch + column;
    uint64_t in_row = MIN(view->block - column, size - position);
    slot_id object = view->object;
    const struct part *part = view->is_scattered ? parts_find(model, view, offset) : NULL;
    if (part != NULL) {
        object = part->object;
        in_row = MIN(in_row, part->size - (offset - part->start));
        offset += part->offset - part->start;
    }
    const cw_layout layout = layout_of(model, object);
    if (layout.stride <= layout.block) {
        return (struct extent){offset, in_row, object};
    }
    if (offset < APP_GUARD_BYTES) {
        return (struct extent){GAPS_START + offset, MIN(in_row, APP_GUARD_BYTES - offset), object};
    }
    const uint64_t row = (offset - APP_GUARD_BYTES) / layout.stride;
    const uint64_t phase = (offset - APP_GUARD_BYTES) % layout.stride;
    if (phase >= layout.block) {
        return (struct extent){GAPS_START + offset, MIN(in_row, layout.stride - phase), object};
    }
    const bool follows_layout = part == NULL && view->block == layout.block &&
                                view->pitch == layout.stride && column == phase;
    return (struct extent){APP_GUARD_BYTES + row * layout.block + phase,
                           follows_layout ? size - position : MIN(in_row, layout.block - phase),
                           object};
}

static void count_extent(struct step *step, uint32_t *extents) {
    if (++*extents > EXTENTS_MAX) {
        step_give_up(step, "one access covers more than %d separate ranges", EXTENTS_MAX);
    }
}

void payload_use(const struct accessor *accessor, const struct view *view) {
    struct step *step = accessor->step;
    lifetime_use(step, accessor->side, accessor->agent, view->guard);
    lifetime_use(step, accessor->side, accessor->agent, lifetime_of_object(step, view->object));
    const struct parts parts = parts_of(step->model, view);
    for (size_t i = 0; i < parts.count; i++) {
        const struct part *part = &parts.items[i];
        lifetime_use(step, accessor->side, accessor->agent, part->mapped);
        lifetime_use(step, accessor->side, accessor->agent, part->readable);
        if (part->object != view->object) {
            lifetime_use(step, accessor->side, accessor->agent,
                         lifetime_of_object(step, part->object));
        }
    }
}

void payload_use_to_write(const struct accessor *accessor, const struct view *view) {
    struct step *step = accessor->step;
    struct refusal why;
    if (view->is_read_only) {
        step_obey(step, rule_chunk_use(REACH_OF_KERNEL, CW_ACCESS_READ, true, &why), &why);
    }
    const struct parts parts = parts_of(step->model, view);
    for (size_t i = 0; i < parts.count; i++) {
        lifetime_use(step, accessor->side, accessor->agent, parts.items[i].writable);
    }
}

static void note_access(const struct accessor *accessor, enum order_kind kind,
                        const struct view *view, struct extent extent, unsigned traits) {
    step_stress_remark(accessor->step);
    step_note_access(accessor->step, (struct order_effect){.kind = (uint8_t)kind,
                                                           .side = (uint8_t)accessor->side,
                                                           .traits = (uint16_t)traits,
                                                           .slot = extent.object,
                                                           .atomicity = view->atomicity,
                                                           .agent = accessor->agent,
                                                           .start = extent.start,
                                                           .end = extent.start + extent.size});
}

static void meet_flags(const struct accessor *accessor, struct extent extent,
                       const struct content_effect *write) {
    struct step *step = accessor->step;
    const enum allocation_role role = object_of(step->model, extent.object).role;
    if (role == ALLOCATION_PLAIN || role == ALLOCATION_SEGMENT || role == ALLOCATION_FRAGMENT) {
        step->variant->payload->meet_flags(accessor, extent.object, extent.start,
                                           extent.start + extent.size, write);
    }
}

bool payload_apply_to_state(struct step *step, const struct content_effect *effect,
                            struct mismatch *mismatch) {
    const uint32_t source =
        effect_has_source(effect) ? step_read(step, (slot_id)effect->origin) : 0;
    uint32_t target = step_read(step, effect->object);
    struct contents contents = {.blobs = &step->model->blobs, .sums = step->model->sums};
    const bool holds = contents_apply(&contents, effect, source, &target, mismatch);
    contents_end(&contents);
    if (!effect_is_check(effect)) {
        step_write(step, effect->object, target);
    }
    if (!holds) {
        step->failure.object = effect->object;
        step->failure.offset = mismatch->piece.start;
    }
    return holds;
}

struct piece payload_piece_in_state(struct step *step, slot_id object, uint64_t offset) {
    const struct contents contents = {.blobs = &step->model->blobs};
    return contents_at(&contents, step_read(step, object), offset);
}

static bool apply(struct step *step, struct content_effect effect, struct mismatch *mismatch) {
    step_note_contents(step, effect);
    return step->variant->payload->apply(step, &effect, mismatch);
}

static void read_extent(const struct accessor *accessor, const struct view *view,
                        struct extent extent) {
    note_access(accessor, ORDER_READ, view, extent, 0);
    meet_flags(accessor, extent, NULL);
}

static void note_write(const struct accessor *accessor, const struct view *view,
                       struct content_effect effect) {
    struct step *step = accessor->step;
    const struct extent extent = {effect.start, effect.end - effect.start, effect.object};
    const bool needs_flush = accessor->carrier == CARRIER_NIC &&
                             rule_nic_write_needs_flush(
                                 model_node(step->model, object_of(step->model, view->object).rank),
                                 (cw_memory)view->memory);
    if (needs_flush) {
        step_note_weak_order(step, WEAK_UNFLUSHED_WRITE);
    }
    note_access(accessor, ORDER_WRITE, view, extent, needs_flush ? TRAIT_UNFLUSHED : 0);
    meet_flags(accessor, extent, &effect);
}

static void write_extent(const struct accessor *accessor, const struct view *view,
                         struct content_effect effect) {
    note_write(accessor, view, effect);
    apply(accessor->step, effect, NULL);
}

struct place payload_place(const struct model *model, const struct view *view) {
    return (struct place){object_of(model, view->object).rank, (cw_memory)view->memory,
                          view->object, view->offset};
}

void payload_note_transfer_from(const struct accessor *accessor, const struct view *to,
                                struct place from, uint64_t size) {
    struct step *step = accessor->step;
    step_note_fact(step, (struct fact){.kind = FACT_TRANSFER,
                                       .carrier = accessor->carrier,
                                       .from = from,
                                       .to = payload_place(step->model, to),
                                       .bytes = size,
                                       .rail = nic_of_source(step->model, step->source.key)});
}

void payload_note_transfer(const struct accessor *accessor, const struct view *to,
                           const struct view *from, uint64_t size) {
    payload_note_transfer_from(accessor, to, payload_place(accessor->step->model, from), size);
}

static void refuse_reading_guards(struct step *step, const struct view *from, uint64_t size) {
    const uint64_t extent = (size - 1) / from->block * from->pitch + (size - 1) % from->block + 1;
    for (uint64_t done = 0, run = extent; done < extent; done += run) {
        uint64_t offset = from->offset + done;
        const struct part *part = from->is_scattered ? parts_find(step->model, from, offset) : NULL;
        if (part != NULL) {
            run = MIN(extent - done, part->size - (offset - part->start));
            offset += part->offset - part->start;
        }
        const struct allocation_facts source =
            object_facts(step->model, part != NULL ? part->object : from->object);
        struct refusal why;
        step_obey(step, rule_read_of_buffer(&source, APP_GUARD_BYTES, offset, run, &why), &why);
    }
}

void payload_copy(const struct accessor *accessor, const struct view *to, const struct view *from,
                  uint64_t size) {
    struct step *step = accessor->step;
    payload_use(accessor, from);
    payload_use(accessor, to);
    payload_use_to_write(accessor, to);
    refuse_reading_guards(step, from, size);
    payload_note_transfer(accessor, to, from, size);
    uint32_t extents = 0;
    for (uint64_t position = 0; position < size; count_extent(step, &extents)) {
        struct extent source = extent_at(step->model, from, size, position);
        struct extent target = extent_at(step->model, to, size, position);
        source.size = target.size = MIN(source.size, target.size);
        position += source.size;
        read_extent(accessor, from, source);
        if (to->drops_writes) {
            continue;
        }
        if (target.object == source.object && source.start < target.start + target.size &&
            target.start < source.start + source.size) {
            step_fail(step, FINDING_MISUSE, "the two ranges of a copy overlap");
        }
        write_extent(accessor, to,
                     (struct content_effect){CONTENT_COPY, target.object, target.start,
                                             target.start + target.size, source.object,
                                             source.start});
    }
}

struct reduction {
    const struct accessor *accessor;
    const struct view *to;
    const struct view *sources;
    uint32_t count;
    uint64_t size;
};

/* The longest run from `position` on that is contiguous in every view. */
static uint64_t common_run(const struct reduction *sum, uint64_t position) {
    const struct model *model = sum->accessor->step->model;
    uint64_t run = extent_at(model, sum->to, sum->size, position).size;
    for (uint32_t i = 0; i < sum->count; i++) {
        run = MIN(run, extent_at(model, &sum->sources[i], sum->size, position).size);
    }
    return run;
}

/* What adding one source does to the `run` bytes from `position` on. */
static struct content_effect addition(const struct reduction *sum, uint32_t index,
                                      uint64_t position, uint64_t run) {
    const struct model *model = sum->accessor->step->model;
    const struct extent to = extent_at(model, sum->to, sum->size, position);
    const struct extent from = extent_at(model, &sum->sources[index], sum->size, position);
    return (struct content_effect){.kind = CONTENT_ADD,
                                   .object = to.object,
                                   .start = to.start,
                                   .end = to.start + run,
                                   .origin = from.object,
                                   .origin_start = from.start};
}

static bool is_in_place(const struct content_effect *add) {
    return add->origin == add->object && add->origin_start == add->start;
}

/* Returns how many of the sources are the destination itself. */
static uint32_t read_sources(const struct reduction *sum, uint64_t position, uint64_t run) {
    uint32_t in_place = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        const struct content_effect add = addition(sum, i, position, run);
        read_extent(sum->accessor, &sum->sources[i],
                    (struct extent){add.origin_start, run, (slot_id)add.origin});
        if (is_in_place(&add)) {
            in_place++;
        } else if (add.origin == add.object && add.origin_start < add.end &&
                   add.start < add.origin_start + run) {
            step_fail(sum->accessor->step, FINDING_MISUSE,
                      "the destination of a reduction overlaps a source without being that source");
        }
    }
    return in_place;
}

static void write_sum(const struct reduction *sum, uint64_t position, uint64_t run,
                      uint32_t in_place) {
    struct step *step = sum->accessor->step;
    struct content_effect first = addition(sum, 0, position, run);
    first.kind = CONTENT_COPY;
    note_write(sum->accessor, sum->to, first);
    if (in_place > 0) {
        first = (struct content_effect){CONTENT_MULTIPLY, first.object, first.start,
                                        first.end,        in_place,     0};
    }
    apply(step, first, NULL);
    for (uint32_t i = in_place > 0 ? 0 : 1; i < sum->count; i++) {
        const struct content_effect add = addition(sum, i, position, run);
        if (!is_in_place(&add)) {
            apply(step, add, NULL);
        }
    }
}

void payload_reduce(const struct accessor *accessor, const struct view *to,
                    const struct view *sources, uint32_t count, uint64_t size) {
    if (size == 0) {
        return;
    }
    const struct reduction sum = {accessor, to, sources, count, size};
    payload_use(accessor, to);
    payload_use_to_write(accessor, to);
    for (uint32_t i = 0; i < count; i++) {
        payload_use(accessor, &sources[i]);
        refuse_reading_guards(accessor->step, &sources[i], size);
        payload_note_transfer(accessor, to, &sources[i], size);
    }
    uint32_t extents = 0;
    for (uint64_t position = 0; position < size; count_extent(accessor->step, &extents)) {
        const uint64_t run = common_run(&sum, position);
        const uint32_t in_place = read_sources(&sum, position, run);
        if (!to->drops_writes) {
            write_sum(&sum, position, run, in_place);
        }
        position += run;
    }
}

void payload_fill(const struct accessor *accessor, enum content_kind kind, const struct view *view,
                  uint64_t size, uint64_t origin, uint64_t origin_start) {
    struct step *step = accessor->step;
    payload_use(accessor, view);
    payload_use_to_write(accessor, view);
    if (kind == CONTENT_FILL) {
        payload_note_transfer(accessor, view, view, size);
    }
    uint32_t extents = 0;
    for (uint64_t position = 0; position < size && !view->drops_writes;
         count_extent(step, &extents)) {
        const struct extent extent = extent_at(step->model, view, size, position);
        const uint64_t end = extent.start + extent.size;
        write_extent(accessor, view,
                     (struct content_effect){kind, extent.object, extent.start, end, origin,
                                             origin_start + position});
        position += extent.size;
    }
}

bool payload_check(struct step *step, enum content_kind kind, const struct view *view,
                   uint64_t size, uint64_t origin, uint64_t origin_start,
                   struct mismatch *mismatch) {
    uint32_t extents = 0;
    for (uint64_t position = 0; position < size; count_extent(step, &extents)) {
        const struct extent extent = extent_at(step->model, view, size, position);
        const struct content_effect check = {
            kind,
            extent.object,
            extent.start,
            extent.start + extent.size,
            origin,
            origin_kind(origin) == FROM_LINES ? extent.start : origin_start + position};
        if (!apply(step, check, mismatch)) {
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

bool payload_apply_whole(struct step *step, enum content_kind kind, slot_id object,
                         struct mismatch *mismatch) {
    return apply(step, (struct content_effect){kind, object, 0, UINT64_MAX, 0, 0}, mismatch);
}

void payload_note_read(const struct accessor *accessor, const struct view *view, uint64_t size) {
    for (uint64_t position = 0; position < size;) {
        const struct extent extent = extent_at(accessor->step->model, view, size, position);
        read_extent(accessor, view, extent);
        position += extent.size;
    }
}

struct piece payload_inspect(const struct accessor *accessor, const struct view *view) {
    struct step *step = accessor->step;
    payload_use(accessor, view);
    payload_note_read(accessor, view, 1);
    return step->variant->payload->piece_at(step, view->object,
                                            extent_at(step->model, view, 1, 0).start);
}

void payload_note_flag_access(const struct accessor *accessor, enum order_kind kind,
                              const struct view *flag) {
    note_access(accessor, kind, flag, (struct extent){flag->offset, flag->block, flag->object}, 0);
}

void payload_fill_flag(struct step *step, const struct view *flag) {
    apply(step,
          (struct content_effect){CONTENT_FILL, flag->object, flag->offset,
                                  flag->offset + flag->block, origin_make(FROM_FLAG, 0, 0), 0},
          NULL);
}

struct phrase phrase_of_range(const struct model *model, slot_id object, uint64_t start,
                              uint64_t end) {
    const uint64_t gaps = start >= GAPS_START ? GAPS_START : 0;
    const uint64_t guard = object_of(model, object).role == ALLOCATION_BUFFER ? APP_GUARD_BYTES : 0;
    const cw_layout layout = layout_of(model, object);
    const bool is_packed = gaps == 0 && layout.stride > layout.block;
    return phrase_of("bytes %" PRId64 "..%" PRId64 " of %s%s", (int64_t)(start - gaps - guard),
                     (int64_t)(end - 1 - gaps - guard), is_packed ? "the blocks of " : "",
                     phrase_of_object(model, object).text);
}

struct phrase phrase_of_view(const struct model *model, const struct view *view, uint64_t size) {
    const uint64_t start = extent_at(model, view, size, 0).start;
    return phrase_of_range(model, view->object, start, start + size);
}
