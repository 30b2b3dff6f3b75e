/* What a capture allows. A rank hands these calls to the driver, which keeps the capture. */
#include "harness/litmus/fixture.h"
#include "harness/litmus/groups.h"
#include "harness/litmus/plan.h"

/* One call during a capture. The outcome is its status, and then that of ending the capture. */
struct attempt {
    cw_capture_mode mode;
    bool is_blocking; /* the stream that captures */
    cw_status (*call)(cw_context *me, const struct fixture *fixture);
};

static cw_status end(cw_context *me, cw_stream stream) {
    cw_graph graph = 0;
    CW_TRY(cw_capture_end(me, stream, &graph));
    return cw_graph_destroy(me, graph);
}

static cw_status attempt_in_capture(cw_context *me, struct fixture *fixture) {
    const struct attempt *attempt = litmus_plan_of(me)->tests[fixture->test]->data;
    const cw_stream stream = attempt->is_blocking ? fixture->blocking : fixture->first;
    char outcome[32] = "";
    CW_TRY(cw_event_record(me, fixture->event, fixture->second));
    CW_TRY(cw_capture_begin(me, stream, attempt->mode));
    const cw_status status = attempt->call(me, fixture);
    g_snprintf(outcome, sizeof outcome, "%d then %d", (int)status, (int)end(me, stream));
    CW_TRY(cw_event_record(me, fixture->event, fixture->second));
    return fixture_report(me, fixture, outcome);
}

static cw_status write_on(cw_context *me, const struct fixture *fixture, cw_stream stream) {
    return cw_memset_async(me, fixture->target, NEW, fixture->bytes, stream);
}

static cw_status synchronize(cw_context *me, const struct fixture *fixture) {
    return cw_stream_synchronize(me, fixture->first);
}

static cw_status query(cw_context *me, const struct fixture *fixture) {
    return cw_stream_query(me, fixture->first);
}

static cw_status synchronize_other(cw_context *me, const struct fixture *fixture) {
    return cw_stream_synchronize(me, fixture->second);
}

static cw_status synchronize_device(cw_context *me, const struct fixture *fixture) {
    (void)fixture;
    return cw_device_synchronize(me);
}

static cw_status allocate(cw_context *me, const struct fixture *fixture) {
    cw_ptr address = 0;
    CW_TRY(cw_alloc(me, CW_DEVICE, fixture->bytes, &address));
    return cw_free(me, address);
}

static cw_status allocate_relaxed(cw_context *me, const struct fixture *fixture) {
    cw_capture_mode mode = CW_CAPTURE_GLOBAL;
    CW_TRY(cw_capture_exchange_mode(me, CW_CAPTURE_RELAXED, &mode));
    const cw_status status = allocate(me, fixture);
    CW_TRY(cw_capture_exchange_mode(me, mode, &mode));
    return status;
}

static cw_status create_pool(cw_context *me, const struct fixture *fixture) {
    cw_mem_pool pool = 0;
    (void)fixture;
    CW_TRY(cw_mem_pool_create(me, 0, &pool));
    return cw_mem_pool_destroy(me, pool);
}

static cw_status allocate_on_other(cw_context *me, const struct fixture *fixture) {
    cw_ptr address = 0;
    CW_TRY(cw_alloc_async(me, CW_DEFAULT_MEM_POOL, fixture->bytes, fixture->second, &address));
    return cw_free_async(me, address, fixture->second);
}

static cw_status set_sync_memops(cw_context *me, const struct fixture *fixture) {
    cw_ptr address = 0;
    cw_capture_mode mode = CW_CAPTURE_GLOBAL;
    CW_TRY(cw_capture_exchange_mode(me, CW_CAPTURE_RELAXED, &mode));
    CW_TRY(cw_alloc(me, CW_DEVICE, fixture->bytes, &address));
    CW_TRY(cw_capture_exchange_mode(me, mode, &mode));
    const cw_status status = cw_sync_memops(me, address);
    CW_TRY(cw_capture_exchange_mode(me, CW_CAPTURE_RELAXED, &mode));
    CW_TRY(cw_free(me, address));
    CW_TRY(cw_capture_exchange_mode(me, mode, &mode));
    return status;
}

static cw_status create_chunk(cw_context *me, const struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    (void)fixture;
    CW_TRY(cw_vmm_create(me, CW_GRANULARITY, 0, &chunk));
    return cw_vmm_release(me, chunk);
}

static cw_status query_captured_event(cw_context *me, const struct fixture *fixture) {
    CW_TRY(cw_event_record(me, fixture->event, fixture->first));
    return cw_event_query(me, fixture->event);
}

static cw_status use_default_stream(cw_context *me, const struct fixture *fixture) {
    return write_on(me, fixture, CW_DEFAULT_STREAM);
}

static cw_status ask_default_stream(cw_context *me, const struct fixture *fixture) {
    cw_capture_state state = CW_CAPTURE_NONE;
    (void)fixture;
    return cw_capture_query(me, CW_DEFAULT_STREAM, &state);
}

static cw_status do_what_is_allowed(cw_context *me, const struct fixture *fixture) {
    cw_ipc_memory memory = {0};
    CW_TRY(cw_stream_wait_flag(me, fixture->first, fixture->flag, CW_AT_LEAST, 1, CW_ACQUIRE));
    CW_TRY(cw_copy_async(me, fixture->target, fixture->pageable, fixture->bytes, fixture->first));
    return cw_ipc_export(me, fixture->target, &memory);
}

static cw_status write_after_failure(cw_context *me, const struct fixture *fixture) {
    cw_stream_query(me, fixture->first);
    return write_on(me, fixture, fixture->first);
}

static cw_status branch_off(cw_context *me, const struct fixture *fixture) {
    CW_TRY(cw_event_record(me, fixture->event, fixture->first));
    CW_TRY(cw_stream_wait_event(me, fixture->second, fixture->event));
    return write_on(me, fixture, fixture->second);
}

static cw_status end_on_branch(cw_context *me, const struct fixture *fixture) {
    CW_TRY(branch_off(me, fixture));
    return end(me, fixture->second);
}

static cw_status wait_for_outside(cw_context *me, const struct fixture *fixture) {
    return cw_stream_wait_event(me, fixture->first, fixture->event);
}

static cw_status wait_for_other_capture(cw_context *me, const struct fixture *fixture) {
    CW_TRY(cw_capture_begin(me, fixture->second, CW_CAPTURE_GLOBAL));
    CW_TRY(write_on(me, fixture, fixture->second));
    CW_TRY(cw_event_record(me, fixture->event, fixture->second));
    const cw_status status = wait_for_outside(me, fixture);
    end(me, fixture->second);
    return status;
}

static cw_status begin_again(cw_context *me, const struct fixture *fixture) {
    return cw_capture_begin(me, fixture->first, CW_CAPTURE_GLOBAL);
}

static cw_status launch_graph(cw_context *me, const struct fixture *fixture) {
    cw_graph graph = 0;
    CW_TRY(cw_capture_begin(me, fixture->second, CW_CAPTURE_GLOBAL));
    CW_TRY(write_on(me, fixture, fixture->second));
    CW_TRY(cw_capture_end(me, fixture->second, &graph));
    const cw_status status = cw_graph_launch(me, graph, fixture->first);
    CW_TRY(cw_graph_destroy(me, graph));
    return status;
}

static cw_status capture_default_stream(cw_context *me, struct fixture *fixture) {
    return fixture_report_status(me, fixture,
                                 cw_capture_begin(me, CW_DEFAULT_STREAM, CW_CAPTURE_GLOBAL));
}

static cw_status capture_unknown_mode(cw_context *me, struct fixture *fixture) {
    return fixture_report_status(
        me, fixture,
        cw_capture_begin(me, fixture->first, (cw_capture_mode)(CW_CAPTURE_RELAXED + 1)));
}

static cw_status capture_end_idle(cw_context *me, struct fixture *fixture) {
    return fixture_report_status(me, fixture, end(me, fixture->first));
}

static cw_status capture_external_idle(cw_context *me, struct fixture *fixture) {
    return fixture_report_status(me, fixture,
                                 cw_capture_record_event(me, fixture->event, fixture->first));
}

#define ATTEMPT(...)                                                                               \
    .run = attempt_in_capture, .data = &(const struct attempt) {                                   \
        __VA_ARGS__                                                                                \
    }
#define FAILS(outcome) .allowed = CW_NAMES(outcome), .forbidden = "0 then 0"
#define SUCCEEDS .allowed = CW_NAMES("0 then 0"), .forbidden = "900 then 901"

static const struct litmus_test tests[] = {
    {.name = "capture-synchronize",
     .rule = "Synchronising a capturing stream invalidates its capture",
     FAILS("900 then 901"),
     ATTEMPT(.call = synchronize)},
    {.name = "capture-query",
     .rule = "Querying a capturing stream invalidates even a relaxed capture",
     FAILS("900 then 901"),
     ATTEMPT(.mode = CW_CAPTURE_RELAXED, .call = query)},
    {.name = "capture-device-synchronize",
     .rule = "Synchronising the context invalidates a capture",
     FAILS("900 then 901"),
     ATTEMPT(.call = synchronize_device)},
    {.name = "capture-alloc",
     .rule = "Allocating invalidates a global capture",
     FAILS("900 then 901"),
     ATTEMPT(.call = allocate)},
    {.name = "capture-other-stream",
     .rule = "Synchronising another stream invalidates a global capture",
     FAILS("900 then 901"),
     ATTEMPT(.call = synchronize_other)},
    {.name = "capture-alloc-relaxed",
     .rule = "A relaxed capture allows allocating and freeing",
     SUCCEEDS,
     ATTEMPT(.mode = CW_CAPTURE_RELAXED, .call = allocate)},
    {.name = "capture-alloc-exchanged",
     .rule = "A relaxed thread may allocate and free during a global capture",
     SUCCEEDS,
     ATTEMPT(.call = allocate_relaxed)},
    {.name = "capture-pool-create",
     .rule = "Creating a pool invalidates a global capture",
     FAILS("900 then 901"),
     ATTEMPT(.call = create_pool)},
    {.name = "capture-alloc-async",
     .rule = "Allocating in another stream's order invalidates a global capture",
     FAILS("900 then 901"),
     ATTEMPT(.call = allocate_on_other)},
    {.name = "capture-sync-memops",
     .rule = "Setting SYNC_MEMOPS invalidates a global capture",
     FAILS("900 then 901"),
     ATTEMPT(.call = set_sync_memops)},
    {.name = "capture-vmm",
     .rule = "A global capture allows creating and releasing a chunk",
     SUCCEEDS,
     ATTEMPT(.call = create_chunk)},
    {.name = "capture-event-query",
     .rule = "Querying a captured event invalidates its capture",
     FAILS("907 then 901"),
     ATTEMPT(.call = query_captured_event)},
    {.name = "capture-legacy",
     .rule = "Using the default stream invalidates a blocking stream's capture",
     FAILS("906 then 901"),
     ATTEMPT(.is_blocking = true, .call = use_default_stream)},
    {.name = "capture-legacy-beside",
     .rule = "The default stream is usable while a non-blocking stream captures",
     SUCCEEDS,
     ATTEMPT(.call = use_default_stream)},
    {.name = "capture-legacy-query",
     .rule = "Asking whether the default stream captures invalidates nothing",
     FAILS("906 then 0"),
     ATTEMPT(.is_blocking = true, .call = ask_default_stream)},
    {.name = "capture-allows",
     .rule = "A capture allows a wait on a flag, a copy from pageable memory and an export",
     SUCCEEDS,
     ATTEMPT(.call = do_what_is_allowed)},
    {.name = "capture-invalidated",
     .rule = "An invalidated capture takes no work",
     FAILS("901 then 901"),
     ATTEMPT(.call = write_after_failure)},
    {.name = "capture-unjoined",
     .rule = "A capture cannot end with a branch that has not joined",
     FAILS("0 then 904"),
     ATTEMPT(.call = branch_off)},
    {.name = "capture-end-branch",
     .rule = "A capture ends only on the stream where it began",
     FAILS("903 then 901"),
     ATTEMPT(.call = end_on_branch)},
    {.name = "capture-isolation",
     .rule = "A capturing stream cannot wait for an event from outside",
     FAILS("905 then 901"),
     ATTEMPT(.call = wait_for_outside)},
    {.name = "capture-merge",
     .rule = "An event cannot join two captures",
     FAILS("902 then 901"),
     ATTEMPT(.call = wait_for_other_capture)},
    {.name = "capture-twice",
     .rule = "A capturing stream cannot begin another capture",
     FAILS("401 then 0"),
     ATTEMPT(.call = begin_again)},
    {.name = "capture-graph-launch",
     .rule = "A graph's launch cannot be captured",
     FAILS("900 then 901"),
     ATTEMPT(.call = launch_graph)},
    {.name = "capture-default-stream",
     .rule = "The default stream cannot capture",
     ONLY_STATUS(900),
     .run = capture_default_stream},
    {.name = "capture-unknown-mode",
     .rule = "An unknown mode of capture is refused",
     ONLY_STATUS(1),
     .run = capture_unknown_mode},
    {.name = "capture-end-idle",
     .rule = "A stream that is not capturing has no capture to end",
     ONLY_STATUS(401),
     .run = capture_end_idle},
    {.name = "capture-external-idle",
     .rule = "An external record needs a capture",
     ONLY_STATUS(401),
     .run = capture_external_idle},
    {0},
};

const struct litmus_group litmus_captures = {
    .name = "captures",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__STREAM.html",
    .tests = tests,
};
