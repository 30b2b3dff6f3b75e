#include "model/machine/world.h"

#include "model/machine/host.h"

struct world *world_new(struct machine *machine) {
    struct world *world = g_new0(struct world, 1);
    world->machine = machine;
    world->study = machine->study;
    world->host = host_new(world);
    return world;
}

void world_free(struct world *world) {
    host_free(world->host);
    LIST_FREE(world->notes);
    LIST_FREE(world->readings);
    LIST_FREE(world->touches);
    LIST_FREE(world->choices);
    LIST_FREE(world->waits);
    LIST_FREE(world->changes);
    LIST_FREE(world->undos);
    LIST_FREE(world->orders);
    LIST_FREE(world->contents);
    g_free(world);
}

static struct slot_notes *notes_on(struct world *world, slot_id slot) {
    struct slot_notes *notes = &LIST_AT(world->notes, slot);
    if (notes->move != world->move) {
        *notes = (struct slot_notes){.move = world->move};
    }
    return notes;
}

void world_touch(struct world *world, slot_id slot, enum use use) {
    struct slot_notes *notes = notes_on(world, slot);
    if (notes->touch == 0) {
        LIST_ADD(world->touches, (struct touch){slot, 0});
        notes->touch = world->touches.count;
    }
    world->touches.items[notes->touch - 1].uses |= use;
}

uint32_t world_peek(struct world *world, slot_id slot) {
    struct slot_notes *notes = notes_on(world, slot);
    if (!notes->value_read) {
        notes->value_read = true;
        LIST_ADD(world->readings, (struct reading){slot, false});
    }
    return world->machine->values.items[slot];
}

uint32_t world_read(struct world *world, slot_id slot) {
    world_touch(world, slot, USE_READ);
    LIST_ADD(world->waits, slot);
    return world_peek(world, slot);
}

uint32_t world_read_once_set(struct world *world, slot_id slot) {
    if (world_peek(world, slot) == 0) {
        return world_read(world, slot);
    }
    world_touch(world, slot, USE_SETTLED);
    return world_peek(world, slot);
}

static void make_change(struct world *world, struct change change) {
    struct machine *machine = world->machine;
    notes_on(world, change.slot)->changed_in_attempt = world->attempt;
    LIST_ADD(world->changes, change);
    LIST_ADD(world->undos, (struct undo){change.slot, machine->values.items[change.slot]});
    machine->values.items[change.slot] = machine_changed_value(machine, change);
}

void world_poke(struct world *world, slot_id slot, uint32_t value) {
    if (world_peek(world, slot) != value) {
        make_change(world, (struct change){CHANGE_SET, slot, value});
    }
}

void world_write(struct world *world, slot_id slot, uint32_t value) {
    world_touch(world, slot, USE_WRITE);
    world_poke(world, slot, value);
}

void world_load(struct world *world, slot_id slot, size_t size, void *value) {
    blobs_unpack(&world->study->blobs, world_read(world, slot), size, value);
}

void world_store(struct world *world, slot_id slot, const void *value, size_t size) {
    world_write(world, slot, blobs_pack(&world->study->blobs, value, size));
}

void world_push(struct world *world, enum knower knower, slot_id queue, uint32_t item) {
    world_touch(world, queue, USE_PUSH);
    make_change(world, (struct change){CHANGE_PUSH, queue, item});
    world_order(world, ORDER_PUSH, knower, queue, 0);
    world->committed = true;
}

uint32_t world_head(struct world *world, slot_id queue) {
    struct slot_notes *notes = notes_on(world, queue);
    if (notes->changed_in_attempt == world->attempt) {
        world_peek(world, queue);
    } else if (!notes->value_read && !notes->head_read) {
        notes->head_read = true;
        LIST_ADD(world->readings, (struct reading){queue, true});
    }
    return queues_facts(&world->study->queues, world->machine->values.items[queue])->head;
}

uint32_t world_pop(struct world *world, enum knower knower, slot_id queue) {
    const uint32_t item = world_head(world, queue);
    world_touch(world, queue, USE_POP);
    make_change(world, (struct change){CHANGE_POP, queue, 0});
    world_order(world, ORDER_POP, knower, queue, 0);
    world_order(world, ORDER_ACQUIRE, knower, queue, 0);
    return item;
}

uint32_t world_length(struct world *world, slot_id queue) {
    return queues_facts(&world->study->queues, world_read(world, queue))->length;
}

uint32_t world_choose(struct world *world, uint32_t count) {
    if (world->choices_made == world->choices.count) {
        LIST_ADD(world->choices, (struct choice){0, count});
    }
    const uint32_t taken = world->choices.items[world->choices_made++].taken;
    if (taken != 0) {
        const uint32_t decision[3] = {world->progress.operation, world->progress.calls, taken};
        world->decisions |= UINT64_C(1) << (index_hash(decision, sizeof decision) % 64);
    }
    return taken;
}

void world_order(struct world *world, enum order_kind kind, enum knower knower, slot_id slot,
                 unsigned traits) {
    LIST_ADD(world->orders, (struct order_effect){.kind = (uint8_t)kind,
                                                  .knower = (uint8_t)knower,
                                                  .traits = (uint16_t)traits,
                                                  .slot = slot});
}

void world_access_word(struct world *world, enum order_kind kind, enum knower knower, slot_id agent,
                       slot_id slot, unsigned traits) {
    world_order(world, kind, knower, slot, traits);
    LIST_LAST(world->orders).agent = agent;
    LIST_LAST(world->orders).end = 1;
}

void world_take_turn(struct world *world, enum order_kind kind, slot_id slot) {
    if (!world->machine->mode.fine) {
        world_access_word(world, kind, KNOWER_HOST, world->source.slot, slot,
                          TRAIT_CONTENTION | TRAIT_TRUSTED);
    }
}

static void order_shared(struct world *world, enum order_kind kind, enum knower knower,
                         slot_id holder, unsigned traits, enum use use) {
    const struct mode *mode = &world->machine->mode;
    if (!mode->fine && (traits & TRAIT_INCIDENTAL) != 0) {
        return;
    }
    if (!mode->fine || mode->strict_order) {
        world_touch(world, holder, use);
    }
    world_order(world, kind, knower, holder, traits);
}

void world_acquire(struct world *world, enum knower knower, slot_id holder, unsigned traits) {
    order_shared(world, ORDER_ACQUIRE, knower, holder, traits, USE_READ);
}

void world_publish(struct world *world, enum knower knower, slot_id holder, unsigned traits) {
    order_shared(world, ORDER_PUBLISH, knower, holder, traits, USE_ADD);
}

void world_forget(struct world *world, slot_id holder) {
    order_shared(world, ORDER_CLEAR, KNOWER_HOST, holder, 0, USE_WRITE);
}

struct checkpoint world_checkpoint(const struct world *world) {
    struct checkpoint checkpoint = {.changes = world->changes.count,
                                    .orders = world->orders.count,
                                    .contents = world->contents.count,
                                    .decisions = world->decisions,
                                    .committed = world->committed};
    if (world->narration != NULL) {
        checkpoint.remarks = world->narration->remarks.count;
        checkpoint.facts = world->narration->facts.count;
        checkpoint.streams = world->narration->streams.count;
    }
    return checkpoint;
}

void world_roll_back(struct world *world, const struct checkpoint *checkpoint) {
    while (world->undos.count > checkpoint->changes) {
        const struct undo undo = world->undos.items[--world->undos.count];
        world->machine->values.items[undo.slot] = undo.value;
    }
    world->changes.count = checkpoint->changes;
    world->orders.count = checkpoint->orders;
    world->contents.count = checkpoint->contents;
    world->decisions = checkpoint->decisions;
    world->committed = checkpoint->committed;
    if (world->narration != NULL) {
        world->narration->remarks.count = checkpoint->remarks;
        world->narration->facts.count = checkpoint->facts;
        world->narration->streams.count = checkpoint->streams;
    }
}

void world_stop(struct world *world) {
    _longjmp(world->end, 1);
}

void world_stop_until(struct world *world, slot_id slot) {
    world->waits.count = 0;
    LIST_ADD(world->waits, slot);
    world_stop(world);
}

G_GNUC_PRINTF(2, 0)
static void record_failure(struct world *world, const char *format, va_list arguments) {
    world->failed = true;
    world->failure.origin = world->origin;
    g_vsnprintf(world->failure.message, sizeof world->failure.message, format, arguments);
}

void world_fail(struct world *world, enum finding_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_failure(world, format, arguments);
    va_end(arguments);
    world->failure.kind = kind;
    world_stop(world);
}

void world_give_up(struct world *world, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_failure(world, format, arguments);
    va_end(arguments);
    world->failure.is_limit = true;
    world_stop(world);
}

void world_relearn(struct world *world) {
    world->study->lessons.version++;
    world_give_up(world, "the machine is outdated");
}

void world_remark(struct world *world, enum story_role role, const char *format, ...) {
    struct remark remark = {.role = role, .origin = world->origin};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(remark.text, sizeof remark.text, format, arguments);
    va_end(arguments);
    if (role == STORY_WAIT) {
        world->narration->wait = remark;
    } else {
        LIST_ADD(world->narration->remarks, remark);
    }
}

void world_stress_remark(struct world *world) {
    if (world->narration != NULL && world->narration->access_remark == 0) {
        world->narration->access_remark = world->narration->remarks.count;
    }
}

void world_note_weak_order(struct world *world, enum weak_order order) {
    world->study->lessons.weak_orders |= order;
    if (world->narration != NULL) {
        world->narration->weak_orders |= order;
    }
}

void world_note_fact(struct world *world, struct fact fact) {
    if (world->narration != NULL) {
        fact.operation = world->progress.operation;
        LIST_ADD(world->narration->facts, fact);
    }
}
