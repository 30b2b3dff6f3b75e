/* The machine as one step sees it. The rules read and change the state only through these calls,
 * which record what the step depended on, what it changed and which resources it used. */
#ifndef MODEL_MACHINE_WORLD_H
#define MODEL_MACHINE_WORLD_H

#include "model/machine/machine.h"
#include "model/machine/narration.h"

#include <setjmp.h>

/* A value that a move depends on: a slot's, or only the item at the head of its queue. */
struct reading {
    slot_id slot;
    bool head_only;
};

struct undo {
    slot_id slot;
    uint32_t value;
};

struct choice {
    uint32_t taken;
    uint32_t count;
};

/* How much of each record there was at some point of the step. */
struct checkpoint {
    uint32_t changes;
    uint32_t orders;
    uint32_t contents;
    uint32_t remarks;
    uint32_t facts;
    uint32_t streams;
    uint64_t decisions;
    bool committed;
};

struct slot_notes {
    uint32_t move;  /* the other fields hold only for this one */
    uint32_t touch; /* its place in `touches`, plus one */
    bool value_read;
    bool head_read;
    uint32_t changed_in_attempt;
};

struct host;

struct world {
    struct machine *machine;
    struct study *study;
    struct narration *narration; /* or null */
    struct host *host;

    /* Of the move, which has an attempt for each way to answer its choices. */
    uint32_t move;
    LIST(struct slot_notes) notes;
    LIST(struct reading) readings;
    LIST(struct touch) touches;
    LIST(struct choice) choices;
    id_list waits;
    bool waits_for_all;

    /* Of the attempt. */
    uint32_t attempt;
    uint32_t choices_made;
    uint64_t decisions;
    LIST(struct change) changes;
    LIST(struct undo) undos; /* one for each change */
    LIST(struct order_effect) orders;
    LIST(struct content_effect) contents;
    struct source source;
    struct origin origin;
    struct progress progress;
    bool committed; /* others could already have seen or affected something that it did */
    bool failed;
    struct failure failure;
    jmp_buf end;
};

struct world *world_new(struct machine *machine);
void world_free(struct world *world);

static inline slot_id world_slot(struct world *world, enum key_kind kind, int rank, uint64_t a,
                                 uint64_t b) {
    return machine_slot(world->machine, (struct key){kind, rank, a, b, 0});
}

void world_touch(struct world *world, slot_id slot, enum use use);
uint32_t world_read(struct world *world, slot_id slot);
void world_write(struct world *world, slot_id slot, uint32_t value);

/* These leave no footprint. They are for a slot that only one source uses, that is set once, or
 * whose changes commute and do not affect the verdict. */
uint32_t world_peek(struct world *world, slot_id slot);
void world_poke(struct world *world, slot_id slot, uint32_t value);

/* For a slot that is set once, where finding it unset is an answer and not a reason to wait. */
uint32_t world_read_once_set(struct world *world, slot_id slot);

/* Structs as values. They must have no uninitialised padding. */
void world_load(struct world *world, slot_id slot, size_t size, void *value);
void world_store(struct world *world, slot_id slot, const void *value, size_t size);

/* Queues of non-zero items, each of which carries what its pusher knew. */
void world_push(struct world *world, enum knower knower, slot_id queue, uint32_t item);
uint32_t world_head(struct world *world, slot_id queue); /* 0 if it is empty */
uint32_t world_pop(struct world *world, enum knower knower, slot_id queue);
uint32_t world_length(struct world *world, slot_id queue);

/* Every answer below `count` is explored. */
uint32_t world_choose(struct world *world, uint32_t count);

/* With no footprint: for holders that the step has to itself, or that are set once. */
void world_order(struct world *world, enum order_kind kind, enum knower knower, slot_id slot,
                 unsigned traits);
/* An access to something that is not payload, and so has no extent. */
void world_access_word(struct world *world, enum order_kind kind, enum knower knower, slot_id agent,
                       slot_id slot, unsigned traits);
/* Lets a search trust that steps take turns with the slot (study_trust). */
void world_take_turn(struct world *world, enum order_kind kind, slot_id slot);
/* With a footprint: for shared holders. */
void world_acquire(struct world *world, enum knower knower, slot_id holder, unsigned traits);
void world_publish(struct world *world, enum knower knower, slot_id holder, unsigned traits);
void world_forget(struct world *world, slot_id holder);

struct checkpoint world_checkpoint(const struct world *world);
void world_roll_back(struct world *world, const struct checkpoint *checkpoint);

/* Ends the step with what it has done so far. If that is nothing, the source is disabled until a
 * slot in `waits` changes; reading a slot puts it there. */
_Noreturn void world_stop(struct world *world);
_Noreturn void world_stop_until(struct world *world, slot_id slot);

_Noreturn void world_fail(struct world *world, enum finding_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
_Noreturn void world_give_up(struct world *world, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Abandons the step, and with it the machine, after a change to the study's lessons. */
_Noreturn void world_relearn(struct world *world);

static inline bool world_is_narrated(const struct world *world) {
    return world->narration != NULL && world->narration->with_remarks;
}

void world_remark(struct world *world, enum story_role role, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* The last remark tells the step's access, unless an earlier one does. */
void world_stress_remark(struct world *world);
void world_note_weak_order(struct world *world, enum weak_order order);
void world_note_fact(struct world *world, struct fact fact);

/* Its arguments are evaluated only for a narrated step. */
#define WORLD_SAY(world, role, ...)                                                                \
    (world_is_narrated(world) ? world_remark(world, role, __VA_ARGS__) : (void)0)

#endif
