/* Records the answer to each call, which lets a paused handler run again. */
#include "model/machine/calls/backend.h"

#include "harness/rules/devices.h"
#include "model/machine/calls/devices.h"
#include "model/machine/calls/functions.h"
#include "model/machine/engine/guard.h"
#include "model/machine/host/polling.h"
#include "model/machine/memory/fragments.h"
#include "model/machine/oracle/oracle.h"
#include "model/machine/streams/streams.h"

struct answer {
    uint32_t kind_plus_one;
    int32_t line;
    uint32_t status;
    uint32_t bytes; /* a blob: the answer, or the reason for an error */
};

static void record_answer(struct host *host, const struct call *call) {
    struct blobs *blobs = &host->step->model->blobs;
    const char *reason = host_why(host)->reason;
    struct answer answer = {call->kind + 1, host->context.site.line, call->status, 0};
    if (call->status != CW_OK) {
        answer.bytes = blobs_intern(blobs, reason, strlen(reason) + 1);
    } else if (call->answer_size > 0) {
        answer.bytes = blobs_pack(blobs, call->answer, call->answer_size);
    }
    LIST_ADD(host->answers, blobs_pack(blobs, &answer, sizeof answer));
}

static void repeat_answer(struct host *host, struct call *call) {
    const struct blobs *blobs = &host->step->model->blobs;
    struct answer answer;
    blobs_unpack(blobs, host->answers.items[host->calls], sizeof answer, &answer);
    if (answer.kind_plus_one != call->kind + 1U || answer.line != host->context.site.line) {
        step_fail(host->step, FINDING_MISUSE,
                  "a handler made other calls when it was run again with the same answers: it "
                  "depends on something other than its cells, or on a failed polling round");
    }
    call->status = (cw_status)answer.status;
    if (call->status != CW_OK) {
        const struct blob reason = blobs_get(blobs, answer.bytes);
        memcpy(host_why(host)->reason, reason.bytes, reason.size);
    } else if (call->answer_size > 0) {
        blobs_unpack(blobs, answer.bytes, call->answer_size, call->answer);
    }
}

static void begin_live_call(struct host *host, struct call *call) {
    struct step *step = host->step;
    const bool resumes = !host->is_live;
    if (resumes) {
        /* What the replayed calls read cannot have changed, so it is nothing to wait for. */
        step_forget_waits(step);
        host->is_live = true;
    }
    host_begin_call(host, resumes ? host->pause.phase : 0);
    host->peer_before_call = step->origin.peer;
    host->remarks_before_call = step->narration != NULL ? step->narration->remarks.count : 0;
    coverage_reach_site(&step->model->coverage, host->context.site, call->kind);
    if (host->phases_done == 0) {
        step_note_fact(step, (struct fact){.kind = FACT_CALL, .call = call->kind});
    }
    if (call_has_trait(call->kind, NEEDS_CONTEXT)) {
        call->status = rule_context(device_has_context(host), host_why(host));
    }
}

static bool is_repeated(const struct host *host) {
    return host->calls < host->answers.count;
}

static bool begin_call(cw_context *me, struct call *call) {
    struct host *host = host_of(me);
    guard_set_in_protocol(false);
    step_locate(host->step);
    polling_before_call(host);
    host->call = call->kind;
    host->nic_posts += call->kind == CALL_NIC_POST;
    if (is_repeated(host)) {
        repeat_answer(host, call);
        return false;
    }
    begin_live_call(host, call);
    return call->status == CW_OK;
}

static void tell_return(struct host *host, const struct call *call) {
    struct narration *narration = host->step->narration;
    const char *reason = host_why(host)->reason;
    if (call->status != CW_OK) {
        step_remark(host->step, STORY_STEP, "gets %d (%s) from %s%s%s", call->status,
                    cw_status_name(call->status), call_name(call->kind),
                    *reason != '\0' ? ": " : "", reason);
    } else if (narration->remarks.count == host->remarks_before_call &&
               host->context.launching == NULL) {
        step_remark(host->step, STORY_STEP, "returns from %s", call_name(call->kind));
        LIST_LAST(narration->remarks).is_setup = call_has_trait(call->kind, SETS_UP);
    }
}

static void note_failure(struct narration *narration) {
    for (uint32_t i = narration->facts.count; i-- > 0;) {
        if (narration->facts.items[i].kind == FACT_CALL) {
            narration->facts.items[i].has_failed = true;
            return;
        }
    }
}

static void end_call(cw_context *me, const struct call *call) {
    struct host *host = host_of(me);
    if (!is_repeated(host)) {
        if (step_is_narrated(host->step)) {
            tell_return(host, call);
        }
        if (call->status == CW_OK) {
            host->step->origin.peer = host->peer_before_call;
        } else if (host->step->narration != NULL) {
            note_failure(host->step->narration);
        }
        host->pause.carry = (struct carry){0};
        record_answer(host, call);
    }
    host->calls++;
    polling_after_call(host, call);
    guard_set_in_protocol(true);
}

static void *cell(cw_context *me, const struct cell_name *name, size_t size, bool read_only) {
    struct host *host = host_of(me);
    guard_pause_in_protocol(true);
    step_locate(host->step);
    if (fragment_at(host->step->model, name->index).object != 0) {
        step_fail(host->step, FINDING_MISUSE,
                  "a cell of %s is named by a fragment, whose slot is anonymous: use a note",
                  name->type);
    }
    if (host->owner == OWNER_NO_CELL && !read_only && name->path != PATH_HARNESS) {
        /* From the name alone, so that addresses and handles are the same in every schedule. */
        host->owner = host_owner_for(name->index, cells_type_hash(host->step, name, size));
    }
    void *bytes = cells_fetch(host->step, &host->cells, name, size, read_only);
    guard_pause_in_protocol(false);
    return bytes;
}

static cw_ptr app_buffer(cw_context *me, cw_app_buffer buffer) {
    guard_pause_in_protocol(true);
    const cw_ptr base = oracle_allocation(host_of(me)->step, me->rank, buffer).base;
    guard_pause_in_protocol(false);
    return base + APP_GUARD_BYTES;
}

static cw_stream app_stream(cw_context *me, cw_app_stream stream) {
    guard_pause_in_protocol(true);
    const cw_stream handle = stream_of_application(host_of(me), stream);
    guard_pause_in_protocol(false);
    return handle;
}

static void begin_handler(cw_context *me) {
    guard_set_in_protocol(false);
    host_check_module(host_of(me));
    host_of(me)->owner = OWNER_NO_CELL;
    guard_set_in_protocol(true);
}

static void mark(cw_context *me, const char *name) {
    coverage_reach_mark(&host_of(me)->step->model->coverage, name);
}

static void log_line(cw_context *me, const char *line) {
    struct host *host = host_of(me);
    if (host->is_live && !host->polling.is_repeating) {
        step_locate(host->step);
        STEP_SAY(host->step, STORY_LOG, "%s", line);
    }
}

static void fail(cw_context *me, enum finding_kind kind, int code, const char *message) {
    struct host *host = host_of(me);
    step_locate(host->step);
    host_check_module(host);
    host->step->failure.code = code;
    step_fail(host->step, kind, "%s", message);
}

const struct backend model_backend = {
    .calls =
        {
#define CALL(KIND, name, ...) .name = simulate_##name,
#include "harness/calls/table.def"
        },
    .begin_call = begin_call,
    .end_call = end_call,
    .cell = cell,
    .app_buffer = app_buffer,
    .app_stream = app_stream,
    .begin_handler = begin_handler,
    .poll_begin = polling_begin,
    .poll_again = polling_again,
    .mark = mark,
    .log = log_line,
    .fail = fail,
};
