#include "report/litmus.h"

#include <inttypes.h>

#define RED "1;31"

static const char *row_verdict(const struct litmus_row *row) {
    static const char *const names[] = {[LITMUS_NOT_RUN] = "not run",
                                        [LITMUS_RAN] = "pass",
                                        [LITMUS_SKIPPED] = "skipped",
                                        [LITMUS_FAILED] = "fail",
                                        [LITMUS_INTERRUPTED] = "incomplete"};
    return litmus_row_contradicts_model(row) ? "fail" : names[row->state];
}

static const char *outcome_verdict(const struct litmus_row *row,
                                   const struct litmus_outcome *outcome) {
    if (row->state != LITMUS_RAN) {
        return outcome->allowed ? "allowed" : "forbidden";
    }
    if (outcome->allowed) {
        return outcome->seen > 0 ? "allowed and seen" : "allowed and not seen";
    }
    return outcome->seen > 0 ? "forbidden but seen" : "forbidden and not seen";
}

static const char *const bases[] = {[LITMUS_ON_A_RUN] = NULL, [LITMUS_ON_DOCUMENTS] = "documents"};

static json_t *row_to_json(const struct litmus_row *row) {
    json_t *outcomes = json_array();
    for (guint i = 0; i < row->outcomes->len; i++) {
        const struct litmus_outcome *outcome =
            &g_array_index(row->outcomes, struct litmus_outcome, i);
        json_array_append_new(outcomes,
                              json_pack("{ss sb sI ss}", "name", outcome->name, "allowed",
                                        outcome->allowed, "seen", (json_int_t)outcome->seen,
                                        "verdict", outcome_verdict(row, outcome)));
    }
    return json_pack("{ss ss ss ss ss* ss so* so}", "name", row->test->name, "group",
                     row->group->name, "rule", row->test->rule, "source", row->group->source,
                     "rests_on", bases[row->test->basis], "verdict", row_verdict(row), "reason",
                     row->reason != NULL ? json_of_text(row->reason) : NULL, "outcomes", outcomes);
}

json_t *report_litmus_json(const GArray *table, const char *backend) {
    json_t *tests = json_array();
    for (guint i = 0; i < table->len; i++) {
        json_array_append_new(tests, row_to_json(litmus_table_row(table, i)));
    }
    return json_pack("{si ss so}", "schema", DOCUMENT_SCHEMA, "backend", backend, "tests", tests);
}

static void append_row(GString *out, const struct litmus_row *row, const struct text_style *style) {
    text_append(out, style, NULL, "  %-28s %s\n", row->test->name, row->test->rule);
    if (row->test->basis != LITMUS_ON_A_RUN) {
        text_append(out, style, NULL, "  %-28s   (rests on %s)\n", "", bases[row->test->basis]);
    }
    if (row->reason != NULL) {
        const bool failed = row->state == LITMUS_FAILED;
        text_append(out, style, failed ? RED : NULL, "  %-28s   %s: %s\n", "",
                    failed ? "forbidden but seen" : "skipped", row->reason);
        return;
    }
    for (guint i = 0; i < row->outcomes->len; i++) {
        const struct litmus_outcome *outcome =
            &g_array_index(row->outcomes, struct litmus_outcome, i);
        const bool breaks = !outcome->allowed && outcome->seen > 0;
        text_append(out, style, breaks ? RED : NULL, "  %-28s   %-16s %s", "", outcome->name,
                    outcome_verdict(row, outcome));
        if (outcome->seen > 0) {
            g_string_append_printf(out, " (%" PRIu64 ")", outcome->seen);
        }
        g_string_append_c(out, '\n');
    }
}

static void append_summary(GString *out, const GArray *table, const char *backend,
                           const struct text_style *style) {
    guint states[LITMUS_INTERRUPTED + 1] = {0};
    g_autoptr(GString) contradicting = g_string_new(NULL);
    for (guint i = 0; i < table->len; i++) {
        const struct litmus_row *row = litmus_table_row(table, i);
        states[row->state]++;
        if (litmus_row_contradicts_model(row)) {
            g_string_append_printf(contradicting, " %s", row->test->name);
        }
    }
    if (states[LITMUS_NOT_RUN] == table->len) {
        g_string_append_printf(out, "\nTests explored on the model: %u. None was run.\n",
                               table->len);
        return;
    }
    g_string_append_printf(out, "\nTests on %s: %u run, %u skipped", backend,
                           states[LITMUS_RAN] + states[LITMUS_FAILED], states[LITMUS_SKIPPED]);
    if (states[LITMUS_INTERRUPTED] > 0) {
        g_string_append_printf(out, ", %u interrupted", states[LITMUS_INTERRUPTED]);
    }
    if (contradicting->len > 0) {
        text_append(out, style, RED, ". The model forbids what was seen in:%s\n",
                    contradicting->str);
    } else if (states[LITMUS_INTERRUPTED] > 0) {
        g_string_append(out, ". The answer is incomplete.\n");
    } else {
        g_string_append(out, ". Nothing forbidden was seen.\n");
    }
}

void report_litmus_text(GString *out, const GArray *table, const char *backend,
                        const struct text_style *style) {
    for (guint i = 0; i < table->len; i++) {
        const struct litmus_row *row = litmus_table_row(table, i);
        if (i == 0 || litmus_table_row(table, i - 1)->group != row->group) {
            text_append(out, style, "1", "%s%s", i > 0 ? "\n" : "", row->group->name);
            text_append(out, style, NULL, " (%s)\n", row->group->source);
        }
        append_row(out, row, style);
    }
    append_summary(out, table, backend, style);
}
