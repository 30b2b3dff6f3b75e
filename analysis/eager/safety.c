#include "analysis/eager/safety.h"

#include "analysis/sweep/sweep.h"
#include "harness/names.h"

enum { ROUNDS_MAX = 4, POWER_RATIO = 4 };

struct limit_search {
    const struct eager_question *question;
    GPtrArray *witnesses; /* an axis of limits for each, whose planner holds the size */
    json_t *swept;        /* as in struct safety */
    GArray *cleared;      /* the limits at which every size passed */
};

static uint64_t size_of(const struct axis *witness) {
    return *(const uint64_t *)witness->planner;
}

/* Which path is the first to find no memory makes no difference to the user. */
static bool same_reason(const struct summary *one, const struct summary *other) {
    return summary_fails_with(one, FINDING_EXHAUSTED) ? summary_same_verdict(one, other)
                                                      : summary_same_path(one, other);
}

static void plan_limits(struct axis *axis) {
    axis_want_powers(axis, POWER_RATIO);
    axis_want_edge(axis, size_of(axis));
    axis_want_edge(axis, size_of(axis) + axis->from);
    axis_bisect(axis, summary_same_path);
}

static struct axis *witness_for(struct limit_search *search, uint64_t size) {
    for (guint i = 0; i < search->witnesses->len; i++) {
        if (size_of(g_ptr_array_index(search->witnesses, i)) == size) {
            return g_ptr_array_index(search->witnesses, i);
        }
    }
    const struct eager_question *question = search->question;
    g_auto(GStrv) keys = knob_keys(&question->limit, question->run);
    struct axis *axis =
        axis_new(question->scenario, (const char *const *)keys, eager_header_bytes(question),
                 knob_maximum(&question->limit), plan_limits);
    scenario_choose_size(axis->scenario, size);
    axis->planner = g_memdup2(&size, sizeof size);
    axis_want(axis, question->present_limit);
    g_ptr_array_add(search->witnesses, axis);
    return axis;
}

static int badness(const struct summary *summary) {
    static const int by_verdict[] = {
        [VERDICT_PASS] = 0, [VERDICT_INCOMPLETE] = 1, [VERDICT_FAIL] = 2};
    return by_verdict[summary->verdict];
}

/* The worst that any witness does at a limit, and how far above it they all do the same. */
static struct limit_range worst_from(const struct limit_search *search, uint64_t limit) {
    struct limit_range range = {limit, UINT64_MAX, {.verdict = VERDICT_PASS}, 0};
    for (guint i = 0; i < search->witnesses->len; i++) {
        const struct axis *witness = g_ptr_array_index(search->witnesses, i);
        g_autoptr(GArray) intervals = axis_intervals(witness);
        const struct interval *interval = &g_array_index(intervals, struct interval, 0);
        while (interval->to < limit) {
            interval++;
        }
        range.to = MIN(range.to, interval->to);
        if (badness(&interval->summary) > badness(&range.summary)) {
            range.summary = interval->summary;
            range.size = size_of(witness);
        }
    }
    return range;
}

static GArray *combine_witnesses(const struct limit_search *search) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct limit_range));
    const uint64_t maximum = knob_maximum(&search->question->limit);
    for (uint64_t limit = eager_header_bytes(search->question); limit <= maximum;) {
        const struct limit_range range = worst_from(search, limit);
        struct limit_range *last =
            ranges->len > 0 ? &g_array_index(ranges, struct limit_range, ranges->len - 1) : NULL;
        if (last != NULL && same_reason(&last->summary, &range.summary)) {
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

static GArray *limits_to_sweep(const struct limit_search *search, const GArray *ranges,
                               uint64_t aim) {
    GArray *limits = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint i = 0; i < ranges->len; i++) {
        const struct limit_range *range = &g_array_index(ranges, struct limit_range, i);
        const uint64_t picks[] = {range->from, CLAMP(aim, range->from, range->to), range->to};
        for (size_t j = 0; range->summary.verdict == VERDICT_PASS && j < G_N_ELEMENTS(picks); j++) {
            if (!holds(search->cleared, picks[j]) && !holds(limits, picks[j])) {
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

static json_int_t count_checked(const json_t *ranges, guint map) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        const json_t *range = json_array_get(ranges, i);
        if (json_count_at(range, "map") == map) {
            count += json_array_size(json_object_get(range, "checked"));
        }
    }
    return (json_int_t)count;
}

static bool sweep_sizes(struct limit_search *search, const GArray *limits, GError **error) {
    g_autoptr(GPtrArray) scenarios = scenario_array_new();
    for (guint i = 0; i < limits->len; i++) {
        g_ptr_array_add(scenarios,
                        eager_scenario(search->question, g_array_index(limits, uint64_t, i)));
    }
    const struct sweep_options options = {.batch = *search->question->batch, .is_one_piece = true};
    json_auto_t *sweep = sweep_run(scenarios, &options, error);
    for (guint i = 0; sweep != NULL && i < limits->len; i++) {
        const uint64_t limit = g_array_index(limits, uint64_t, i);
        const json_t *bad = last_bad_range(json_object_get(sweep, "ranges"), i);
        if (bad == NULL) {
            json_array_append_new(search->swept,
                                  json_pack("{sI sI}", "limit", (json_int_t)limit, "sizes_checked",
                                            count_checked(json_object_get(sweep, "ranges"), i)));
            g_array_append_val(search->cleared, limit);
        } else {
            axis_want(witness_for(search, json_count_at(bad, "to")), limit);
        }
    }
    return sweep != NULL;
}

static uint64_t distance(uint64_t one, uint64_t other) {
    return MAX(one, other) - MIN(one, other);
}

static void conclude(const struct limit_search *search, uint64_t aim, struct safety *safety) {
    *safety =
        (struct safety){.ranges = combine_witnesses(search), .swept = json_incref(search->swept)};
    for (guint i = 0; i < safety->ranges->len; i++) {
        struct limit_range *range = &g_array_index(safety->ranges, struct limit_range, i);
        if (range->summary.verdict != VERDICT_PASS) {
            continue;
        }
        const uint64_t best = CLAMP(aim, range->from, range->to);
        if (!holds(search->cleared, range->from) || !holds(search->cleared, range->to) ||
            !holds(search->cleared, best)) {
            range->summary = summary_unknown("which sizes pass changes from limit to limit");
        } else if (!safety->has_safe || distance(best, aim) < distance(safety->recommended, aim)) {
            safety->has_safe = true;
            safety->recommended = best;
        }
    }
}

static void want_edges_of(struct axis *witness, const struct axis *other) {
    for (guint i = 1; i < other->probes->len; i++) {
        const struct probe *probe = axis_probe(other, i);
        if (!summary_same_verdict(&axis_probe(other, i - 1)->summary, &probe->summary)) {
            axis_want_edge(witness, probe->value);
        }
    }
}

bool safety_find(const struct eager_question *question, uint64_t aim, struct safety *safety,
                 GError **error) {
    g_autoptr(GPtrArray) witnesses = axis_array_new();
    g_autoptr(GArray) cleared = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    json_auto_t *swept = json_array();
    struct limit_search search = {question, witnesses, swept, cleared};
    /* The smallest size is cheap to bisect, and the largest mostly has its edges too. */
    const struct axis *smallest = witness_for(&search, question->smallest_size);
    if (!axes_settle(witnesses, question->batch, error)) {
        return false;
    }
    want_edges_of(witness_for(&search, question->run->size), smallest);
    g_ptr_array_add(witnesses, g_ptr_array_steal_index(witnesses, 0)); /* ties go to the largest */
    for (int round = 0;; round++) {
        if (!axes_settle(witnesses, question->batch, error)) {
            return false;
        }
        g_autoptr(GArray) ranges = combine_witnesses(&search);
        g_autoptr(GArray) limits = limits_to_sweep(&search, ranges, aim);
        if (limits->len == 0 || round == ROUNDS_MAX) {
            conclude(&search, aim, safety);
            return true;
        }
        if (!sweep_sizes(&search, limits, error)) {
            return false;
        }
    }
}
