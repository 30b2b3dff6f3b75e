/* Where eager stops being faster. */
#ifndef ANALYSIS_EAGER_CROSSOVER_H
#define ANALYSIS_EAGER_CROSSOVER_H

#include "analysis/eager/question.h"

struct crossover {
    const char *missing; /* why there is none, as an interned string, or null */
    uint64_t size;       /* the largest that should go eagerly; 0 if none should */
    bool is_open;        /* eager is still faster at that size, the largest that was timed */
};

/* Adds the points of two curves, named "eager" and "rendezvous", to an array. */
struct crossover crossover_find(const struct eager_question *question, json_t *points);

#endif
