#include "analysis/diagnose/diagnose.h"
#include "cli/analyses.h"
#include "cli/commands.h"

/* A scenario with a list of sizes is diagnosed at the first that does not pass. */
static json_t *diagnose_first_failure(const GPtrArray *scenarios, const struct profile *profile,
                                      const struct batch_options *batch, GError **error) {
    json_t *chosen = NULL;
    for (guint i = 0; i < scenarios->len; i++) {
        json_t *document = diagnose_run(g_ptr_array_index(scenarios, i), profile, batch, error);
        if (document == NULL || diagnose_status(document) == EXIT_FINDING) {
            json_decref(chosen);
            return document;
        }
        if (chosen == NULL || diagnose_status(document) == EXIT_INCOMPLETE) {
            json_decref(chosen);
            chosen = json_incref(document);
        }
        json_decref(document);
    }
    return chosen;
}

static json_t *diagnose(const cli_options *options, const char *profile_name, GError **error) {
    g_autoptr(GPtrArray) files = cli_scenarios_with_lists(options, error);
    if (files != NULL && files->len > 1) {
        bad_input(error, "diagnose takes one scenario, and these are %u", files->len);
        return NULL;
    }
    g_autoptr(GPtrArray) scenarios = scenario_array_new();
    struct batch_options batch;
    if (files == NULL || !scenario_expand(g_ptr_array_index(files, 0), scenarios, error) ||
        !cli_start_batch(options, &batch, error)) {
        return NULL;
    }
    struct profile *profile = profile_name != NULL ? profile_load(profile_name, error) : NULL;
    if (profile_name != NULL && profile == NULL) {
        return NULL;
    }
    json_t *document = diagnose_first_failure(scenarios, profile, &batch, error);
    profile_free(profile);
    return document;
}

int command_diagnose(int argc, char **argv) {
    g_autofree char *profile = NULL;
    const GOptionEntry entries[] = {cli_profile_entry(&profile), {0}};
    const struct usage usage = {
        .operands = "[SCENARIO]",
        .summary = "Lists each single change that makes a failing scenario pass in every "
                   "interleaving,\nfastest first. Of a scenario with lists, it takes the first run "
                   "that fails.",
        .examples = "  causeway diagnose scenarios/incidents/d-wrong-halos/failure.yaml\n"
                    "  causeway diagnose --protocol smcuda --topology dual-ioh --place 2,0 --set "
                    "peer_check=none\n",
        .groups = OPTIONS_SCENARIO | OPTIONS_SEARCH,
        .entries = entries,
    };
    g_auto(cli_options) options = {0};
    g_autoptr(GError) error = NULL;
    json_auto_t *document = cli_parse(&usage, argc, argv, &options, &error)
                                ? diagnose(&options, profile, &error)
                                : NULL;
    if (document == NULL) {
        return cli_fail(error);
    }
    if (cli_format_is(&options, "json")) {
        return cli_write_json(&options, document, (int)diagnose_status(document));
    }
    g_autoptr(GString) out = g_string_new(NULL);
    struct sheet sheet = cli_sheet(&options, out);
    report_diagnosis(&sheet, document);
    return cli_write(&options, out, (int)diagnose_status(document));
}
