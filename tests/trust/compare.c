/* Compares the two searches and the reference on many random scripts, or on one from a file. */
#include "tests/trust/random/comparison.h"
#include "tests/trust/random/generator.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { JOBS_MAX = 256, SECONDS_PER_SCRIPT_MAX = 120, EXIT_USAGE = 2 };

struct options {
    int first;
    int count;
    int jobs;
    int max_states;
    int max_reports;
    gboolean show;
};

/* In memory that the workers share. */
struct tally {
    atomic_int taken;
    atomic_int disagreements;
    atomic_int refused;
    atomic_int judged_by[JUDGE_COUNT + 1]; /* by how many judges reached a verdict */
    atomic_int passed;
    atomic_int failed[FINDING_KIND_COUNT];
    atomic_int current_seeds[JOBS_MAX];
};

static void print_judged(const char *title, const struct script *script, uint32_t max_states) {
    const struct comparison comparison = comparison_make(script, max_states);
    g_autofree char *verdicts = comparison_format(&comparison);
    g_autofree char *text = script_format(script);
    printf("# %s\n%s%s\n", title, verdicts, text);
    fflush(stdout);
}

static void count(struct tally *tally, const struct comparison *comparison) {
    int judges = 0;
    for (int judge = 0; judge < JUDGE_COUNT; judge++) {
        judges += comparison->opinions[judge].verdict != VERDICT_INCOMPLETE;
    }
    const struct opinion *reduced = &comparison->opinions[JUDGE_REDUCED];
    tally->judged_by[judges]++;
    tally->refused += comparison->refused;
    tally->passed += reduced->verdict == VERDICT_PASS;
    tally->failed[reduced->kind] += reduced->verdict == VERDICT_FAIL;
}

static void work(const struct options *options, struct tally *tally, int worker) {
    const uint32_t max_states = (uint32_t)options->max_states;
    while (tally->disagreements < options->max_reports) {
        const int index = tally->taken++;
        if (index >= options->count) {
            return;
        }
        const int seed = options->first + index;
        g_autofree char *title = g_strdup_printf("seed %d", seed);
        tally->current_seeds[worker] = seed;
        alarm(SECONDS_PER_SCRIPT_MAX);
        const struct script script = script_generate((uint32_t)seed);
        if (options->show) {
            print_judged(title, &script, max_states);
        }
        const struct comparison comparison = comparison_make(&script, max_states);
        count(tally, &comparison);
        if (!comparison_agrees(&comparison)) {
            tally->disagreements++;
            const struct script shrunk = comparison_shrink(&script, max_states);
            print_judged(title, &shrunk, max_states);
        }
    }
}

static pid_t start_worker(const struct options *options, struct tally *tally, int worker) {
    fflush(stdout);
    const pid_t child = fork();
    if (child < 0) {
        g_error("cannot start a worker");
    }
    if (child == 0) {
        work(options, tally, worker);
        exit(EXIT_SUCCESS);
    }
    return child;
}

/* A worker that dies has found a fault too, and another takes its place. */
static void run_workers(const struct options *options, struct tally *tally) {
    pid_t workers[JOBS_MAX];
    for (int worker = 0; worker < options->jobs; worker++) {
        workers[worker] = start_worker(options, tally, worker);
    }
    int status = 0;
    for (pid_t ended = wait(&status); ended > 0; ended = wait(&status)) {
        for (int worker = 0; status != 0 && worker < options->jobs; worker++) {
            if (workers[worker] != ended) {
                continue;
            }
            const int seed = tally->current_seeds[worker];
            const struct script script = script_generate((uint32_t)seed);
            g_autofree char *text = script_format(&script);
            printf("# seed %d: the checker crashed or never ended (status %#x)\n%s\n", seed,
                   (unsigned)status, text);
            if (++tally->disagreements < options->max_reports) {
                workers[worker] = start_worker(options, tally, worker);
            }
        }
    }
}

static void print_tally(const struct tally *tally) {
    const int fewer = tally->judged_by[0] + tally->judged_by[1];
    printf("%d scripts: %d compared three ways, %d two ways, %d not at all (%d refused)\n",
           tally->judged_by[3] + tally->judged_by[2] + fewer, tally->judged_by[3],
           tally->judged_by[2], fewer, tally->refused);
    printf("pass %d", tally->passed);
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (tally->failed[kind] > 0) {
            printf(", %s %d", finding_kind_names[kind], tally->failed[kind]);
        }
    }
    printf("\n%d disagreements\n", tally->disagreements);
}

static int compare_seeds(const struct options *options) {
    struct tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED) {
        g_error("cannot share memory with the workers");
    }
    run_workers(options, tally);
    print_tally(tally);
    return tally->disagreements == 0 && tally->judged_by[JUDGE_COUNT] + tally->judged_by[2] > 0
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}

static int compare_file(const char *path, uint32_t max_states) {
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error)) {
        g_printerr("%s\n", error->message);
        return EXIT_USAGE;
    }
    const struct script script = script_parse(text);
    const struct comparison comparison = comparison_make(&script, max_states);
    print_judged(path, &script, max_states);
    return comparison_agrees(&comparison) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    struct options options = {.first = 1,
                              .count = 100000,
                              .jobs = (int)g_get_num_processors(),
                              .max_states = 20000,
                              .max_reports = 10};
    const GOptionEntry entries[] = {
        {"first", 0, 0, G_OPTION_ARG_INT, &options.first, "The first seed (1)", "SEED"},
        {"count", 0, 0, G_OPTION_ARG_INT, &options.count, "How many seeds (100000)", "N"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &options.jobs, "Processes (one per core)", "N"},
        {"max-states", 0, 0, G_OPTION_ARG_INT, &options.max_states, "For each judge (20000)", "N"},
        {"max-reports", 0, 0, G_OPTION_ARG_INT, &options.max_reports,
         "Stop after this many disagreements (10)", "N"},
        {"show", 0, 0, G_OPTION_ARG_NONE, &options.show, "Print every script, unshrunk", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[SCRIPT]");
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("%s\n", error->message);
        return EXIT_USAGE;
    }
    if (options.count < 1 || options.jobs < 1 || options.max_states < 1 ||
        options.max_reports < 1 || options.first < 0 || options.first > G_MAXINT - options.count) {
        g_printerr("counts must be positive, and seeds from 0 to %d\n", G_MAXINT);
        return EXIT_USAGE;
    }
    options.jobs = MIN(options.jobs, JOBS_MAX);
    return argc > 1 ? compare_file(argv[1], (uint32_t)options.max_states) : compare_seeds(&options);
}
