#include "analysis/sweep/sweep.h"
#include "cli/analyses.h"
#include "cli/commands.h"
#include "report/report.h"

static int report_check(const cli_options *options, const json_t *whole) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) records = report_records_from_json(whole, &error);
    return records != NULL ? cli_report(options, records) : cli_fail(error);
}

static int report_pieces(const cli_options *options, const json_t *whole) {
    g_autoptr(GError) error = NULL;
    if (cli_format_is(options, "junit")) {
        bad_input(&error, "a sweep is written as text, json or html");
        return cli_fail(error);
    }
    json_auto_t *document = sweep_join(json_object_get(whole, "pieces"), &error);
    return document != NULL ? cli_report_sweep(options, document) : cli_fail(error);
}

/* A document is known by the list that it holds. */
static const struct {
    const char *list;
    int (*report)(const cli_options *options, const json_t *whole);
} reporters[] = {
    {"results", report_check},
    {"pieces", report_pieces},
};

int command_merge(int argc, char **argv) {
    static const struct usage usage = {
        .operands = "FILE...",
        .summary = "Joins the JSON of every shard into the result that one machine gives. A "
                   "missing,\nrepeated or mismatched shard is an error.",
        .examples = "  causeway check scenarios --shard 1/2 --format json --output part-1.json\n"
                    "  causeway check scenarios --shard 2/2 --format json --output part-2.json\n"
                    "  causeway merge part-*.json\n",
        .formats = cli_report_formats,
    };
    g_auto(cli_options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&usage, argc, argv, &options, &error)) {
        return cli_fail(error);
    }
    json_auto_t *whole = shards_merge((const char *const *)options.operands, &error);
    if (whole == NULL) {
        return cli_fail(error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(reporters); i++) {
        if (json_array_size(json_object_get(whole, reporters[i].list)) > 0) {
            return reporters[i].report(&options, whole);
        }
    }
    bad_input(&error, "the shards hold no results");
    return cli_fail(error);
}
