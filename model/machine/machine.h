/* The simulated machine: a state, and the one step function that every scheduler uses. */
#ifndef MODEL_MACHINE_MACHINE_H
#define MODEL_MACHINE_MACHINE_H

#include "model/machine/effects.h"
#include "model/machine/move.h"
#include "model/machine/study.h"

struct mode {
    /* Every access and every stream operation is a step, and memory contents are in the state.
     * Otherwise steps are as long as they can be, and payload is left to the analyses. */
    bool fine;
    /* Each cell's work on a stream is ordered only with itself and with the application's. */
    bool split_streams;
    /* For a fine machine: steps that pass on knowledge depend on each other. */
    bool strict_order;
};

struct source {
    slot_id slot;
    slot_id pause;
    slot_id lock;     /* of its rank, if it runs on the host */
    slot_id opening;  /* likewise */
    slot_id clock;    /* its value never falls; slot 0 for all but applications */
    bool needs_queue; /* it has nothing to do unless its queue is filled or it is paused */
    struct key key;
};

struct world;
struct memo;

struct machine {
    struct study *study;
    struct mode mode;
    bool stepwise;               /* streams have queues */
    uint32_t lessons_version;    /* that it was made with */
    id_list values;              /* by slot */
    LIST(struct source) sources; /* they appear as steps are computed */
    id_list source_numbers;      /* by slot, plus one */
    id_list applications;        /* by rank: the slot that is set when it has ended */
    slot_id quiet;
    uint32_t searches; /* that have used it */
    struct world *world;
    struct memo *memo;
};

struct machine *machine_new(struct study *study, struct mode mode);
void machine_free(struct machine *machine);

slot_id machine_slot(struct machine *machine, struct key key);

/* The slot of a source's key, which makes the source known. */
slot_id machine_source(struct machine *machine, struct key key);

static inline uint32_t machine_source_number(const struct machine *machine, slot_id slot) {
    return machine->source_numbers.items[slot] - 1;
}

static inline bool machine_source_is_idle(const struct machine *machine, uint32_t number) {
    const struct source *source = &machine->sources.items[number];
    return source->needs_queue &&
           (machine->values.items[source->slot] | machine->values.items[source->pause]) == 0;
}

static inline uint32_t machine_clock_of(const struct machine *machine, uint32_t source) {
    return machine->values.items[machine->sources.items[source].clock];
}

/* A slot that must change before an idle source can move: its rank's, if that can be said. */
slot_id machine_obstacle(const struct machine *machine, uint32_t idle_source);

/* What a source can do now. It is computed once for each set of values that it depends on. */
struct move *machine_move(struct machine *machine, uint32_t source);

/* Whether a move taught something that makes this machine's moves wrong. */
static inline bool machine_is_outdated(const struct machine *machine) {
    return !machine->mode.fine && machine->lessons_version != machine->study->lessons.version;
}

/* The value that a change gives its slot. */
static inline uint32_t machine_changed_value(struct machine *machine, struct change change) {
    const uint32_t value = machine->values.items[change.slot];
    switch (change.kind) {
    case CHANGE_PUSH:
        return queues_push(&machine->study->queues, value, change.value);
    case CHANGE_POP:
        return queues_pop(&machine->study->queues, value);
    default:
        return change.value;
    }
}

void machine_apply(struct machine *machine, const struct outcome *outcome);
void machine_reset(struct machine *machine);

/* Source 0 begins finalizing. It depends on every slot, so it may move only when this holds. */
enum { SOURCE_QUIET = 0 };
bool machine_is_quiet(const struct machine *machine);

bool machine_has_finished(const struct machine *machine);

/* In a finished state. */
bool machine_find_leak(const struct machine *machine, struct failure *leak);

/* Whether two steps of a fine machine touch the same payload, and one writes it. */
struct overlap {
    slot_id object;
    uint64_t start;
    uint64_t end;
    bool first_writes;
    bool second_writes;
};
bool machine_steps_overlap(const struct machine *machine, const struct outcome *first,
                           const struct outcome *second, struct overlap *overlap);

static inline bool outcomes_may_overlap(const struct outcome *first, const struct outcome *second) {
    return ((first->objects_written & (second->objects_read | second->objects_written)) |
            (first->objects_read & second->objects_written)) != 0;
}

struct order_effects {
    const struct order_effect *items;
    size_t count;
};

static inline struct order_effects order_effects_of(const struct study *study,
                                                    const struct outcome *outcome) {
    const struct blob blob = blobs_get(&study->blobs, outcome->orders);
    return (struct order_effects){blob.bytes, blob.size / sizeof(struct order_effect)};
}

struct content_effects {
    const struct content_effect *items;
    size_t count;
};

static inline struct content_effects content_effects_of(const struct study *study,
                                                        const struct outcome *outcome) {
    const struct blob blob = blobs_get(&study->blobs, outcome->contents);
    return (struct content_effects){blob.bytes, blob.size / sizeof(struct content_effect)};
}

uint64_t machine_bytes(const struct machine *machine);

#endif
