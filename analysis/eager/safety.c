#include "analysis/eager/safety.h"

#include "analysis/sweep/sweep.h"
#include "harness/names.h"

enum { ROUNDS_MAX = 4, LADDER_RATIO = 4 };

struct inquiry {
    const struct eager_question *question;
    GPtrArray *witnesses; /* an axis of limits for each, whose planner holds the size */
    GArray *cleared;      /* the limits at which every size passed */
};

static uint64_t size_of(const struct axis *witness) {
    return *(const uint64_t *)witness->planner;
}

/* Which path is the first to find no memory makes no difference to the user. */
static bool same_reason(const struct outcome *one, const struct outcome *other) {
    return outcome_fails_with(one, FINDING_EXHAUSTED) ? outcome_same_verdict(one, other)
                                                      : outcome_same_path(one, other);
}

static void plan_limits(struct axis *axis) {
    axis_want_ladder(axis, LADDER_RATIO);
    axis_want_edge(axis, size_of(axis));
    axis_want_edge(axis, size_of(axis) + axis->from);
    axis_bisect(axis, outcome_same_path);
}

static struct axis *witness_for(struct inquiry *inquiry, uint64_t size) {
    for (guint i = 0; i < inquiry->witnesses->len; i++) {
        if (size_of(g_ptr_array_index(inquiry->witnesses, i)) == size) {
            return g_ptr_array_index(inquiry->witnesses, i);
        }
    }
    const struct eager_question *question = inquiry->question;
    g_auto(GStrv) keys = knob_keys(&question->limit, question->run);
    struct axis *axis =
        axis_new(question->scenario, (const char *const *)keys, eager_header_bytes(question),
                 knob_maximum(&question->limit), plan_limits);
    scenario_choose_size(axis->scenario, size);
    axis->planner = g_memdup2(&size, sizeof size);
    axis_want(axis, question->present_limit);
    g_ptr_array_add(inquiry->witnesses, axis);
    return axis;
}

static int badness(const struct outcome *outcome) {
    static const int by_verdict[] = {
        [VERDICT_PASS] = 0, [VERDICT_INCOMPLETE] = 1, [VERDICT_FAIL] = 2};
    return by_verdict[outcome->verdict];
}

/* The worst that any witness does at a limit, and how far above it they all do the same. */
static struct limit_range worst_from(const struct inquiry *inquiry, uint64_t limit) {
    struct limit_range range = {limit, UINT64_MAX, {.verdict = VERDICT_PASS}, 0};
    for (guint i = 0; i < inquiry->witnesses->len; i++) {
        const struct axis *witness = g_ptr_array_index(inquiry->witnesses, i);
        g_autoptr(GArray) stretches = axis_stretches(witness);
        const struct stretch *stretch = &g_array_index(stretches, struct stretch, 0);
        while (stretch->to < limit) {
            stretch++;
        }
        range.to = MIN(range.to, stretch->to);
        if (badness(&stretch->outcome) > badness(&range.outcome)) {
            range.outcome = stretch->outcome;
            range.size = size_of(witness);
        }
    }
    return range;
}

static GArray *combine_witnesses(const struct inquiry *inquiry) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct limit_range));
    const uint64_t maximum = knob_maximum(&inquiry->question->limit);
    for (uint64_t limit = eager_header_bytes(inquiry->question); limit <= maximum;) {
        const struct limit_range range = worst_from(inquiry, limit);
        struct limit_range *last =
            ranges->len > 0 ? &g_array_index(ranges, struct limit_range, ranges->len - 1) : NULL;
        if (last != NULL && same_reason(&last->outcome, &range.outcome)) {
            last->to = range.to;
        } else {
            g_array_append_val(ranges, range);
        }
        limit = range.to + 1;
    }
    return ranges;
}

static bool holds(const GArray *limits, uint64_t limit) {
    for (guint i = 0; i < limits->len; i++) {
        if (g_array_index(limits, uint64_t, i) == limit) {
            return true;
        }
    }
    return false;
}

static GArray *limits_to_sweep(const struct inquiry *inquiry, const GArray *ranges, uint64_t aim) {
    GArray *limits = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint i = 0; i < ranges->len; i++) {
        const struct limit_range *range = &g_array_index(ranges, struct limit_range, i);
        const uint64_t picks[] = {range->from, CLAMP(aim, range->from, range->to), range->to};
        for (size_t j = 0; range->outcome.verdict == VERDICT_PASS && j < G_N_ELEMENTS(picks); j++) {
            if (!holds(inquiry->cleared, picks[j]) && !holds(limits, picks[j])) {
                g_array_append_val(limits, picks[j]);
            }
        }
    }
    return limits;
}

/* The largest size is the hardest for a limit to hide. */
static const json_t *last_bad_range(const json_t *ranges, guint map) {
    for (size_t i = json_array_size(ranges); i-- > 0;) {
        const json_t *range = json_array_get(ranges, i);
        if (json_count_at(range, "map") == map &&
            names_find(verdict_names, json_text_at(range, "verdict")) != VERDICT_PASS) {
            return range;
        }
    }
    return NULL;
}

static bool sweep_sizes(struct inquiry *inquiry, const GArray *limits, GError **error) {
    g_autoptr(GPtrArray) scenarios = scenario_array_new();
    for (guint i = 0; i < limits->len; i++) {
        g_ptr_array_add(scenarios,
                        eager_scenario(inquiry->question, g_array_index(limits, uint64_t, i)));
    }
    const struct sweep_options options = {.batch = *inquiry->question->batch};
    json_auto_t *sweep = sweep_run(scenarios, &options, error);
    for (guint i = 0; sweep != NULL && i < limits->len; i++) {
        const uint64_t limit = g_array_index(limits, uint64_t, i);
        const json_t *bad = last_bad_range(json_object_get(sweep, "ranges"), i);
        if (bad == NULL) {
            g_array_append_val(inquiry->cleared, limit);
        } else {
            axis_want(witness_for(inquiry, json_count_at(bad, "to")), limit);
        }
    }
    return sweep != NULL;
}

static uint64_t distance(uint64_t one, uint64_t other) {
    return MAX(one, other) - MIN(one, other);
}

static void conclude(const struct inquiry *inquiry, uint64_t aim, struct safety *safety) {
    *safety = (struct safety){.ranges = combine_witnesses(inquiry)};
    for (guint i = 0; i < safety->ranges->len; i++) {
        struct limit_range *range = &g_array_index(safety->ranges, struct limit_range, i);
        if (range->outcome.verdict != VERDICT_PASS) {
            continue;
        }
        const uint64_t best = CLAMP(aim, range->from, range->to);
        if (!holds(inquiry->cleared, range->from) || !holds(inquiry->cleared, range->to) ||
            !holds(inquiry->cleared, best)) {
            range->outcome = outcome_unknown("which sizes pass changes from limit to limit");
        } else if (!safety->has_safe || distance(best, aim) < distance(safety->recommended, aim)) {
            safety->has_safe = true;
            safety->recommended = best;
        }
    }
}

bool safety_find(const struct eager_question *question, uint64_t aim, struct safety *safety,
                 GError **error) {
    g_autoptr(GPtrArray) witnesses = axis_array_new();
    g_autoptr(GArray) cleared = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    struct inquiry inquiry = {question, witnesses, cleared};
    witness_for(&inquiry, question->run->size);
    witness_for(&inquiry, question->smallest_size);
    for (int round = 0;; round++) {
        if (!axes_settle(witnesses, question->batch, error)) {
            return false;
        }
        g_autoptr(GArray) ranges = combine_witnesses(&inquiry);
        g_autoptr(GArray) limits = limits_to_sweep(&inquiry, ranges, aim);
        if (limits->len == 0 || round == ROUNDS_MAX) {
            conclude(&inquiry, aim, safety);
            return true;
        }
        if (!sweep_sizes(&inquiry, limits, error)) {
            return false;
        }
    }
}
