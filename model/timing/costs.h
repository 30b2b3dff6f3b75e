/* What the facts of a step cost, by the profile. */
#ifndef MODEL_TIMING_COSTS_H
#define MODEL_TIMING_COSTS_H

#include "model/machine/engine/narration.h"
#include "model/timing/platform.h"
#include "model/timing/submission.h"

struct costs;

/* Bytes between two hosts of the platform. The names belong to the costs. */
struct flow {
    const char *from;
    const char *to;
    uint64_t bytes;
};

/* What has to happen before a step is taken: time passes, and then bytes flow, if there are any. */
struct charge {
    double latency_us;
    struct flow flow;
};

struct costs *costs_new(const struct run *run, const struct platform *platform);
void costs_free(struct costs *costs);

/* The host's time in the call, apart from any waiting. It is a FACT_CALL, which may have failed. */
double costs_of_made_call_us(const struct costs *costs, const struct fact *call,
                             bool uses_ipc_event);

/* What its work adds to a call: bytes to put in the command, or a kernel to launch. */
double costs_of_submission_us(const struct costs *costs, struct submission submission,
                              uint64_t bytes);

/* The host's time in a step, apart from its calls. */
double costs_of_step_us(const struct costs *costs, enum key_kind source);

/* From sending a message or storing a flag until the other rank can see it. */
double costs_of_message_us(const struct costs *costs, int from_rank, int to_rank);

/* From the end of a stream's or NIC's work until a host can see it. A completion handler starts
 * sooner, because its step pays for the query that found the work done. */
double costs_of_notice_us(const struct costs *costs, enum carrier carrier, bool by_handler);

struct charge costs_charge(struct costs *costs, struct submission submission,
                           const struct narration *step);

/* The same for a step of a block, which is already running on its GPU. */
struct charge costs_charge_block(struct costs *costs, int rank, const struct narration *step);

#endif
