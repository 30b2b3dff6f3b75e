#include "cli/commands.h"
#include "cli/output.h"
#include "cli/real_options.h"
#include "harness/pool/interrupt.h"
#include "harness/record/trace.h"
#include "model/model.h"

#include <stdio.h>
#include <unistd.h>

/* Flushed at once, so that under a debugger the last line is the last thing that happened. */
static void print_line(const struct story_line *line, void *user) {
    const cli_options *options = user;
    const struct text_style style = cli_text_style(options);
    g_autoptr(GString) text = g_string_new(NULL);
    if (line->role != STORY_WAIT) {
        text_story_line(text, line, &style);
        cli_write(options, text, EXIT_PASS);
    }
}

static bool is_streamed(const cli_options *options) {
    return cli_format_is(options, "text") && options->output == NULL;
}

/* In this process, so that a debugger stops in the protocol's handlers. */
static struct result *replay_on_model(const cli_options *options, const struct trace *trace,
                                      GError **error) {
    if (is_streamed(options)) {
        const struct replay_options printing = {.on_line = print_line, .user = (void *)options};
        return model_replay(trace->run, trace->schedule, &printing, error);
    }
    /* What the protocol prints must not end up in the document. */
    const int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct result *result =
        model_replay(trace->run, trace->schedule, &(struct replay_options){0}, error);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    return result;
}

static struct result *replay_for_real(struct real_options *real, const struct trace *trace,
                                      GError **error) {
    real->schedule = trace->schedule;
    interrupt_catch();
    return real_run(trace->run, real, error);
}

static int report(const cli_options *options, enum backend_kind backend, const GPtrArray *records) {
    if (!is_streamed(options) || backend != BACKEND_MODEL) {
        return cli_report(options, records);
    }
    struct text_style style = cli_text_style(options);
    style.no_story = true;
    style.every_step = true;
    g_autoptr(GString) text = g_string_new("\n");
    text_record(text, g_ptr_array_index(records, 0), &style);
    return cli_write(options, text, (int)records_status(records));
}

static int replay(const cli_options *options, struct real_options *real,
                  const struct trace *trace) {
    const enum backend_kind backend = real->backend;
    g_autoptr(GError) error = NULL;
    struct result *result = backend == BACKEND_MODEL ? replay_on_model(options, trace, &error)
                                                     : replay_for_real(real, trace, &error);
    if (result == NULL) {
        g_prefix_error(&error, "%s: ", options->operands[0]);
        return cli_fail(error);
    }
    if (result->verdict != VERDICT_FAIL) {
        g_autofree char *warning = g_strdup_printf(
            "the trace's %s did not happen this time. That is one schedule: `causeway check` "
            "tries them all",
            finding_kind_name(trace->kind));
        result_add_warning(result, warning);
    }
    g_autoptr(GPtrArray) records = record_array_new();
    g_ptr_array_add(records, record_new(result, trace->run, NULL, backend));
    return report(options, backend, records);
}

int command_replay(int argc, char **argv) {
    g_autofree char *protocol = NULL;
    g_autofree char *workload = NULL;
    g_autofree char *backend = NULL;
    g_autofree char *watchdog = NULL;
    g_auto(GStrv) settings = NULL;
    gboolean force = FALSE;
    const GOptionEntry entries[] = {
        {"backend", 0, 0, G_OPTION_ARG_FILENAME, &backend,
         "Force the schedule on real processes and bytes (model)", "model|cuda|host"},
        {"watchdog", 0, 0, G_OPTION_ARG_FILENAME, &watchdog,
         "There, how long without progress is a hang", "SECONDS"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
         "Change a value, to try a fix under the same schedule", "KEY=VALUE"},
        {"protocol", 0, 0, G_OPTION_ARG_FILENAME, &protocol,
         "Where the protocol's file is, if it has moved", "FILE"},
        {"workload", 0, 0, G_OPTION_ARG_FILENAME, &workload, "The same for the workload", "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Go ahead even if either has changed", NULL},
        {0},
    };
    const struct usage usage = {
        .operands = "TRACE",
        .summary = "Runs the one schedule of a trace, and prints its steps and the protocol's log "
                   "lines.",
        .examples = "  causeway replay race.json\n"
                    "  causeway replay race.json --backend cuda\n"
                    "  gdb -ex 'set breakpoint pending on' -ex 'break on_match' --args causeway "
                    "replay race.json\n",
        .formats = cli_report_formats,
        .entries = entries,
    };
    g_auto(cli_options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&usage, argc, argv, &options, &error) ||
        (g_strv_length(options.operands) != 1 &&
         !bad_input(&error, "replay takes one trace; a failing `causeway check` names it"))) {
        return cli_fail(error);
    }
    struct real_options real = {.backend = BACKEND_MODEL};
    if (backend != NULL && !g_str_equal(backend, backend_kind_names[BACKEND_MODEL]) &&
        !cli_real_options(backend, watchdog, &options, &real, &error)) {
        return cli_fail(error);
    }
    const struct trace_options reading = {
        .settings = settings, .protocol = protocol, .workload = workload, .force = force};
    struct trace *trace = trace_read(options.operands[0], &reading, &error);
    const int status = trace != NULL ? replay(&options, &real, trace) : cli_fail(error);
    trace_free(trace);
    return status;
}
