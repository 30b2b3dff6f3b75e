#ifndef TESTS_HARNESS_SCENARIO_SUPPORT_SCENARIO_H
#define TESTS_HARNESS_SCENARIO_SUPPORT_SCENARIO_H

#include "harness/scenario/scenario.h"
#include "tests/support/suite.h"

/* The scenarios of a file's text, one for each run. Null on an error. */
GPtrArray *singles_of_text(const char *text, size_t size, GError **error);

/* The run of a text that has just one. The test fails on an error. */
struct run *run_of_text(const char *text);

/* The message with which a text is refused, when read or resolved. The test fails if it is not. */
char *refusal_of_text(const char *text);

/* Changes, drops, repeats or inserts a few pieces of the text. `words` are what it may insert. */
void mutate_text(GRand *random, const char *const *words, GString *text);

/* How many rounds a fuzzing test makes: CAUSEWAY_FUZZ_ROUNDS, or `usual`. */
unsigned fuzz_rounds(unsigned usual);

#endif
