/* A hardware queue: a thread that carries out the work of one or more streams, in order. */
#ifndef REAL_DEVICE_HOST_QUEUE_H
#define REAL_DEVICE_HOST_QUEUE_H

#include "real/device/adapter.h"

/* A number of steps of some stream of the node, whose count of finished steps is a shared record.
 * It fits one word, so that an event that two ranks share changes atomically. 0 is no work. */
typedef uint64_t milestone;

milestone milestone_of(uint64_t counter_record, uint64_t steps);
bool milestone_reached(const struct node_memory *memory, milestone point);
void milestone_await(const struct node_memory *memory, milestone point);

struct host_step {
    GArray *after; /* of milestone; or null */
    bool has_work;
    struct work work;
    void *staging;
    _Atomic uint64_t *finished;
};

struct host_queue;

struct host_queue *host_queue_new(const struct adapter_setup *setup, uint32_t number);

/* Takes the step and what it points to. */
void host_queue_push(struct host_queue *queue, struct host_step *step);

const struct work *host_queue_work_in_hand(void);

#endif
