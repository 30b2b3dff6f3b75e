/* Stream capture. Source: the driver API's "Stream Management" and its error codes, and the
 * programming guide's "Creating a Graph Using Stream Capture".
 *
 * A refusal invalidates the captures that it concerns, except where a rule says otherwise. */
#ifndef HARNESS_RULES_CAPTURES_H
#define HARNESS_RULES_CAPTURES_H

#include "harness/rules/refusal.h"
#include "harness/rules/streams.h"

#include <causeway/protocol/graphs.h>

/* Neither invalidates anything. Litmus: capture-unknown-mode, capture-default-stream and
 * capture-twice. */
cw_status rule_capture_mode(cw_capture_mode mode, struct refusal *why);
cw_status rule_capture_begin(enum stream_kind stream, cw_capture_state state, struct refusal *why);

/* Of the stream that a capture is ended on. */
struct capture_end_facts {
    cw_capture_state state;
    cw_capture_mode mode;
    bool began_here;
    bool began_on_this_thread;
    bool follows_every_node;
};

/* Only 903 invalidates. Litmus: capture-end-idle, capture-end-branch, capture-unjoined and
 * capture-synchronize. */
cw_status rule_capture_end(const struct capture_end_facts *facts, struct refusal *why);

/* Whether the capture is over after that status. Litmus: capture-invalidated, capture-unjoined. */
static inline bool rule_capture_is_over(cw_status end) {
    return end == CW_OK || end == CW_ERROR_CAPTURE_INVALIDATED || end == CW_ERROR_CAPTURE_UNJOINED;
}

/* For queueing work. Litmus: capture-invalidated, capture-runs-nothing and capture-allows. */
cw_status rule_captured_work(cw_capture_state state, struct refusal *why);

/* For a call that can be no node: synchronising or querying a stream, and launching a graph or
 * adding a stream callback. Litmus: capture-synchronize, capture-query and capture-graph-launch. */
cw_status rule_uncapturable(cw_capture_state state, struct refusal *why);

/* For each capture in the context: synchronising that, and any use of its legacy stream. Asking
 * whether the legacy stream captures invalidates nothing. Litmus: capture-device-synchronize,
 * capture-legacy, capture-legacy-beside and capture-legacy-query. */
cw_status rule_context_wait_in_capture(struct refusal *why);
cw_status rule_legacy_use_in_capture(bool has_blocking_stream, struct refusal *why);

/* For each capture in the process. Litmus: capture-alloc, capture-alloc-relaxed,
 * capture-alloc-exchanged, capture-other-stream, capture-pool-create, capture-alloc-async,
 * capture-sync-memops and capture-vmm. */
cw_status rule_unsafe_call(cw_capture_mode thread, cw_capture_mode capture,
                           bool began_on_this_thread, struct refusal *why);

/* Where an event was last recorded, as seen from a stream. */
enum event_place {
    EVENT_NEVER_RECORDED,
    EVENT_OUTSIDE_CAPTURE,
    EVENT_IN_SAME_CAPTURE,
    EVENT_IN_OTHER_CAPTURE,
    EVENT_IN_ENDED_CAPTURE,
};

/* For a host that asks about an event or waits for it. Litmus: capture-event-query. */
cw_status rule_event_result(bool was_recorded_in_capture, struct refusal *why);

/* For a stream's wait. One that is not capturing joins the event's capture, if that is in progress.
 * Litmus: capture-fork, capture-branches, capture-merge and capture-isolation. */
cw_status rule_event_wait(enum stream_kind stream, bool is_capturing, enum event_place event,
                          struct refusal *why);

/* For a record or a wait with the EXTERNAL flag. Litmus: graph-records-event, graph-waits-for-event
 * and capture-external-idle. */
cw_status rule_external_event(bool is_capturing, struct refusal *why);

/* For two nodes of a graph that have the same external event. Litmus: none, as CUDA does not say
 * which comes first unless edges do. */
cw_status rule_event_nodes(bool either_records, bool are_ordered, struct refusal *why);

/* For a call on a graph, and for each event that a launch uses. Litmus: none, as a driver may crash
 * on a dead handle. */
cw_status rule_graph_handle(bool is_live, struct refusal *why);
cw_status rule_graph_event(bool is_live, struct refusal *why);

/* For a cw_complete_on_stream, as it is made and at each launch of a graph that has it. Litmus:
 * none, as requests are Causeway's own. */
cw_status rule_captured_completion(bool request_is_captured, bool is_capturing,
                                   struct refusal *why);
cw_status rule_launched_completion(bool request_is_captured, bool is_applications_launch,
                                   bool was_launched, struct refusal *why);

#endif
