#include "model/machine/records.h"

enum { RECORDS_MAX = 1023, PENDING = 1, ONE_WAITER = 2 };

struct event {
    uint16_t current;
    uint16_t records[RECORDS_MAX]; /* PENDING, plus ONE_WAITER for each that holds it */
};

struct record record_begin(struct world *world, slot_id event) {
    if (!world->machine->stepwise) {
        return (struct record){event, 1};
    }
    struct event state;
    world_load(world, event, sizeof state, &state);
    uint16_t unused = 0;
    while (state.records[unused] != 0) {
        if (++unused == RECORDS_MAX) {
            world_give_up(world, "more than %d records of one event are pending", RECORDS_MAX);
        }
    }
    state.records[unused] = PENDING;
    state.current = (uint16_t)(unused + 1);
    world_store(world, event, &state, sizeof state);
    return (struct record){event, state.current};
}

struct record record_current(struct world *world, slot_id event) {
    if (!world->machine->stepwise) {
        return (struct record){event, 1};
    }
    struct event state;
    world_load(world, event, sizeof state, &state);
    return (struct record){event, state.current};
}

bool record_is_pending(struct world *world, struct record record) {
    if (!world->machine->stepwise || record.number == 0) {
        return false;
    }
    struct event state;
    world_load(world, record.event, sizeof state, &state);
    return (state.records[record.number - 1] & PENDING) != 0;
}

static void adjust(struct world *world, struct record record, int amount) {
    if (!world->machine->stepwise || record.number == 0) {
        return;
    }
    struct event state;
    world_load(world, record.event, sizeof state, &state);
    const int adjusted = state.records[record.number - 1] + amount;
    if (adjusted > UINT16_MAX) {
        world_give_up(world, "more than %d waits for one event are pending", UINT16_MAX / 2);
    }
    state.records[record.number - 1] = (uint16_t)adjusted;
    /* Nobody asks for the current record of a stream's or a queue's event once it is done with. */
    if (adjusted == 0 && state.current == record.number &&
        study_key(world->study, record.event).b >= EVENT_OF_STREAM) {
        state.current = 0;
    }
    world_store(world, record.event, &state, sizeof state);
}

void record_finish(struct world *world, struct record record) {
    adjust(world, record, -PENDING);
}

void record_hold(struct world *world, struct record record) {
    adjust(world, record, ONE_WAITER);
}

void record_release(struct world *world, struct record record) {
    adjust(world, record, -ONE_WAITER);
}

slot_id record_holder(struct world *world, struct record record) {
    return world_slot(world, KEY_RECORD, 0, record.event, record.number);
}
