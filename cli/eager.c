#include "analysis/eager/eager.h"
#include "cli/analyses.h"
#include "cli/commands.h"

struct typed {
    char *ranks;
    char *limit;
    char *profile;
    char *measured;
};

static json_t *analyse(const cli_options *options, const struct typed *typed, GError **error) {
    const struct placing placing = {.place = eager_place_by_class,
                                    .ranks = typed->ranks,
                                    .workload = "pingpong",
                                    .by_default = true};
    g_autoptr(GPtrArray) scenarios = cli_scenarios_placed(options, &placing, error);
    struct eager_options eager = {.limit_name = typed->limit};
    if (scenarios == NULL || !cli_start_batch(options, &eager.batch, error)) {
        return NULL;
    }
    struct profile *profile = typed->profile != NULL ? profile_load(typed->profile, error) : NULL;
    if (typed->profile != NULL && profile == NULL) {
        return NULL;
    }
    eager.profile = profile;
    json_t *document = eager_run(scenarios, &eager, error);
    profile_free(profile);
    return document;
}

static int answer(const cli_options *options, const struct typed *typed) {
    g_autoptr(GError) error = NULL;
    json_auto_t *measured = cli_read_measured(options, typed->measured, &error);
    json_auto_t *document = measured != NULL ? analyse(options, typed, &error) : NULL;
    if (document == NULL) {
        return cli_fail(error);
    }
    if (cli_format_is(options, "json")) {
        return cli_write_json(options, document, (int)eager_status(document));
    }
    g_autoptr(GString) out = g_string_new(NULL);
    struct sheet sheet = cli_sheet(options, out);
    report_eager(&sheet, document, measured);
    return cli_write(options, out, (int)eager_status(document));
}

int command_eager(int argc, char **argv) {
    struct typed typed = {0};
    const GOptionEntry entries[] = {
        cli_ranks_entry(&typed.ranks),
        {"limit", 0, 0, G_OPTION_ARG_FILENAME, &typed.limit,
         "The parameter that is the eager limit (eager_limit)", "NAME"},
        cli_profile_entry(&typed.profile),
        cli_measured_entry(&typed.measured),
        {0},
    };
    const struct usage usage = {
        .operands = "[SCENARIO|DIR...]",
        .summary = "Finds the eager limits at which every size (1..4MiB) passes, what they cost, "
                   "and the\none to use. With no placement, it answers for each path class. "
                   "The\ndefault workload is pingpong.",
        .examples = "  causeway eager --protocol smcuda --topology dual-ioh --set peer_check=none\n"
                    "  causeway eager --protocol mvapich --workload head-to-head --size 1..64KiB\n",
        .formats = cli_analysis_formats,
        .groups = OPTIONS_SCENARIO | OPTIONS_SEARCH,
        .entries = entries,
    };
    g_auto(cli_options) options = {0};
    g_autoptr(GError) error = NULL;
    const int status = cli_parse(&usage, argc, argv, &options, &error) ? answer(&options, &typed)
                                                                       : cli_fail(error);
    g_free(typed.ranks);
    g_free(typed.limit);
    g_free(typed.profile);
    g_free(typed.measured);
    return status;
}
