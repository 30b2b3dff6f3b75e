/* A step is atomic, but takes time. So each item that it puts in one of the machine's queues gets
 * a stamp, which says when it really gets there. */
#ifndef MODEL_TIMING_STAMPS_H
#define MODEL_TIMING_STAMPS_H

#include "model/machine/engine/transition.h"
#include "model/timing/submission.h"

struct stamp {
    double ready_us;
    struct submission submission;
};

/* For what is not a stream's work. */
static inline struct stamp stamp_at(double ready_us) {
    return (struct stamp){ready_us, {.call = CALL_KIND_COUNT}};
}

struct stamps;

struct stamps *stamps_new(void);
void stamps_free(struct stamps *stamps);

/* Of the item that the step takes from a queue. With several, it has the latest time, and the
 * submission of the one that is a stream's work. */
struct stamp stamps_needed(const struct stamps *stamps, const struct transition *step);

/* Notes when the step's next push to that queue will arrive. */
void stamps_promise(struct stamps *stamps, slot_id queue, struct stamp stamp);

/* Follows the step's pushes and pops. A push that was not promised arrives at `otherwise_us`. */
void stamps_apply(struct stamps *stamps, const struct transition *step, double otherwise_us);

#endif
