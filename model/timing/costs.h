/* What the facts of a step cost, by the profile. */
#ifndef MODEL_TIMING_COSTS_H
#define MODEL_TIMING_COSTS_H

#include "model/machine/narration.h"
#include "model/timing/platform.h"

struct costs;

/* Bytes between two hosts of the platform. The names belong to the costs. */
struct flow {
    const char *from;
    const char *to;
    uint64_t bytes;
};

/* What has to happen before a step is taken: time passes, and then bytes flow, if there are any. */
struct charge {
    double until_us;
    struct flow flow;
};

struct costs *costs_new(const struct run *run, const struct platform *platform);
void costs_free(struct costs *costs);

/* The host's time in a call, apart from any waiting. */
double costs_of_call_us(const struct costs *costs, enum call_kind call);

/* From sending a message or storing a flag until the other rank can see it. */
double costs_of_message_us(const struct costs *costs, int from_rank, int to_rank);

/* From the end of a stream's or NIC's work until a host can see it. */
double costs_of_notice_us(const struct costs *costs, enum carrier carrier);

/* For a step of `rank` that starts now. A stream's work was queued by `call`. This may hand the
 * rank its GPU, so it is asked once for each step. */
struct charge costs_charge(struct costs *costs, int rank, enum call_kind call,
                           const struct narration *step, double now_us);

#endif
