#include "model/machine/step.h"

#include "model/machine/actors.h"
#include "model/machine/guard.h"

enum { ATTEMPTS_MAX = 1 << 16 };

static void begin_move(struct world *world, uint32_t source) {
    world->move++;
    world->source = world->machine->sources.items[source];
    world->readings.count = 0;
    world->touches.count = 0;
    world->choices.count = 0;
    world->waits.count = 0;
    world->waits_for_all = false;
}

static void attempt(struct world *world) {
    world->attempt++;
    world->choices_made = 0;
    world->origin = (struct origin){world->source.key.rank, -1, PATH_HARNESS, {NULL, 0}};
    world->progress = (struct progress){0};
    if (world->failed) {
        world->failed = false;
        world->failure = (struct failure){0};
    }
    if (_setjmp(world->end) == 0) {
        guard_enter(world);
        actor_run(world);
    }
    guard_leave();
}

/* Moves on to the next way to answer the choices, as an odometer does. */
static bool advance_choices(struct world *world) {
    while (world->choices.count > 0) {
        struct choice *last = &LIST_LAST(world->choices);
        if (++last->taken < last->count) {
            return true;
        }
        world->choices.count--;
    }
    return false;
}

static bool changed_state(const struct world *world) {
    for (uint32_t i = 0; i < world->changes.count; i++) {
        const struct undo undo = world->undos.items[i];
        bool is_first = true;
        for (uint32_t j = 0; j < i && is_first; j++) {
            is_first = world->undos.items[j].slot != undo.slot;
        }
        if (world->changes.items[i].kind != CHANGE_SET ||
            (is_first && undo.value != world->machine->values.items[undo.slot])) {
            return true;
        }
    }
    return false;
}

/* An attempt that changes nothing is a source waiting, not a step. */
static bool attempt_counts(const struct world *world) {
    return world->failed || world->contents.count > 0 || changed_state(world);
}

static void summarise_accesses(const struct world *world, struct outcome *outcome) {
    for (uint32_t i = 0; i < world->orders.count; i++) {
        const struct order_effect *effect = &world->orders.items[i];
        const uint64_t bit = UINT64_C(1) << (effect->slot % 64);
        if ((effect->traits & (TRAIT_LIFETIME | TRAIT_CONTENTION)) != 0) {
            continue;
        }
        if (effect->kind == ORDER_READ) {
            outcome->objects_read |= bit;
        } else if (effect->kind == ORDER_WRITE) {
            outcome->objects_written |= bit;
        }
    }
}

static void *keep(struct blobs *storage, const void *bytes, size_t size) {
    return size == 0 ? NULL : memcpy(blobs_allocate(storage, size), bytes, size);
}

static struct outcome make_outcome(struct world *world, struct blobs *storage) {
    struct blobs *blobs = &world->study->blobs;
    struct outcome outcome = {
        .source = machine_source_number(world->machine, world->source.slot),
        .orders = blobs_intern(blobs, world->orders.items, LIST_SIZE(world->orders)),
        .contents = blobs_intern(blobs, world->contents.items, LIST_SIZE(world->contents)),
        .decisions = world->decisions,
        .progress = world->progress,
    };
    summarise_accesses(world, &outcome);
    if (world->failed) {
        outcome.failure = keep(storage, &world->failure, sizeof world->failure);
    } else {
        outcome.changes = keep(storage, world->changes.items, LIST_SIZE(world->changes));
        outcome.change_count = world->changes.count;
    }
    return outcome;
}

struct move *step_compute_move(struct world *world, uint32_t source, struct blobs *storage) {
    static const struct checkpoint start = {0};
    static const struct failure too_many = {
        .is_limit = true, .message = "one step has too many outcomes; allow fewer faults"};
    LIST(struct outcome) outcomes = {0};
    bool may_do_nothing = false;
    begin_move(world, source);
    do {
        attempt(world);
        if (!attempt_counts(world)) {
            may_do_nothing = true;
        } else {
            LIST_ADD(outcomes, make_outcome(world, storage));
            LIST_LAST(outcomes).number = outcomes.count - 1;
        }
        world_roll_back(world, &start);
    } while (outcomes.count < ATTEMPTS_MAX && advance_choices(world));
    if (outcomes.count == ATTEMPTS_MAX) {
        LIST_LAST(outcomes).failure = &too_many;
    }

    struct blobs *blobs = &world->study->blobs;
    struct move move = {
        .outcomes = keep(storage, outcomes.items, LIST_SIZE(outcomes)),
        .outcome_count = outcomes.count,
        .touches = blobs_intern(blobs, world->touches.items, LIST_SIZE(world->touches)),
        .waits_for_all = world->waits_for_all,
        .may_do_nothing = may_do_nothing,
    };
    if (outcomes.count == 0) {
        move.waits = blobs_intern(blobs, world->waits.items, LIST_SIZE(world->waits));
    }
    LIST_FREE(outcomes);
    return keep(storage, &move, sizeof move);
}

void step_narrate(struct world *world, uint32_t source, uint32_t outcome,
                  struct narration *narration) {
    static const struct checkpoint start = {0};
    const uint32_t streams = narration->streams.count;
    bool found = false;
    begin_move(world, source);
    do {
        narration->remarks.count = 0;
        narration->facts.count = 0;
        narration->streams.count = streams;
        narration->wait.text[0] = '\0';
        narration->polls = false;
        narration->weak_orders = 0;
        narration->waits_in_vain = false;
        narration->access_remark = 0;
        narration->calls_finished = 0;
        narration->calls_open = 0;
        world->narration = narration;
        attempt(world);
        world->narration = NULL;
        found = attempt_counts(world) && outcome-- == 0;
        world_roll_back(world, &start);
    } while (!found && advance_choices(world));
}
