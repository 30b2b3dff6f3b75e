/* What the analyses keep of a check: enough to compare it with another, and to say what happened.
 */
#ifndef ANALYSIS_OUTCOME_H
#define ANALYSIS_OUTCOME_H

#include "analysis/batch.h"

/* The strings are interned, so an outcome may be copied and is never freed. Each may be null. */
struct outcome {
    enum verdict verdict;
    bool refused;           /* as bad input, which leaves the verdict incomplete */
    enum finding_kind kind; /* of a failure's first finding, as are `code` and `where` */
    int code;
    const char *where;
    const char *path;    /* that failed, or else those that moved bytes, joined by `+` */
    const char *message; /* the finding, the bound that was reached, or the refusal */
    uint64_t calls_digest;
    uint64_t transitions; /* its cost, in a unit that is the same on every machine */
};

/* An array of struct outcome, one for each scenario. The options must not name a shard. */
GArray *outcomes_check(const GPtrArray *scenarios, const struct batch_options *options,
                       GError **error);

bool outcome_check(const struct scenario *scenario, const struct batch_options *options,
                   struct outcome *outcome, GError **error);

struct outcome outcome_unknown(const char *why);

bool outcome_fails_with(const struct outcome *outcome, enum finding_kind kind);

/* Whether a bound or Ctrl-C stopped it. */
bool outcome_is_undecided(const struct outcome *outcome);

/* Ways to compare two outcomes, each stricter than the one before. */
typedef bool outcome_likeness(const struct outcome *one, const struct outcome *other);
bool outcome_same_verdict(const struct outcome *one, const struct outcome *other); /* and kind */
bool outcome_same_path(const struct outcome *one, const struct outcome *other);
bool outcome_same_calls(const struct outcome *one, const struct outcome *other);

/* "verdict", "kind", "code", "path", "where" and "message", null where they do not apply. */
json_t *outcome_to_json(const struct outcome *outcome);

#endif
