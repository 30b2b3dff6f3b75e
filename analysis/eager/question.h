/* What `eager` asks about one placement. */
#ifndef ANALYSIS_EAGER_QUESTION_H
#define ANALYSIS_EAGER_QUESTION_H

#include "analysis/axis.h"
#include "analysis/knob.h"
#include "analysis/subject.h"
#include "harness/profile/profile.h"

struct eager_question {
    const struct scenario *scenario;
    const struct run *run; /* at the largest size */
    uint64_t smallest_size;
    struct knob limit;
    uint64_t present_limit;
    const struct profile *profile; /* or null for the default */
    const struct batch_options *batch;
};

/* A limit counts a header, if it has one, and so cannot be less than it. */
static inline uint64_t eager_header_bytes(const struct eager_question *question) {
    return question->limit.parameter->minimum;
}

static inline struct knob eager_shared_memory(const struct eager_question *question) {
    const struct value *setting = values_find(question->run->node_values[0], "shm_size");
    return (struct knob){KNOB_MACHINE, setting->parameter};
}

/* A copy of the scenario with this limit. */
static inline struct scenario *eager_scenario(const struct eager_question *question,
                                              uint64_t limit) {
    struct scenario *scenario = scenario_copy(question->scenario);
    knob_set(&question->limit, question->run, limit, scenario);
    return scenario;
}

#endif
