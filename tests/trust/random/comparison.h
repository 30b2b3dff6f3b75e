/* One script, judged three times. */
#ifndef TESTS_TRUST_RANDOM_COMPARISON_H
#define TESTS_TRUST_RANDOM_COMPARISON_H

#include "tests/trust/reference/reference.h"
#include "tests/trust/script/script.h"

enum judge { JUDGE_REDUCED, JUDGE_UNREDUCED, JUDGE_REFERENCE, JUDGE_COUNT };

extern const char *const judge_names[JUDGE_COUNT];

struct comparison {
    bool refused; /* the workload is bad input, and nobody judged it */
    /* It has relaxed flags, or NIC writes that may need a flush. The reference is not asked. */
    bool needs_clocks;
    struct opinion opinions[JUDGE_COUNT];
    char replay_complaint[256]; /* empty if every finding replays */
};

struct comparison comparison_make(const struct script *script, uint32_t max_states);

/* No judge passes what another fails, and every finding replays. */
bool comparison_agrees(const struct comparison *comparison);

/* A line for each judge, as comments in a script. */
char *comparison_format(const struct comparison *comparison);

/* A script with no instruction to spare, on which the judges disagree in the same way. */
struct script comparison_shrink(const struct script *script, uint32_t max_states);

#endif
