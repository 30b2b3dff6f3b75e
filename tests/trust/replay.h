/* Whether findings can be believed. */
#ifndef TESTS_TRUST_REPLAY_H
#define TESTS_TRUST_REPLAY_H

#include "model/model.h"

/* Null if every finding of `result` has a schedule that replays to a finding of its kind; otherwise
 * what went wrong. With `weak_races`, a race may lack one, as those through relaxed flags do. */
char *replay_complaint(const struct run *run, const struct result *result, bool weak_races);

#endif
