/* When a graph's nodes run, and what they follow. */
#include "harness/litmus/fixture.h"
#include "harness/litmus/groups.h"

static cw_status begin(cw_context *me, const struct fixture *fixture) {
    return cw_capture_begin(me, fixture->first, CW_CAPTURE_GLOBAL);
}

static cw_status write_on(cw_context *me, const struct fixture *fixture, cw_stream stream) {
    return cw_memset_async(me, fixture->target, NEW, fixture->bytes, stream);
}

/* The launch goes on after the graph is destroyed. */
static cw_status launch_once(cw_context *me, cw_graph graph, cw_stream stream) {
    CW_TRY(cw_graph_launch(me, graph, stream));
    return cw_graph_destroy(me, graph);
}

static cw_status end_and_launch_late(cw_context *me, const struct fixture *fixture) {
    cw_graph graph = 0;
    CW_TRY(cw_capture_end(me, fixture->first, &graph));
    CW_TRY(fixture_delay(me, fixture, fixture->first));
    return launch_once(me, graph, fixture->first);
}

static cw_status capture_runs_nothing(cw_context *me, struct fixture *fixture) {
    cw_graph graph = 0;
    CW_TRY(begin(me, fixture));
    CW_TRY(write_on(me, fixture, fixture->first));
    CW_TRY(cw_capture_end(me, fixture->first, &graph));
    CW_TRY(cw_graph_destroy(me, graph));
    return fixture_report_target(me, fixture, fixture->first);
}

static cw_status graph_reads_at_launch(cw_context *me, struct fixture *fixture) {
    cw_graph graph = 0;
    CW_TRY(fixture_fill(me, fixture, fixture->pageable, OLD));
    CW_TRY(begin(me, fixture));
    CW_TRY(cw_copy_async(me, fixture->target, fixture->pageable, fixture->bytes, fixture->first));
    CW_TRY(cw_capture_end(me, fixture->first, &graph));
    CW_TRY(fixture_fill(me, fixture, fixture->pageable, NEW));
    CW_TRY(launch_once(me, graph, fixture->first));
    return fixture_report_target(me, fixture, fixture->first);
}

struct fill_job {
    cw_ptr to;
    uint64_t size;
    uint64_t value;
};

CW_KERNEL(fill_bytes, cw_block *me, const struct fill_job *job) {
    cw_block_memset(me, job->to, (uint8_t)job->value, job->size);
}

static cw_status graph_keeps_arguments(cw_context *me, struct fixture *fixture) {
    struct fill_job job = {fixture->target + fixture->bytes - 1, 1, NEW};
    CW_TRY(begin(me, fixture));
    CW_TRY(CW_LAUNCH(me, fixture->first, fill_bytes, 1, job));
    *(volatile uint64_t *)&job.value = OLD;
    CW_TRY(end_and_launch_late(me, fixture));
    return fixture_report_target(me, fixture, fixture->first);
}

static cw_status graph_follows_stream(cw_context *me, struct fixture *fixture) {
    cw_graph graph = 0;
    CW_TRY(begin(me, fixture));
    CW_TRY(fixture_peek(me, fixture, fixture->target, fixture->first));
    CW_TRY(cw_capture_end(me, fixture->first, &graph));
    CW_TRY(fixture_write_late(me, fixture, fixture->second));
    CW_TRY(launch_once(me, graph, fixture->second));
    return fixture_report_peeked(me, fixture);
}

static cw_status graph_follows_launch(cw_context *me, struct fixture *fixture) {
    cw_graph graph = 0;
    CW_TRY(begin(me, fixture));
    CW_TRY(fixture_peek(me, fixture, fixture->target, fixture->first));
    CW_TRY(write_on(me, fixture, fixture->first));
    CW_TRY(cw_capture_end(me, fixture->first, &graph));
    CW_TRY(fixture_delay(me, fixture, fixture->first));
    CW_TRY(cw_graph_launch(me, graph, fixture->first));
    CW_TRY(launch_once(me, graph, fixture->second));
    return fixture_report_peeked(me, fixture);
}

static cw_status follow(cw_context *me, const struct fixture *fixture, cw_stream stream,
                        cw_stream earlier) {
    CW_TRY(cw_event_record(me, fixture->event, earlier));
    return cw_stream_wait_event(me, stream, fixture->event);
}

static cw_status peek_in_branch(cw_context *me, const struct fixture *fixture) {
    CW_TRY(fixture_peek(me, fixture, fixture->target, fixture->second));
    CW_TRY(follow(me, fixture, fixture->first, fixture->second));
    CW_TRY(end_and_launch_late(me, fixture));
    CW_TRY(cw_event_record(me, fixture->event, fixture->second));
    return fixture_report_peeked(me, fixture);
}

static cw_status capture_fork(cw_context *me, struct fixture *fixture) {
    CW_TRY(begin(me, fixture));
    CW_TRY(write_on(me, fixture, fixture->first));
    CW_TRY(follow(me, fixture, fixture->second, fixture->first));
    return peek_in_branch(me, fixture);
}

static cw_status capture_branches(cw_context *me, struct fixture *fixture) {
    CW_TRY(begin(me, fixture));
    CW_TRY(follow(me, fixture, fixture->second, fixture->first));
    CW_TRY(write_on(me, fixture, fixture->first));
    return peek_in_branch(me, fixture);
}

static cw_status graph_records_event(cw_context *me, struct fixture *fixture) {
    CW_TRY(begin(me, fixture));
    CW_TRY(write_on(me, fixture, fixture->first));
    CW_TRY(cw_capture_record_event(me, fixture->event, fixture->first));
    CW_TRY(end_and_launch_late(me, fixture));
    CW_TRY(cw_stream_wait_event(me, fixture->second, fixture->event));
    return fixture_report_target(me, fixture, fixture->second);
}

static cw_status graph_waits_for_event(cw_context *me, struct fixture *fixture) {
    cw_graph graph = 0;
    CW_TRY(begin(me, fixture));
    CW_TRY(cw_capture_wait_event(me, fixture->first, fixture->event));
    CW_TRY(fixture_peek(me, fixture, fixture->target, fixture->first));
    CW_TRY(cw_capture_end(me, fixture->first, &graph));
    CW_TRY(fixture_write_late(me, fixture, fixture->second));
    CW_TRY(cw_event_record(me, fixture->event, fixture->second));
    CW_TRY(launch_once(me, graph, fixture->first));
    return fixture_report_peeked(me, fixture);
}

static const struct litmus_test tests[] = {
    {.name = "capture-runs-nothing",
     .rule = "Captured work does not run",
     .allowed = CW_NAMES("old"),
     .forbidden = "new",
     .run = capture_runs_nothing},
    {.name = "graph-reads-at-launch",
     .rule = "A captured copy reads its source at launch, even pageable memory",
     ONLY_NEW,
     .run = graph_reads_at_launch},
    {.name = "graph-follows-stream",
     .rule = "A launch follows the work in its stream",
     ONLY_NEW,
     .run = graph_follows_stream},
    {.name = "graph-follows-launch",
     .rule = "A launch follows its graph's last, in any stream",
     ONLY_NEW,
     .run = graph_follows_launch},
    {.name = "capture-fork",
     .rule = "A branch follows the work before its fork",
     ONLY_NEW,
     .run = capture_fork},
    {.name = "capture-branches",
     .rule = "Nothing else orders branches",
     OLD_OR_NEW,
     .run = capture_branches},
    {.name = "graph-records-event",
     .rule = "An external record takes place at launch",
     ONLY_NEW,
     .run = graph_records_event},
    {.name = "graph-waits-for-event",
     .rule = "An external wait binds at launch",
     ONLY_NEW,
     .run = graph_waits_for_event},
    {.name = "graph-keeps-arguments",
     .rule = "A captured kernel keeps its arguments, and later work follows it",
     ONLY_NEW,
     .kernels = CW_KERNELS(&fill_bytes),
     .run = graph_keeps_arguments},
    {0},
};

const struct litmus_group litmus_graphs = {
    .name = "graphs",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__GRAPH.html",
    .tests = tests,
};
