#include "real/launch/watch.h"

#include "harness/driver/request_errors.h"
#include "harness/termination.h"
#include "real/launch/coverage.h"

#include <string.h>

#define HOST_WATCHDOG_SECONDS 5.0
#define CUDA_WATCHDOG_SECONDS 10.0
/* What a GPU gets done cannot be seen until it has finished, so large messages get longer. */
#define CUDA_BYTES_PER_SECOND (16.0 * CW_MIB)
/* A longer gap between two looks at the clock means that this process was itself suspended. */
#define LONGEST_TICK_SECONDS 0.5
#define SILENCE_SECONDS 2.0
/* For every rank to load its driver and answer for the first time. */
#define START_SECONDS 60.0

struct watched_rank {
    uint64_t progress;
    double heard_at;
    bool has_started;
    bool done;
    GArray *waits;      /* of struct rank_report: the latest list that is whole */
    GArray *next_waits; /* the one that is arriving */
    GPtrArray *notes;
};

struct watch {
    const struct run *run;
    const struct real_options *options;
    struct result *result;
    struct watched_rank *ranks;
    struct coverage coverage;
    GPtrArray *suspicions;
    GArray *request_errors; /* of struct rank_report */
    bool had_fault;
    GError *refusal; /* of a rank that cannot run */
    int started_count;
    int done_count;
    int timing_rank;
    bool over;
    int64_t looked_at_us;
    double seconds;
    double progress_at;
};

struct watch *watch_new(const struct run *run, const struct real_options *options) {
    struct watch *watch = g_new0(struct watch, 1);
    watch->run = run;
    watch->options = options;
    watch->result = result_new(run->name);
    watch->ranks = g_new0(struct watched_rank, (size_t)run->rank_count);
    for (int rank = 0; rank < run->rank_count; rank++) {
        watch->ranks[rank].waits = g_array_new(FALSE, FALSE, sizeof(struct rank_report));
        watch->ranks[rank].next_waits = g_array_new(FALSE, FALSE, sizeof(struct rank_report));
        watch->ranks[rank].notes = g_ptr_array_new_with_free_func(g_free);
    }
    coverage_init(&watch->coverage);
    watch->suspicions = g_ptr_array_new();
    watch->request_errors = g_array_new(FALSE, FALSE, sizeof(struct rank_report));
    watch->timing_rank = run->rank_count;
    watch->looked_at_us = g_get_monotonic_time();
    return watch;
}

static char *text_or_null(const char *text) {
    return text[0] != '\0' ? g_utf8_make_valid(text, -1) : NULL;
}

static void locate(struct finding *finding, const struct rank_report *report) {
    finding->peer = report->peer;
    finding->path = text_or_null(report->path);
    finding->where = text_or_null(report->where);
}

static struct finding *finding_from(struct watch *watch, const struct rank_report *report) {
    g_autofree char *message = g_utf8_make_valid(report->text, -1);
    struct finding *finding = finding_new(report->kind, report->rank, message);
    locate(finding, report);
    finding->code = report->code;
    GPtrArray *notes = watch->ranks[report->rank].notes;
    for (guint i = 0; i < notes->len; i++) {
        finding_add_note(finding, "%s", (const char *)g_ptr_array_index(notes, i));
    }
    g_ptr_array_set_size(notes, 0);
    return finding;
}

static void end_with(struct watch *watch, struct finding *finding) {
    result_add_finding(watch->result, finding);
    watch->over = true;
}

static void hear_start(struct watch *watch, struct watched_rank *rank) {
    if (!rank->has_started) {
        rank->has_started = true;
        watch->started_count++;
        watch->progress_at = watch->seconds;
    }
}

/* Earlier waits stay until new ones replace them, so that there are always some to report. */
static void hear_alive(struct watch *watch, const struct rank_report *report) {
    struct watched_rank *rank = &watch->ranks[report->rank];
    hear_start(watch, rank);
    if (rank->next_waits->len > 0) {
        g_array_set_size(rank->waits, 0);
        g_array_append_vals(rank->waits, rank->next_waits->data, rank->next_waits->len);
        g_array_set_size(rank->next_waits, 0);
    }
    if (report->count != rank->progress) {
        rank->progress = report->count;
        watch->progress_at = watch->seconds;
    }
}

static void hear_timing(struct watch *watch, const struct rank_report *report) {
    struct real_timing *timing = watch->options->timing;
    if (timing != NULL && report->rank < watch->timing_rank) {
        watch->timing_rank = report->rank;
        timing->seconds = report->seconds;
        timing->bytes = report->count;
        timing->legs = report->legs;
    }
}

/* Ends the run with a finding if it cannot. */
static bool accept_request_errors(struct watch *watch) {
    const struct rank_report *reports = (const void *)watch->request_errors->data;
    const size_t count = watch->request_errors->len;
    g_autofree struct request_error *errors = g_new(struct request_error, count);
    for (size_t i = 0; i < count; i++) {
        errors[i] = (struct request_error){
            reports[i].rank,
            {(uint32_t)reports[i].count, reports[i].peer, (uint32_t)reports[i].legs},
            (cw_status)reports[i].code};
    }
    struct request_blame blame;
    if (request_errors_are_sound(watch->run->program, errors, count, watch->had_fault, &blame)) {
        return true;
    }
    struct rank_report report = reports[blame.error];
    report.kind = blame.why.kind;
    report.code = blame.code;
    report.peer = blame.peer;
    g_strlcpy(report.text, blame.why.reason, sizeof report.text);
    end_with(watch, finding_from(watch, &report));
    return false;
}

static void hear_done(struct watch *watch, struct watched_rank *rank) {
    hear_start(watch, rank);
    rank->done = true;
    watch->progress_at = watch->seconds;
    if (++watch->done_count == watch->run->rank_count && accept_request_errors(watch)) {
        watch->result->verdict = VERDICT_PASS;
        watch->over = true;
    }
}

void watch_report(struct watch *watch, const struct rank_report *report) {
    struct watched_rank *rank = &watch->ranks[report->rank];
    rank->heard_at = watch->seconds;
    coverage_hear(&watch->coverage, watch->options, report, watch->result);
    if (report->type == REPORT_SUSPICION) {
        g_ptr_array_add(watch->suspicions, finding_from(watch, report));
    }
    if (watch->over) {
        return;
    }
    switch (report->type) {
    case REPORT_ALIVE:
        hear_alive(watch, report);
        break;
    case REPORT_WAIT:
        g_array_append_val(rank->next_waits, *report);
        break;
    case REPORT_NOTE:
        g_ptr_array_add(rank->notes, g_strdup(report->text));
        break;
    case REPORT_FINDING:
        end_with(watch, finding_from(watch, report));
        break;
    case REPORT_UNAVAILABLE:
        (report->code == EXIT_BAD_INPUT ? bad_input : unavailable)(&watch->refusal, "%s",
                                                                   report->text);
        watch->over = true;
        break;
    case REPORT_TIMING:
        hear_timing(watch, report);
        break;
    case REPORT_FAULT:
        watch->had_fault = true;
        break;
    case REPORT_REQUEST_ERROR:
        g_array_append_val(watch->request_errors, *report);
        break;
    case REPORT_DONE:
        hear_done(watch, rank);
        break;
    default:
        break;
    }
}

static bool is_interrupted(const struct watch *watch) {
    return watch->options->interrupted != NULL && *watch->options->interrupted != 0;
}

void watch_interrupt(struct watch *watch, const char *why) {
    if (!watch->over) {
        watch->result->coverage = g_strdup(why);
        watch->result->interrupted = true;
        watch->over = true;
    }
}

void watch_death(struct watch *watch, int rank, int wait_status) {
    if (watch->over || is_interrupted(watch)) {
        return;
    }
    g_autofree char *how = termination_describe(wait_status);
    g_autofree char *message =
        g_strdup_printf("the process of rank %d %s before the run ended", rank, how);
    if (termination_is_crash(wait_status)) {
        end_with(watch, finding_new(FINDING_CRASH, rank, message));
    } else {
        watch_interrupt(watch, message);
    }
}

/* Every wait of every unfinished rank, as struct rank_report. */
static GArray *collect_waits(const struct watch *watch) {
    GArray *waits = g_array_new(FALSE, FALSE, sizeof(struct rank_report));
    for (int number = 0; number < watch->run->rank_count; number++) {
        const struct watched_rank *rank = &watch->ranks[number];
        if (rank->done) {
            continue;
        }
        if (rank->waits->len == 0 || watch->seconds - rank->heard_at > SILENCE_SECONDS) {
            const struct rank_report silence = {.rank = number,
                                                .peer = -1,
                                                .count = WAIT_IN_PROTOCOL,
                                                .actor = "host",
                                                .text = "does not answer the watchdog"};
            g_array_append_val(waits, silence);
        } else {
            g_array_append_vals(waits, rank->waits->data, rank->waits->len);
        }
    }
    return waits;
}

static void end_in_hang(struct watch *watch, double limit_seconds) {
    g_autoptr(GArray) waits = collect_waits(watch);
    const struct rank_report *telling = &g_array_index(waits, struct rank_report, 0);
    for (guint i = 1; i < waits->len; i++) {
        if (g_array_index(waits, struct rank_report, i).count > telling->count) {
            telling = &g_array_index(waits, struct rank_report, i);
        }
    }
    g_autofree char *message = g_strdup_printf("no rank has made progress for %g s; rank %d %s",
                                               limit_seconds, telling->rank, telling->text);
    struct finding *finding = finding_new(FINDING_HANG, telling->rank, message);
    locate(finding, telling);
    for (guint i = 0; i < waits->len; i++) {
        struct rank_report *wait = &g_array_index(waits, struct rank_report, i);
        g_autofree char *where = text_or_null(wait->where);
        const struct story_line line = {.role = STORY_WAIT,
                                        .rank = wait->rank,
                                        .actor = wait->actor,
                                        .peer = wait->peer,
                                        .where = where,
                                        .text = wait->text};
        finding_add_story(finding, &line);
    }
    end_with(watch, finding);
}

static void end_incomplete(struct watch *watch, const char *why) {
    g_autoptr(GArray) waits = collect_waits(watch);
    GString *text = g_string_new(why);
    for (guint i = 0; i < waits->len; i++) {
        const struct rank_report *wait = &g_array_index(waits, struct rank_report, i);
        if (i == 0 || wait[-1].rank != wait->rank) {
            g_string_append_printf(text, "; rank %d %s%s%s", wait->rank, wait->text,
                                   wait->where[0] != '\0' ? " at " : "", wait->where);
        }
    }
    watch->result->coverage = g_string_free(text, FALSE);
    watch->over = true;
}

static double watchdog_seconds(const struct watch *watch) {
    if (watch->options->watchdog_seconds > 0) {
        return watch->options->watchdog_seconds;
    }
    if (watch->options->backend == BACKEND_HOST) {
        return HOST_WATCHDOG_SECONDS;
    }
    return CUDA_WATCHDOG_SECONDS + (double)(int)((double)watch->run->size / CUDA_BYTES_PER_SECOND);
}

static double patience_seconds(const struct watch *watch) {
    const double seconds = watchdog_seconds(watch);
    return watch->started_count < watch->run->rank_count ? MAX(seconds, START_SECONDS) : seconds;
}

bool watch_is_over(struct watch *watch) {
    const int64_t now_us = g_get_monotonic_time();
    watch->seconds +=
        MIN((double)(now_us - watch->looked_at_us) / G_USEC_PER_SEC, LONGEST_TICK_SECONDS);
    watch->looked_at_us = now_us;
    const double timeout_seconds = watch->options->timeout_seconds;
    if (watch->over) {
        return true;
    }
    if (is_interrupted(watch)) {
        end_incomplete(watch, "interrupted");
        watch->result->interrupted = true;
    } else if (watch->seconds - watch->progress_at > patience_seconds(watch)) {
        end_in_hang(watch, patience_seconds(watch));
    } else if (timeout_seconds > 0 && watch->seconds > timeout_seconds) {
        g_autofree char *why = g_strdup_printf("timed out after %g s", timeout_seconds);
        end_incomplete(watch, why);
    }
    return watch->over;
}

struct result *watch_finish(struct watch *watch, GError **error) {
    struct result *result = watch->result;
    for (guint i = 0; i < watch->suspicions->len; i++) {
        result_add_finding(result, g_ptr_array_index(watch->suspicions, i));
    }
    result->interrupted &= result->verdict == VERDICT_INCOMPLETE;
    result->stats.seconds = watch->seconds;
    coverage_finish(&watch->coverage, watch->run, watch->options, result);
    if (watch->refusal != NULL) {
        g_propagate_error(error, watch->refusal);
        g_clear_pointer(&result, result_free);
    }
    for (int rank = 0; rank < watch->run->rank_count; rank++) {
        g_array_unref(watch->ranks[rank].waits);
        g_array_unref(watch->ranks[rank].next_waits);
        g_ptr_array_unref(watch->ranks[rank].notes);
    }
    g_ptr_array_unref(watch->suspicions);
    g_array_unref(watch->request_errors);
    g_free(watch->ranks);
    g_free(watch);
    return result;
}
