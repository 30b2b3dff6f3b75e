/* What each kind of source does in a step. */
#ifndef MODEL_MACHINE_ACTORS_H
#define MODEL_MACHINE_ACTORS_H

#include "model/machine/host.h"

/* Runs the step of the world's source. */
void actor_run(struct world *world);

/* For KEY_OPENING and KEY_APPLICATION. */
void actor_run_application(struct host *host);

/* For KEY_ANNOUNCEMENTS: the blob of the next pairing plus one, or 0 if this step only queued
 * something. */
uint32_t actor_take_pairing(struct host *host);

/* The queue that a rank's receives from `peer` wait in. */
slot_id actor_posted_queue(struct world *world, int peer);

/* Stops the step until the rank's slot of that kind is set, and learns what it holds. */
void actor_await(struct world *world, enum key_kind kind);

#endif
