#include "tests/trust/random/comparison.h"

#include "tests/trust/replay.h"
#include "tests/trust/script/run.h"

const char *const judge_names[JUDGE_COUNT] = {"reduced", "unreduced", "reference"};

static bool needs_clocks(const struct script *script) {
    const bool uses_nic = script_has(script, DO_PUT) || script_has(script, DO_GET);
    return (script_operands_used(script, OPERAND_ORDER) & (1U << ORDER_RELAXED)) != 0 ||
           (uses_nic && script_has(script, DO_STREAM_WAIT));
}

static void ask_model(const struct run *run, enum judge judge, uint32_t max_states,
                      struct comparison *comparison) {
    const struct search_options options = {.no_reduction = judge == JUDGE_UNREDUCED,
                                           .max_states = max_states};
    struct result *result = model_check(run, &options);
    struct opinion *opinion = &comparison->opinions[judge];
    opinion->verdict = result->verdict;
    opinion->states = (uint32_t)result->stats.states;
    if (result->verdict == VERDICT_FAIL) {
        const struct finding *finding = result->findings->pdata[0];
        opinion->kind = finding->kind;
        g_strlcpy(opinion->reason, finding->message, sizeof opinion->reason);
    } else if (result->coverage != NULL) {
        g_strlcpy(opinion->reason, result->coverage, sizeof opinion->reason);
    }
    g_autofree char *complaint = replay_complaint(run, result, comparison->needs_clocks);
    if (complaint != NULL) {
        g_snprintf(comparison->replay_complaint, sizeof comparison->replay_complaint, "%s: %s",
                   judge_names[judge], complaint);
    }
    result_free(result);
}

struct comparison comparison_make(const struct script *script, uint32_t max_states) {
    struct comparison comparison = {0};
    g_autoptr(GError) error = NULL;
    struct run *run = script_run_new(script, &error);
    if (run == NULL) {
        comparison.refused = true;
        g_strlcpy(comparison.opinions[0].reason, error->message,
                  sizeof comparison.opinions[0].reason);
        return comparison;
    }
    comparison.needs_clocks = needs_clocks(script);
    ask_model(run, JUDGE_REDUCED, max_states, &comparison);
    ask_model(run, JUDGE_UNREDUCED, max_states, &comparison);
    comparison.opinions[JUDGE_REFERENCE] =
        comparison.needs_clocks ? (struct opinion){.reason = "the script needs clocks"}
                                : reference_check(run, max_states);
    run_free(run);
    return comparison;
}

bool comparison_agrees(const struct comparison *comparison) {
    bool passed = false;
    bool failed = false;
    for (int judge = 0; judge < JUDGE_COUNT; judge++) {
        passed |= comparison->opinions[judge].verdict == VERDICT_PASS;
        failed |= comparison->opinions[judge].verdict == VERDICT_FAIL;
    }
    return !(passed && failed) && comparison->replay_complaint[0] == '\0';
}

char *comparison_format(const struct comparison *comparison) {
    GString *text = g_string_new(NULL);
    for (int judge = 0; judge < JUDGE_COUNT; judge++) {
        const struct opinion *opinion = &comparison->opinions[judge];
        g_string_append_printf(text, "# %s: %s in %u states%s%s\n", judge_names[judge],
                               opinion->verdict == VERDICT_FAIL ? finding_kind_name(opinion->kind)
                                                                : verdict_name(opinion->verdict),
                               opinion->states, opinion->reason[0] != '\0' ? ": " : "",
                               opinion->reason);
    }
    if (comparison->replay_complaint[0] != '\0') {
        g_string_append_printf(text, "# %s\n", comparison->replay_complaint);
    }
    return g_string_free(text, FALSE);
}

static bool disagrees_alike(const struct script *script, uint32_t max_states,
                            const struct comparison *original) {
    const struct comparison comparison = comparison_make(script, max_states);
    if (original->replay_complaint[0] != '\0') {
        return comparison.replay_complaint[0] != '\0';
    }
    for (int judge = 0; judge < JUDGE_COUNT; judge++) {
        const struct opinion *before = &original->opinions[judge];
        const struct opinion *after = &comparison.opinions[judge];
        if (before->verdict != VERDICT_INCOMPLETE && before->verdict != after->verdict) {
            return false;
        }
    }
    return true;
}

static struct script without_transfer(const struct script *script, int transfer) {
    struct script smaller = *script;
    for (int rank = 0; rank < SCRIPT_RANKS; rank++) {
        struct routine *app = &smaller.routines[ROUTINE_APP + rank];
        for (unsigned i = app->length; i-- > 0;) {
            if (app->code[i].opcode <= DO_RELEASE && app->code[i].operands[0] == transfer) {
                routine_remove(app, i);
            }
        }
    }
    return smaller;
}

/* Tries without each run of `length` instructions. Returns whether any could go. */
static bool drop_runs(struct script *script, unsigned length, uint32_t max_states,
                      const struct comparison *original) {
    bool shrank = false;
    for (int name = 0; name < ROUTINE_COUNT; name++) {
        for (unsigned start = 0; start + length <= script->routines[name].length;) {
            struct script smaller = *script;
            for (unsigned i = 0; i < length; i++) {
                routine_remove(&smaller.routines[name], start);
            }
            if (disagrees_alike(&smaller, max_states, original)) {
                *script = smaller;
                shrank = true;
            } else {
                start++;
            }
        }
    }
    return shrank;
}

struct script comparison_shrink(const struct script *script, uint32_t max_states) {
    const struct comparison original = comparison_make(script, max_states);
    struct script best = *script;
    for (int transfer = 0; transfer < SCRIPT_TRANSFERS; transfer++) {
        const struct script smaller = without_transfer(&best, transfer);
        if (disagrees_alike(&smaller, max_states, &original)) {
            best = smaller;
        }
    }
    while (drop_runs(&best, 1, max_states, &original) ||
           drop_runs(&best, 2, max_states, &original)) {
    }
    return best;
}
