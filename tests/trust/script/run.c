#include "tests/trust/script/run.h"

#include "harness/scenario/scenario.h"
#include "tests/trust/script/interpreter.h"

/* Handlers take no argument that could carry these. They do not change during a search. */
static struct script current;
static struct stage_needs needs;

static cw_status on_done(cw_context *me, const cw_completion *done) {
    return script_interpret(me, &current, on_done, done->note);
}

static cw_status on_message(cw_context *me, const cw_message *message) {
    return script_interpret(me, &current, on_done, message->data);
}

static cw_status run_own(cw_context *me, enum routine_name first) {
    const struct baggage baggage = {.routine = first + (uint32_t)cw_rank(me)};
    return script_interpret(me, &current, on_done, &baggage);
}

static cw_status run_transfer(cw_context *me, struct baggage baggage, int end,
                              const cw_transfer *transfer) {
    baggage.routine = (uint32_t)((end == 0 ? ROUTINE_SEND : ROUTINE_MATCH) + transfer->tag);
    baggage.requests[end] = transfer->request;
    baggage.users[end] = (struct held){transfer->buffer, (uint32_t)cw_rank(me), transfer->memory};
    return script_interpret(me, &current, on_done, &baggage);
}

static cw_status on_init(cw_context *me) {
    return stage_share(me, &needs);
}

static cw_status on_device(cw_context *me) {
    CW_TRY(stage_build(me, &needs));
    return run_own(me, ROUTINE_START);
}

static cw_status on_progress(cw_context *me) {
    return run_own(me, ROUTINE_PROGRESS);
}

static cw_status on_send(cw_context *me, const cw_transfer *send) {
    return run_transfer(me, (struct baggage){0}, 0, send);
}

static cw_status on_match(cw_context *me, const cw_match *match) {
    return run_transfer(me, *(const struct baggage *)match->header, 1, match->receive);
}

enum posting_stage { UNUSED, POSTED, AWAITED, RELEASED };

struct posting {
    enum posting_stage stage;
    cw_app_buffer buffer;
    cw_app_request request;
};

static void post(cw_app *app, enum opcode opcode, const uint8_t *operands,
                 struct posting *posting) {
    const int tag = operands[0];
    const int peer = operands[1];
    if (posting->stage != UNUSED || peer == cw_app_rank(app)) {
        return;
    }
    posting->stage = POSTED;
    posting->buffer = cw_app_allocate(app, (cw_memory)(1U << operands[2]), SCRIPT_MESSAGE_BYTES);
    const cw_span span = {.buffer = posting->buffer, .size = SCRIPT_MESSAGE_BYTES};
    if (opcode == DO_RECEIVE) {
        posting->request = cw_app_receive(app, span, peer, tag);
    } else if (opcode == DO_RECEIVE_ANY) {
        posting->request = cw_app_receive(app, span, CW_ANY_SOURCE, tag);
    } else {
        cw_app_produce(app, span, opcode == DO_SEND ? CW_SYNCED : CW_ASYNC);
        posting->request = cw_app_send(app, span, peer, tag);
    }
}

static void list_operations(cw_app *app) {
    const struct routine *routine = &current.routines[ROUTINE_APP + cw_app_rank(app)];
    struct posting postings[SCRIPT_TRANSFERS] = {0};
    for (unsigned i = 0; i < routine->length; i++) {
        const enum opcode opcode = (enum opcode)routine->code[i].opcode;
        struct posting *posting = &postings[routine->code[i].operands[0]];
        if (opcode <= DO_RECEIVE_ANY) {
            post(app, opcode, routine->code[i].operands, posting);
        } else if (opcode == DO_WAIT && posting->stage == POSTED) {
            cw_app_wait(app, posting->request);
            posting->stage = AWAITED;
        } else if (opcode == DO_RELEASE && posting->stage == AWAITED) {
            cw_app_free(app, posting->buffer);
            posting->stage = RELEASED;
        } else if (opcode == DO_TEST) {
            cw_app_test(app);
        } else if (opcode == DO_MEET) {
            cw_app_barrier(app);
        }
    }
    cw_app_wait_all(app);
}

static const cw_workload workload = {
    .version = CW_VERSION, .name = "script", .summary = "A script's", .list = list_operations};

static cw_path path = {
    .version = CW_VERSION,
    .name = "script",
    .summary = "Whatever the script says",
    .lane_depth = {0, 0, 1, 2},
    .on_init = on_init,
    .on_device = on_device,
    .on_send = on_send,
    .on_match = on_match,
    .on_message = on_message,
    .on_finalize = stage_strike,
};

static cw_protocol protocol = {
    .version = CW_VERSION, .name = "script", .summary = "A script", .paths = CW_PATHS(&path)};

struct run *script_run_new(const struct script *script, GError **error) {
    current = *script;
    needs = stage_needs_of(script);
    protocol.progress_thread = script_has(script, DO_PROGRESS_THREAD);
    path.on_progress = NULL;
    for (int rank = 0; rank < SCRIPT_RANKS; rank++) {
        if (script->routines[ROUTINE_PROGRESS + rank].length > 0) {
            path.on_progress = on_progress;
        }
    }

    struct scenario *scenario = scenario_new();
    scenario->protocol = &protocol;
    scenario->workload = &workload;
    scenario_choose(scenario, SCENARIO_TOPOLOGY, "two-gpu-ib");
    scenario_choose(scenario, SCENARIO_PLACE, script_rank_count(script) == 2 ? "0,1" : "0,1,1");
    scenario_choose_size(scenario, SCRIPT_MESSAGE_BYTES);
    scenario_set(scenario, "gpudirect_rdma", "true");
    struct run *run = scenario_resolve(scenario, error);
    scenario_free(scenario);
    return run;
}
