/* A small copy goes inline, by the multiprocessors, if its stream is idle. The smallest always do.
 */
#include "model/timing/submission.h"

#include "model/machine/streams/work.h"
#include "model/timing/call_figures.h"

#include <math.h>

struct stream_history {
    enum engine last_engine;
    uint32_t pending;
    double seen_us; /* when the host can know of the last work that ended */
};

struct submitter {
    const struct run *run;
    const struct profile *profile;
    GHashTable *histories; /* by slot */
    bool exports_events[CW_RANKS_MAX];
    bool imports_events[CW_RANKS_MAX];
};

struct submitter *submitter_new(const struct run *run, const struct profile *profile) {
    struct submitter *submitter = g_new(struct submitter, 1);
    *submitter = (struct submitter){.run = run,
                                    .profile = profile,
                                    .histories = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return submitter;
}

void submitter_free(struct submitter *submitter) {
    g_hash_table_unref(submitter->histories);
    g_free(submitter);
}

void submitter_note_call(struct submitter *submitter, int rank, enum call_kind call) {
    submitter->exports_events[rank] |= call == CALL_IPC_EXPORT_EVENT;
    submitter->imports_events[rank] |= call == CALL_IPC_OPEN_EVENT;
}

bool submitter_uses_ipc_event(const struct submitter *submitter, int rank, enum call_kind call) {
    return (call == CALL_EVENT_RECORD && submitter->exports_events[rank]) ||
           (call == CALL_STREAM_WAIT_EVENT && submitter->imports_events[rank]);
}

static struct stream_history *history_of(const struct submitter *submitter, slot_id stream) {
    struct stream_history *history =
        g_hash_table_lookup(submitter->histories, GUINT_TO_POINTER(stream));
    if (history == NULL) {
        history = g_new(struct stream_history, 1);
        *history = (struct stream_history){.seen_us = -INFINITY};
        g_hash_table_insert(submitter->histories, GUINT_TO_POINTER(stream), history);
    }
    return history;
}

static bool is_busy(const struct stream_history *history, double now_us) {
    return history->pending > 0 || now_us < history->seen_us;
}

static bool is_copying(const struct stream_history *history, double now_us) {
    return history->last_engine != ENGINE_MULTIPROCESSORS && is_busy(history, now_us);
}

static bool goes_inline(const struct submitter *submitter, const struct stream_history *history,
                        const struct fact *copy, double now_us) {
    const double *figures = submitter->profile->figures;
    const double bytes = (double)copy->bytes;
    if (bytes >
        figures[copy->to.memory == CW_DEVICE ? FIGURE_INLINE_H2D_BYTES : FIGURE_INLINE_D2H_BYTES]) {
        return false;
    }
    return bytes <= figures[FIGURE_INLINE_BUSY_BYTES] || !is_busy(history, now_us);
}

static void submit_copy(const struct submitter *submitter, const struct stream_history *history,
                        const struct fact *copy, double now_us, struct submission *submission) {
    const bool from_device = copy->from.memory == CW_DEVICE;
    const bool to_device = copy->to.memory == CW_DEVICE;
    if (from_device && to_device) {
        submission->is_local_copy = run_first_on_gpu(submitter->run, copy->from.rank) ==
                                    run_first_on_gpu(submitter->run, copy->to.rank);
        submission->engine = submission->is_local_copy ? ENGINE_MULTIPROCESSORS : ENGINE_NONE;
    } else if (from_device || to_device) {
        const enum engine copy_engine = to_device ? ENGINE_COPY_IN : ENGINE_COPY_OUT;
        submission->is_inline = goes_inline(submitter, history, copy, now_us);
        submission->engine = submission->is_inline ? ENGINE_MULTIPROCESSORS : copy_engine;
    }
}

struct submission submitter_submit(struct submitter *submitter, int rank, enum call_kind call,
                                   const struct fact *queued, double now_us) {
    struct stream_history *history = history_of(submitter, queued->queue);
    const bool is_kernel = queued->work == WORK_START_BLOCKS || queued->work == WORK_AWAIT_BLOCKS ||
                           (queued->bytes > 0 && call_launches(call));
    const bool is_interprocess_record = call == CALL_EVENT_RECORD && !queued->is_internal &&
                                        submitter_uses_ipc_event(submitter, rank, call);

    struct submission submission = {.call = call, .work = queued->work};
    if (is_kernel || (is_interprocess_record && !is_copying(history, now_us))) {
        submission.engine = ENGINE_MULTIPROCESSORS;
    } else if (queued->bytes > 0) {
        submit_copy(submitter, history, queued, now_us, &submission);
    }
    if (submission.engine != ENGINE_NONE) {
        history->last_engine = submission.engine;
        history->pending++;
    }
    return submission;
}

void submitter_note_done(struct submitter *submitter, slot_id stream, double seen_us) {
    struct stream_history *history = history_of(submitter, stream);
    history->pending--;
    history->seen_us = seen_us;
}
