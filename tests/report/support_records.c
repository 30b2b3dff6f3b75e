#include "tests/report/support_records.h"

#include "tests/harness/scenario/support_scenario.h"

static void tell(struct finding *finding, enum story_role role, int rank, const char *actor,
                 int peer, const char *text) {
    finding_add_story(finding, &(struct story_line){.role = role,
                                                    .rank = rank,
                                                    .actor = (char *)actor,
                                                    .peer = peer,
                                                    .text = (char *)text,
                                                    .where = "tests/report/support_records.c:5"});
}

static struct finding *race(unsigned step_count) {
    struct finding *finding = finding_new(FINDING_RACE, 1, "two copies meet: " HOSTILE_TEXT);
    finding->peer = 0;
    finding->path = g_strdup("staged");
    finding->where = g_strdup("tests/report/support_records.c:12");
    finding_add_note(finding, "Nothing orders the read before the write.");
    for (unsigned i = 0; i < step_count; i++) {
        g_autofree char *text = g_strdup_printf("sends step %u.", i);
        tell(finding, STORY_STEP, (int)i % 2, "host", 1 - (int)i % 2, text);
        if (i == step_count / 3) {
            tell(finding, STORY_ACCESS, 1, "stream 1", -1, "reads the slot");
        }
    }
    tell(finding, STORY_LOG, 0, "host", -1, HOSTILE_TEXT);
    tell(finding, STORY_ACCESS, 0, "stream 2", -1, "writes the slot");
    return finding;
}

static struct finding *hang(void) {
    struct finding *finding = finding_new(FINDING_HANG, 0, "nothing can happen");
    tell(finding, STORY_WAIT, 0, "host", 1, "waits for rank 1");
    tell(finding, STORY_WAIT, 1, "host", 0, "waits for rank 0");
    tell(finding, STORY_WAIT, 2, "host", 0, "waits behind them");
    return finding;
}

GPtrArray *sample_records(unsigned step_count) {
    struct run *run = run_of_text("protocol: smcuda\ntopology: dual-ioh\nplace: 2,0,1\n");
    struct result *results[] = {result_new("race " HOSTILE_TEXT), result_new("hang"),
                                result_new("pass"), result_new("cut short")};
    result_add_finding(results[0], race(step_count));
    result_add_finding(results[1], hang());
    results[2]->verdict = VERDICT_PASS;
    results[2]->coverage = g_strdup("every order");
    g_ptr_array_add(results[2]->marks_missed, g_strdup("retry"));
    results[3]->coverage = g_strdup("stopped at 5 states");
    GPtrArray *records = record_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        g_ptr_array_add(records, record_new(results[i], run, NULL, BACKEND_MODEL));
    }
    ((struct record *)g_ptr_array_index(records, 0))->trace = g_strdup("my traces/$(x).json");
    run_free(run);
    return records;
}
