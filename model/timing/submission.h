/* Which of a GPU's engines the driver gives a stream's work to. */
#ifndef MODEL_TIMING_SUBMISSION_H
#define MODEL_TIMING_SUBMISSION_H

#include "harness/profile/profile.h"
#include "harness/scenario/run.h"
#include "model/machine/engine/narration.h"

enum engine { ENGINE_NONE, ENGINE_MULTIPROCESSORS, ENGINE_COPY_IN, ENGINE_COPY_OUT, ENGINE_COUNT };

struct submission {
    enum call_kind call; /* CALL_KIND_COUNT if none queued the work */
    uint32_t work;       /* its enum work_kind */
    enum engine engine;
    bool is_inline;     /* a copy whose bytes go along with the command */
    bool is_local_copy; /* within the GPU, which the driver does with a kernel */
};

static inline bool submission_is_ipc_record(struct submission submission) {
    return submission.call == CALL_EVENT_RECORD && submission.engine == ENGINE_MULTIPROCESSORS;
}

struct submitter;

struct submitter *submitter_new(const struct run *run, const struct profile *profile);
void submitter_free(struct submitter *submitter);

void submitter_note_call(struct submitter *submitter, int rank, enum call_kind call);

/* Facts name no event, so all of a rank's are taken to be interprocess once it has one that is. */
bool submitter_uses_ipc_event(const struct submitter *submitter, int rank, enum call_kind call);

/* For a FACT_QUEUED of a stream's, from a call that starts at `now_us`. */
struct submission submitter_submit(struct submitter *submitter, int rank, enum call_kind call,
                                   const struct fact *queued, double now_us);

/* An engine has done that stream's next work, which its host can know from `seen_us` on. */
void submitter_note_done(struct submitter *submitter, slot_id stream, double seen_us);

#endif
