/* A rank's CPU during one step.
 *
 * No stack is ever saved. A handler that has to stop is left as the event that began it and the
 * answers to its calls so far; its cells stay as they were. It resumes by running again from its
 * start with those answers. A call that can stop halfway is a series of phases, and stopping undoes
 * the phase in progress, so the rules may stop anywhere.
 */
#ifndef MODEL_MACHINE_HOST_H
#define MODEL_MACHINE_HOST_H

#include "model/machine/cells.h"
#include "model/machine/world.h"

/* Whose work, addresses and handles these are. Other owners are hashes of cells' names. */
enum { OWNER_APPLICATION, OWNER_NO_CELL, OWNER_ALL, OWNER_FIRST_CELL };
enum { OWNER_BITS = 18, QUESTIONS = 32 };

struct pause {
    uint32_t is_paused;
    uint32_t event;
    uint32_t answers; /* a queue of blobs */
    uint32_t phase;   /* of the call after those */
    uint64_t carry;
};

struct host {
    cw_context context;
    struct world *world;
    struct cells cells;
    bool takes_lock; /* pausing keeps the rank's handlers from running */
    bool in_handler; /* as opposed to one of the application's own operations */
    uint32_t owner;

    struct pause pause; /* as it was resumed from, and then kept up to date */
    id_list answers;
    uint32_t calls; /* made so far, replayed ones included */
    bool is_live;   /* past everything that an earlier step did */
    uint32_t phase; /* how many have been reached in this call */
    uint32_t phases_done;
    struct checkpoint phase_start;

    bool polling_acted; /* a call since the polling loop began had an effect */
    uint32_t poll_calls;
    size_t poll_cells_size;
    uint64_t poll_cells;           /* a hash of them when the loop began */
    uint16_t questions[QUESTIONS]; /* since the last call with an effect, by a hash of each */
    enum call_kind call;           /* the one in progress, or else the last */
    cw_status last_status;
};

struct host *host_new(struct world *world);
void host_free(struct host *host);

static inline struct host *host_of(cw_context *me) {
    return (struct host *)me;
}

static inline int host_rank(const struct host *host) {
    return host->context.rank;
}

/* Starts a host's step. Returns whether its source was paused; `pause.event` then says in what. */
bool host_begin_step(struct host *host);
void host_end_step(struct host *host);

/* Stops the step unless the rank's handlers may run. */
void host_require_lock(struct host *host);

/* Bracket one event or one of the application's operations. */
void host_begin_event(struct host *host, uint32_t event, bool in_handler);
void host_end_event(struct host *host);

/* Begins a phase. False if an earlier step has done it. */
bool host_phase(struct host *host);

/* The phase observes or changes something that others can. It begins a step of its own, unless
 * nothing before it in this step could have been noticed. */
void host_be_visible(struct host *host);

/* For state that ranks share but normally take turns with, such as an IPC event. It counts as
 * visible only once an analysis has found that they do not take turns. */
void host_share(struct host *host, slot_id slot, enum order_kind access);

/* The phase might have had to wait, whether or not it does. */
void host_may_block(struct host *host);

/* Pauses until `slot`, or anything that the phase has read, changes. */
_Noreturn void host_block(struct host *host, slot_id slot);

/* Whether the scenario's `faults` make this call fail. */
bool host_fault(struct host *host, enum fault_call call);

/* Points the world's origin at the handler's last call. */
void host_locate(struct host *host);

/* The back end that the driver calls. */
extern const struct backend model_backend;

#endif
