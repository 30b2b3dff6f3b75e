/* The ladder of searches. Each fast one can only over-report, so its pass stands; what it reports
 * is believed only once it has happened on the fine machine, and otherwise the next rung decides.
 */
#include "model/machine/guard.h"
#include "model/model.h"
#include "model/payload/suspects.h"
#include "model/sampling.h"
#include "model/witness/confirm.h"

#include <inttypes.h>

enum rung {
    RUNG_SPLIT,  /* streams are split by the cell that owns the work */
    RUNG_FAST,   /* races are found by happens-before */
    RUNG_EXACT,  /* every access is a step, and a race is two of them side by side */
    RUNG_STRICT, /* the same, with happens-before for relaxed flags and unflushed writes */
    RUNG_DONE,
};

enum { SHARED_QUEUE_STATES = 5000 };

struct check {
    struct study *study;
    struct budget budget;
    struct finding *finding;
    enum rung proved_by;
    char *knot;
};

static enum ending search_and_analyse(struct search *search) {
    const enum ending ending = search_run(search);
    if (ending != ENDING_EXHAUSTED || !search->keeps_graph) {
        return ending;
    }
    if (suspects_find(search->machine, &search->graph, search->budget, &search->path)) {
        return ENDING_SUSPECT;
    }
    if (machine_is_outdated(search->machine)) {
        return ENDING_OUTDATED;
    }
    return budget_is_spent(search->budget) ? ENDING_BOUND : ENDING_EXHAUSTED;
}

static enum rung after_exhausting(struct check *check, const struct search *search,
                                  enum rung rung) {
    /* The extra orders of split streams could lead out of a circle that the real ones cannot. */
    if (search->machine->mode.split_streams && search->graph.has_cycle) {
        return RUNG_FAST;
    }
    if (rung == RUNG_EXACT && weak_orders_matter(check->study->lessons.weak_orders) &&
        !search->allows_races) {
        return RUNG_STRICT;
    }
    check->proved_by = rung;
    return RUNG_DONE;
}

static enum rung after_suspicion(struct check *check, struct search *search, enum ending ending) {
    check->finding = confirm_ending(search, ending);
    if (check->finding != NULL || budget_is_spent(&check->budget)) {
        return RUNG_DONE;
    }
    if (search->machine->mode.fine) {
        budget_stop(&check->budget, "the search met a fault that it could not replay; the protocol "
                                    "may depend on something other than its cells");
        return RUNG_DONE;
    }
    return search->machine->mode.split_streams ? RUNG_FAST : RUNG_EXACT;
}

static enum rung climb(struct check *check, enum rung rung) {
    const struct search_options *options = &check->budget.options;
    const struct mode mode = {.fine = rung >= RUNG_EXACT,
                              .split_streams = rung == RUNG_SPLIT,
                              .strict_order = rung == RUNG_STRICT};
    struct search search = {.machine = machine_new(check->study, mode),
                            .budget = &check->budget,
                            .reduces = !options->no_reduction && !options->allow_races,
                            .keeps_graph = rung != RUNG_EXACT,
                            .allows_races = options->allow_races,
                            .is_suspect = mode.fine ? NULL : suspects_include_path};
    const enum ending ending = search_and_analyse(&search);
    if (ending == ENDING_EXHAUSTED) {
        rung = after_exhausting(check, &search, rung);
    } else if (ending == ENDING_BOUND) {
        check->knot = footprints_describe_knot(&search.stubborn.footprints);
        rung = RUNG_DONE;
    } else if (ending != ENDING_OUTDATED) {
        rung = after_suspicion(check, &search, ending);
    }
    study_withdraw_trust(check->study);
    search_clear(&search);
    machine_free(search.machine);
    return rung;
}

static void check_run(struct check *check, const struct run *run,
                      const struct search_options *options) {
    *check = (struct check){.study = study_new(run)};
    budget_begin(&check->budget, options);
    if (options->search != SEARCH_EXHAUSTIVE) {
        check->finding = sampling_run(check->study, &check->budget);
        return;
    }
    enum rung rung = options->no_reduction || options->allow_races ? RUNG_EXACT : RUNG_SPLIT;
    while (rung != RUNG_DONE) {
        rung = climb(check, rung);
    }
}

static void check_clear(struct check *check) {
    g_clear_pointer(&check->finding, finding_free);
    g_free(check->knot);
    study_free(check->study);
}

/* Whether a pass relied on one stream running while another of its rank waits on a flag. */
static void try_one_hardware_queue(const struct run *run, const struct search_options *options,
                                   struct result *result) {
    struct run shared = *run;
    g_autofree struct node_settings *nodes =
        g_memdup2(run->nodes, (gsize)run->node_count * sizeof *run->nodes);
    bool differs = false;
    for (int node = 0; node < run->node_count; node++) {
        differs = differs || nodes[node].hw_queues != 1;
        nodes[node].hw_queues = 1;
    }
    if (!differs) {
        return;
    }
    shared.nodes = nodes;
    struct check check;
    check_run(&check, &shared,
              &(struct search_options){.max_states = SHARED_QUEUE_STATES,
                                       .interrupted = options->interrupted});
    if (check.finding != NULL) {
        result_add_warning(result, "this pass needs one stream to run while another of its rank "
                                   "waits on a flag: with hw_queues=1 it fails");
    } else if (budget_is_spent(&check.budget)) {
        result_add_warning(result,
                           "streams wait on flags here, which can hold up others that share "
                           "their hardware queue; check it with hw_queues=1 too");
    }
    check_clear(&check);
}

static char *describe_pass(const struct check *check) {
    const struct run *run = check->study->run;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "every interleaving of %d rank%s", run->rank_count,
                           run->rank_count == 1 ? "" : "s");
    if (run->faults > 0) {
        g_string_append_printf(text, ", with up to %" PRIu32 " failing call%s", run->faults,
                               run->faults == 1 ? "" : "s");
    }
    if (check->budget.options.no_reduction) {
        g_string_append(text, ", without reductions");
    } else if (check->proved_by >= RUNG_EXACT) {
        g_string_append(text, ", by the exact search");
    }
    if ((check->study->lessons.weak_orders & WEAK_RELAXED_FLAG) != 0) {
        g_string_append(text, "; stale reads of relaxed flags are not explored");
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

struct result *model_check(const struct run *run, const struct search_options *options) {
    struct result *result = result_new(run->name);
    struct check check;
    guard_install();
    check_run(&check, run, options);
    study_report_coverage(check.study, result);
    if (check.finding != NULL) {
        result_add_finding(result, g_steal_pointer(&check.finding));
    } else if (budget_is_spent(&check.budget)) {
        result->coverage =
            g_strconcat(check.budget.reason, check.knot != NULL ? "; " : NULL, check.knot, NULL);
    } else {
        result->verdict = VERDICT_PASS;
        result->coverage = describe_pass(&check);
        if ((check.study->lessons.weak_orders & WEAK_STREAM_WAIT) != 0 && !options->allow_races) {
            try_one_hardware_queue(run, options, result);
        }
    }
    result->stats = check.budget.stats;
    result->stats.seconds = budget_seconds(&check.budget);
    check_clear(&check);
    guard_uninstall();
    return result;
}
