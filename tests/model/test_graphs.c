/* Captures and graphs. script.h has the notation; the litmus tests have each status. */
#include "tests/trust/expect.h"

#define FORK "capture s1; record e0 s1; wait_event e0 s2; "
#define JOIN "record e1 s2; wait_event e1 s1; end_capture s1; "

START_TEST(only_events_order_branches) {
    EXPECT(RACE, "start0: " FORK "memset_async gpu s1; memset_async gpu s2; " JOIN
                 "launch_graph s1; sync s1\n");
    EXPECT(PASS, "start0: capture s1; memset_async gpu s1; record e0 s1; wait_event e0 s2; "
                 "memset_async gpu s2; " JOIN "launch_graph s1; sync s1\n");
}
END_TEST

START_TEST(a_launch_is_work_of_its_stream) {
    EXPECT(PASS, "start0: " FORK "memset_async gpu s2; " JOIN
                 "memset_async gpu s3; launch_graph s3; memset_async gpu s3; sync s3\n");
    EXPECT(PASS, "start0: capture s1; memset_async gpu s1; when_done s1 h0; end_capture s1; "
                 "memset_async gpu s2; launch_graph s2; memset_async gpu s2; sync s2\n"
                 "h0: note\n");
    EXPECT(RACE, "start0: capture s1; memset_async gpu s1; end_capture s1; launch_graph s2; "
                 "memset_async gpu s1; sync_device\n");
}
END_TEST

START_TEST(launches_of_one_graph_take_turns) {
    EXPECT(PASS, "start0: capture s1; memset_async gpu s1; end_capture s1; launch_graph s1; "
                 "launch_graph s2; sync s2\n");
}
END_TEST

START_TEST(memory_must_be_there_at_each_launch) {
    EXPECT(PASS, "start0: alloc device; capture s1; memset_async fresh s1; end_capture s1; free\n");
    EXPECT(BAD_ACCESS, "start0: alloc device; capture s1; memset_async fresh s1; end_capture s1; "
                       "free; launch_graph s1; sync s1\n");
}
END_TEST

#define GRAPH(work) "capture s1; " work " s1; end_capture s1; "
#define LAUNCH "launch_graph s1; sync s1"
#define KERNEL "\nk0: b_memset fresh"

START_TEST(a_graph_does_not_follow_an_address_that_is_given_out_again) {
    EXPECT(PASS, "start0: alloc device; " GRAPH("launch k0") LAUNCH "; free" KERNEL);
    EXPECT(BAD_ACCESS | OPEN_TO_REFERENCE,
           "start0: alloc device; " GRAPH("launch k0") "free; alloc device; " LAUNCH
                                                       "; free" KERNEL);
    EXPECT(BAD_ACCESS, "start0: alloc_async v0 s1; " GRAPH(
                           "memset_async fresh") "free_async fresh s1; alloc_async v0 s1; " LAUNCH);
    EXPECT(BAD_ACCESS | OPEN_TO_REFERENCE,
           "start0: alloc_async v0 s1; " GRAPH(
               "launch k0") "free_async fresh s1; alloc_async v0 s1; " LAUNCH KERNEL);
}
END_TEST

#define IMPORTED "start0: export gpu; tell @1 l0 h0\nh0: open; "

START_TEST(a_graph_does_not_follow_an_import_that_is_opened_again) {
    EXPECT(PASS, IMPORTED GRAPH("memset_async mapped") LAUNCH "; close");
    EXPECT(BAD_ACCESS, IMPORTED GRAPH("memset_async mapped") "close; open; " LAUNCH "; close");
    EXPECT(BAD_ACCESS | OPEN_TO_REFERENCE,
           IMPORTED GRAPH("launch k0") "close; open; " LAUNCH "; close\nk0: b_memset mapped");
}
END_TEST

#define MAP "chunk v0; map v0; drop v0; "
#define REMAP(work, between)                                                                       \
    "start0: reserve v0; " MAP                                                                     \
    "allow v0; " GRAPH(work) "unmap v0; " between LAUNCH                                           \
                             "; unmap v0; unreserve v0\nk0: b_memset mapped"

START_TEST(a_launch_uses_the_chunk_that_is_mapped_by_then) {
    EXPECT(PASS, REMAP("memset_async mapped", MAP "allow v0; "));
    EXPECT(PASS, REMAP("kernel gpu mapped", MAP "allow v0; "));
    EXPECT(PASS,
           "start0: reserve v1; chunk v1; map v1; drop v1; allow v1; " GRAPH(
               "stream_set fresh.lo 1") "unmap v1; chunk v1; map v1; drop v1; allow v1; " LAUNCH
                                        "; stream_wait fresh.lo >=1 s1; sync s1; unmap v1; "
                                        "unreserve v1");
    EXPECT(PASS, REMAP("launch k0", MAP "allow v0; "));
    EXPECT(RACE, REMAP("memset_async mapped", MAP "allow v0; memset_async mapped s2; "));
    EXPECT(BAD_ACCESS, REMAP("memset_async mapped", ""));
    EXPECT(BAD_ACCESS, REMAP("memset_async mapped", MAP));
    EXPECT(BAD_ACCESS, REMAP("memset_async mapped", MAP "allow v0 read; "));
    EXPECT(BAD_ACCESS, REMAP("memset_async mapped", "unreserve v0; reserve v0; " MAP "allow v0; "));
    EXPECT(BAD_ACCESS | OPEN_TO_REFERENCE,
           REMAP("launch k0", "unreserve v0; reserve v0; " MAP "allow v0; "));
}
END_TEST

START_TEST(an_external_event_is_no_edge_between_branches) {
    EXPECT(MISUSE, "start0: " FORK "record_node s1 e1; wait_node s2 e1; " JOIN LAUNCH);
    EXPECT(MISUSE, "start0: " FORK "wait_node s2 e1; record_node s1 e1; " JOIN LAUNCH);
    EXPECT(MISUSE, "start0: " FORK "record_node s2 e1; record_node s1 e1; " JOIN LAUNCH);
    EXPECT(PASS, "start0: " FORK "wait_node s2 e1; wait_node s1 e1; " JOIN LAUNCH);
    EXPECT(PASS, "start0: capture s1; record_node s1 e1; record e0 s1; wait_event e0 s2; wait_node "
                 "s2 e1; " JOIN LAUNCH);
}
END_TEST

#define ONE_QUEUE "machine: with hw_queues=1\n"

START_TEST(a_branch_that_waits_may_hold_up_one_that_was_captured_earlier) {
    EXPECT(PASS, "start0: " FORK "stream_set f0 1 s1; stream_wait f0 >=1 s2; " JOIN LAUNCH);
    EXPECT(HANG | OPEN_TO_REFERENCE,
           ONE_QUEUE "start0: " FORK "stream_set f0 1 s1; stream_wait f0 >=1 s2; " JOIN LAUNCH);
    EXPECT(HANG | OPEN_TO_REFERENCE, ONE_QUEUE
           "start0: " FORK "stream_set f0 1 s2; launch k0 s1; " JOIN LAUNCH "\nk0: b_wait f0 >=1");
    EXPECT(PASS | OPEN_TO_REFERENCE,
           ONE_QUEUE "start0: capture s1; stream_set f0 1 s1; record e0 s1; wait_event e0 s2; "
                     "memset_async gpu s1; stream_wait f0 >=1 s2; " JOIN LAUNCH);
}
END_TEST

START_TEST(the_mode_decides_what_a_capture_allows) {
    EXPECT(API_ERROR, "start0: capture s1; alloc device; free; end_capture s1\n");
    EXPECT(PASS, "start0: capture s1 relaxed; alloc device; free; end_capture s1\n");
    EXPECT(PASS, "start0: capture s1; chunk v0; drop v0; end_capture s1; destroy_graph\n");
    EXPECT(API_ERROR, "start0: capture s1 relaxed; try sync s1; end_capture s1\n");
}
END_TEST

static const struct {
    const char *before;
    const char *call;
    const char *after;
} unsafe_calls[] = {
    {"", "sync_memops gpu", ""},
    {"", "new_pool v0 descriptor", "; destroy_pool v0"},
    {"new_pool v0 descriptor; ", "destroy_pool v0", ""},
    {"new_pool v0 descriptor; ", "share_pool v0 descriptor", "; destroy_pool v0"},
    {"", "alloc_async v0 s2", "; free_async fresh s2; sync s2"},
    {"alloc_async v0 s2; ", "free_async fresh s2", "; sync s2"},
};

START_TEST(only_a_relaxed_capture_allows_pools_and_sync_memops) {
    for (int is_relaxed = 0; is_relaxed < 2; is_relaxed++) {
        g_autofree char *script =
            g_strdup_printf("start0: %scapture s1 %s; %s; end_capture s1; destroy_graph%s\n",
                            unsafe_calls[_i].before, is_relaxed ? "relaxed" : "",
                            unsafe_calls[_i].call, unsafe_calls[_i].after);
        EXPECT(is_relaxed ? PASS : API_ERROR, script);
    }
}
END_TEST

START_TEST(a_capture_allows_closing_an_import) {
    EXPECT(PASS, IMPORTED "capture s1; close; end_capture s1; destroy_graph");
}
END_TEST

START_TEST(every_branch_must_join) {
    EXPECT(API_ERROR, "start0: " FORK "memset_async gpu s2; end_capture s1\n");
    EXPECT(PASS, "start0: " FORK "memset_async gpu s2; " JOIN "destroy_graph\n");
}
END_TEST

START_TEST(a_request_completes_at_one_launch_only) {
    EXPECT(PASS, "app0: send t0 @1 host\n"
                 "app1: receive t0 @0 host\n"
                 "send0: cpu_copy shared0 user; announce; capture s1; complete_on s1; "
                 "end_capture s1; launch_graph s1\n"
                 "match0: cpu_copy user shared0; complete\n");
    EXPECT(MISUSE, "app0: send t0 @1 host\n"
                   "app1: receive t0 @0 host\n"
                   "send0: cpu_copy shared0 user; announce; capture s1; complete_on s1; "
                   "end_capture s1; launch_graph s1; launch_graph s1\n"
                   "match0: cpu_copy user shared0; complete\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_events_order_branches);
    tcase_add_test(tests, a_launch_is_work_of_its_stream);
    tcase_add_test(tests, launches_of_one_graph_take_turns);
    tcase_add_test(tests, memory_must_be_there_at_each_launch);
    tcase_add_test(tests, a_graph_does_not_follow_an_address_that_is_given_out_again);
    tcase_add_test(tests, a_graph_does_not_follow_an_import_that_is_opened_again);
    tcase_add_test(tests, a_launch_uses_the_chunk_that_is_mapped_by_then);
    tcase_add_test(tests, an_external_event_is_no_edge_between_branches);
    tcase_add_test(tests, a_branch_that_waits_may_hold_up_one_that_was_captured_earlier);
    tcase_add_test(tests, the_mode_decides_what_a_capture_allows);
    tcase_add_loop_test(tests, only_a_relaxed_capture_allows_pools_and_sync_memops, 0,
                        G_N_ELEMENTS(unsafe_calls));
    tcase_add_test(tests, a_capture_allows_closing_an_import);
    tcase_add_test(tests, every_branch_must_join);
    tcase_add_test(tests, a_request_completes_at_one_launch_only);
}
