#include "analysis/litmus.h"

#include "harness/litmus/plan.h"
#include "model/model.h"

/* It has all that any test needs. */
#define TOPOLOGY "two-gpu-ib"

/* No rule of the model depends on a size. */
#define BYTES (32 * CW_KIB)

static bool apply_settings(struct scenario *scenario, const char *const *settings, GError **error) {
    for (const char *const *setting = settings; *setting != NULL; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        if (g_strv_length(parts) != 2) {
            return bad_input(error, "--set takes KEY=VALUE, not '%s'", *setting);
        }
        const bool has_prefix = g_str_has_prefix(parts[0], "machine.");
        g_autofree char *key = g_strconcat(has_prefix ? "" : "machine.", parts[0], NULL);
        scenario_set(scenario, key, parts[1]);
    }
    return true;
}

static bool allow_reached(struct litmus_row *row, const struct result *result, GError **error) {
    if (result->verdict != VERDICT_PASS) {
        const struct finding *finding =
            result->findings->len > 0 ? g_ptr_array_index(result->findings, 0) : NULL;
        return bad_input(error, "the model cannot finish %s: %s", row->test->name,
                         finding != NULL ? finding->message : result->coverage);
    }
    for (guint i = 0; i < result->marks_reached->len; i++) {
        const char *mark = g_ptr_array_index(result->marks_reached, i);
        litmus_row_outcome(row, litmus_outcome_of_mark(row->test, mark))->allowed = true;
    }
    return true;
}

bool litmus_explore(struct litmus_row *row, const char *const *settings, GError **error) {
    struct litmus_plan plan = {.tests = &row->test,
                               .test_count = 1,
                               .rounds = 1,
                               .short_bytes = BYTES,
                               .long_bytes = BYTES};
    struct scenario *scenario = litmus_plan_scenario(&plan, TOPOLOGY, 0, 1);
    struct run *run =
        apply_settings(scenario, settings, error) ? scenario_resolve(scenario, error) : NULL;
    scenario_free(scenario);
    if (run == NULL) {
        return false;
    }
    const struct search_options options = {.allow_races = true, .no_reduction = true};
    struct result *result = model_check(run, &options);
    const bool explored = allow_reached(row, result, error);
    result_free(result);
    run_free(run);
    return explored;
}
