#include "analysis/outcome.h"

static const char *join_paths(const GPtrArray *paths) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        g_string_append(text, i > 0 ? "+" : "");
        g_string_append(text, g_ptr_array_index(paths, i));
    }
    return paths->len > 0 ? g_intern_string(text->str) : NULL;
}

static struct outcome outcome_of(const struct result *result) {
    if (result->verdict == VERDICT_INCOMPLETE) {
        return outcome_unknown(result->coverage);
    }
    struct outcome outcome = {.verdict = result->verdict,
                              .path = join_paths(result->paths),
                              .calls_digest = result->calls_digest,
                              .transitions = result->stats.transitions};
    if (result->findings->len > 0) {
        const struct finding *finding = g_ptr_array_index(result->findings, 0);
        outcome.kind = finding->kind;
        outcome.code = finding->code;
        outcome.where = g_intern_string(finding->where);
        outcome.message = g_intern_string(finding->message);
        if (finding->path != NULL) {
            outcome.path = g_intern_string(finding->path);
        }
    }
    return outcome;
}

struct outcome outcome_unknown(const char *why) {
    return (struct outcome){.verdict = VERDICT_INCOMPLETE, .message = g_intern_string(why)};
}

static bool is_accepted(const struct scenario *scenario, struct outcome *refusal) {
    g_autoptr(GError) error = NULL;
    run_free(scenario_resolve(scenario, &error));
    if (error != NULL) {
        *refusal = outcome_unknown(error->message);
        refusal->refused = true;
    }
    return error == NULL;
}

GArray *outcomes_check(const GPtrArray *scenarios, const struct batch_options *options,
                       GError **error) {
    g_autoptr(GArray) outcomes = g_array_new(FALSE, TRUE, sizeof(struct outcome));
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    g_array_set_size(outcomes, scenarios->len);
    for (guint i = 0; i < scenarios->len; i++) {
        struct scenario *scenario = g_ptr_array_index(scenarios, i);
        if (is_accepted(scenario, &g_array_index(outcomes, struct outcome, i))) {
            g_ptr_array_add(accepted, scenario);
        }
    }
    g_autoptr(GPtrArray) records = batch_check(accepted, options, error);
    if (records == NULL) {
        return NULL;
    }
    for (guint i = 0, next = 0; i < outcomes->len; i++) {
        struct outcome *outcome = &g_array_index(outcomes, struct outcome, i);
        if (!outcome->refused) {
            const struct record *record = g_ptr_array_index(records, next++);
            *outcome = outcome_of(record->result);
        }
    }
    return g_steal_pointer(&outcomes);
}

bool outcome_check(const struct scenario *scenario, const struct batch_options *options,
                   struct outcome *outcome, GError **error) {
    g_autoptr(GPtrArray) scenarios = scenario_array_new();
    g_ptr_array_add(scenarios, scenario_copy(scenario));
    g_autoptr(GArray) outcomes = outcomes_check(scenarios, options, error);
    if (outcomes != NULL) {
        *outcome = g_array_index(outcomes, struct outcome, 0);
    }
    return outcomes != NULL;
}

bool outcome_fails_with(const struct outcome *outcome, enum finding_kind kind) {
    return outcome->verdict == VERDICT_FAIL && outcome->kind == kind;
}

bool outcome_is_undecided(const struct outcome *outcome) {
    return outcome->verdict == VERDICT_INCOMPLETE && !outcome->refused;
}

bool outcome_same_verdict(const struct outcome *one, const struct outcome *other) {
    return one->verdict == other->verdict && one->refused == other->refused &&
           one->kind == other->kind && one->code == other->code;
}

bool outcome_same_path(const struct outcome *one, const struct outcome *other) {
    return outcome_same_verdict(one, other) && one->path == other->path;
}

bool outcome_same_calls(const struct outcome *one, const struct outcome *other) {
    return outcome_same_path(one, other) && one->calls_digest == other->calls_digest;
}

json_t *outcome_to_json(const struct outcome *outcome) {
    const char *kind = outcome->verdict == VERDICT_FAIL ? finding_kind_name(outcome->kind) : NULL;
    return json_pack("{ss ss? so? so so so}", "verdict", verdict_name(outcome->verdict), "kind",
                     kind, "code", outcome->code != 0 ? json_integer(outcome->code) : NULL, "path",
                     json_of_text(outcome->path), "where", json_of_text(outcome->where), "message",
                     json_of_text(outcome->message));
}
