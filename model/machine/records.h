/* The records of an event. A wait binds to the record that is current when it is called, so several
 * can be alive at once. They are numbered by the lowest number free, which keeps states finite. */
#ifndef MODEL_MACHINE_RECORDS_H
#define MODEL_MACHINE_RECORDS_H

#include "model/machine/world.h"

enum event_use {
    EVENT_OF_PROTOCOL,
    EVENT_OF_ALLOCATION, /* stands for the blocking calls on it that returned early */
    EVENT_OF_STREAM,     /* stands for a stream's work so far */
    EVENT_OF_HARDWARE_QUEUE,
};

/* Numbers start from 1; 0 is no record. Without stream queues there is only record 1. */
struct record {
    slot_id event;
    uint32_t number;
};

/* The new record is pending, and current. */
struct record record_begin(struct world *world, slot_id event);
struct record record_current(struct world *world, slot_id event);
bool record_is_pending(struct world *world, struct record record);
void record_finish(struct world *world, struct record record);

/* A record that is waited for keeps its number. */
void record_hold(struct world *world, struct record record);
void record_release(struct world *world, struct record record);

slot_id record_holder(struct world *world, struct record record);

#endif
