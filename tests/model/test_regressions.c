/* Scripts on which the searches and the reference once disagreed, as causeway-compare shrank them.
 * script.h has the notation. */
#include "tests/trust/expect.h"
#include "tests/trust/judges/comparison.h"

START_TEST(a_copy_queued_before_a_blocking_one_races_with_it) {
    EXPECT(RACE, "start0: tell @0 l3 h0; tell @0 l2 h1\n"
                 "h0: copy host gpu\n"
                 "h1: memset_async gpu s1; record e2 s1\n");
}
END_TEST

START_TEST(a_handler_behind_a_blocked_one_is_not_forgotten) {
    EXPECT(RACE, "start0: tell @0 l2 h0\n"
                 "start1: tell @0 l2 h2; tell @0 l2 h2\n"
                 "h0: poll_event e0\n"
                 "h2: copy host gpu.lo; tell @0 l2 h3\n"
                 "h3: memset_async gpu s2\n");
}
END_TEST

START_TEST(a_slot_is_refilled_while_its_reader_waits_on_the_host) {
    EXPECT(RACE | WRONG_DATA,
           "app0: send t0 @1 device; wait t0; receive t1 @1 device\n"
           "app1: receive_any t0 @0 device; send t1 @0 device\n"
           "send0: announce; copy_async shared0 user s2; stream_set f0 1 s2; complete_on s2\n"
           "send1: announce\n"
           "match0: wait_flag f0 >=1; copy_async user shared0 s2; sync s2; complete\n"
           "match1: tell @1 l1 h0\n"
           "h0: copy shared0 user; complete; tell @0 l1 h1\n"
           "h1: copy_async user shared0 s1; record e1 s1; poll_event e1; complete\n");
}
END_TEST

START_TEST(a_slot_is_refilled_while_its_reader_waits_on_a_stream) {
    EXPECT(RACE | WRONG_DATA,
           "app0: receive t0 @1 host; send t1 @1 pinned\n"
           "app1: send t0 @0 device; wait t0; receive t1 @0 host\n"
           "send0: announce; copy shared0 user; store f0 1; complete\n"
           "send1: announce\n"
           "match0: stream_wait f0 >=1 s0; copy_async user shared0 s0; complete_on s0\n"
           "match1: tell @0 l1 h0\n"
           "h0: cpu_copy shared0 user; complete; tell @1 l0 h1\n"
           "h1: cpu_copy user shared0; complete\n");
}
END_TEST

START_TEST(a_race_is_found_beside_a_polling_progress_handler) {
    EXPECT(RACE | WRONG_DATA,
           "app0: receive t0 @1 host; send t1 @1 device\n"
           "app1: send t0 @0 host; wait t0; receive t1 @0 device\n"
           "progress0: fetch c1; query s1; ! stash c1; ! stop; complete\n"
           "send0: register n0 user; announce\n"
           "send1: announce; copy_async shared1 user s1; stash c1\n"
           "match0: alloc pinned; register n1 fresh; get n1 n0 h0\n"
           "match1: copy pinned shared1; cpu_copy host pinned; copy user host; sync s0; complete\n"
           "h0: copy_async user fresh s0; deregister n1; complete; ! tell @1 l0 h1\n"
           "h1: deregister n0; complete\n");
}
END_TEST

START_TEST(a_record_on_an_idle_stream_is_work) {
    EXPECT(ASSERTION, "start1: record e2 s1; query s1; ! fail\n");
    EXPECT(ASSERTION, "start1: when_done s3 h3; query s3; ! fail\n");
}
END_TEST

START_TEST(a_send_buffer_is_not_the_protocols_to_write) {
    EXPECT(WRONG_DATA, "app0: receive t0 @1 device\n"
                       "app1: send t0 @0 device\n"
                       "send0: copy shared0 user; copy user.lo pinned; complete; announce\n"
                       "match0: copy user shared0; complete\n");
    EXPECT(WRONG_DATA, "app0: receive t0 @1 device\n"
                       "app1: send t0 @0 device\n"
                       "send0: copy shared0 user; copy user shared0; complete; announce\n"
                       "match0: copy user shared0; complete\n");
}
END_TEST

START_TEST(only_the_default_stream_answers_for_other_streams) {
    EXPECT(PASS, "start0: memset_async gpu s3; when_done s3 h1; memset_async pinned s0\n"
                 "h1: query s3; ! fail\n");
    EXPECT(ASSERTION, "start0: when_done s0 h2; memset_async shared2.lo s4\n"
                      "h2: query s0; ! fail\n");
}
END_TEST

START_TEST(a_race_replays_as_one_though_its_schedule_would_also_hang) {
    EXPECT(RACE | HANG, "start1: tell @0 l3 h0; cpu_copy shared2 pinned; tell @0 l0 h2\n"
                        "h0: tell @0 l0 h1; cpu_copy pinned shared2.lo\n"
                        "h1: wait_flag f1 =1 relaxed\n"
                        "h2: tell @1 l0 h3\n"
                        "h3: store f1 1\n");
}
END_TEST

START_TEST(pinning_again_does_not_save_a_copy_in_flight) {
    EXPECT(BAD_ACCESS | RACE, "start0: tell @1 l1 h0\n"
                              "start1: pin; copy_async host dev0 s3\n"
                              "h0: unpin; pin\n");
}
END_TEST

START_TEST(synchronising_the_default_stream_waits_for_blocking_streams) {
    EXPECT(HANG, "start0: stream_wait f0 >=1 s3; sync s0; store f0 1\n");
    EXPECT(PASS, "start0: stream_wait f0 >=1 s1; sync s0; store f0 1\n");
}
END_TEST

START_TEST(unpinning_and_closing_may_wait_for_streams) {
    EXPECT(HANG, "start0: pin; stream_wait f0 >=1 s1; unpin; store f0 1\n");
    EXPECT(HANG, "start0: export gpu; tell @1 l0 h0\n"
                 "h0: open; stream_wait f0 >=1 s1; close; store f0 1\n");
}
END_TEST

START_TEST(the_application_can_free_a_buffer_between_two_calls) {
    EXPECT(API_ERROR, "machine: progress_thread\n"
                      "app0: send t0 @1 device\n"
                      "app1: receive t0 @0 device\n"
                      "send0: copy shared0 user; complete; announce\n"
                      "match0: copy user shared0; complete; export user\n");
    EXPECT(LEAK | API_ERROR, "machine: progress_thread\n"
                             "app0: send t0 @1 device\n"
                             "app1: receive t0 @0 host\n"
                             "send0: copy shared0 user; complete; announce\n"
                             "match0: pin user; copy user shared0; complete; unpin user\n");
    EXPECT(PASS, "machine: progress_thread\n"
                 "app0: send t0 @1 device\n"
                 "app1: receive t0 @0 host\n"
                 "send0: copy shared0 user; complete; announce\n"
                 "match0: pin user; copy user shared0; unpin user; complete\n");
}
END_TEST

START_TEST(flags_and_payload_see_each_other) {
    EXPECT(WRONG_DATA, "app0: send t0 @1 host\n"
                       "app1: receive t0 @0 host\n"
                       "send0: cpu_copy shared0 user; store shared0.hi 1; complete; announce\n"
                       "match0: cpu_copy user shared0; complete\n");
    EXPECT(RACE, "start0: memset_async flags s0; tell @1 l0 h0\n"
                 "h0: add f1 =1\n");
    EXPECT(PASS, "start0: memset pinned; load pinned.lo =0; ! fail\n");
}
END_TEST

START_TEST(another_ranks_address_or_handle_is_no_use) {
    EXPECT(BAD_ACCESS, "start0: point flags; tell @1 l0 h0\n"
                       "h0: force store fresh.lo 1\n");
    EXPECT(API_ERROR, "start0: carry_stream s1; tell @1 l0 h0\n"
                      "h0: force sync stream\n");
}
END_TEST

START_TEST(an_event_cannot_be_opened_once_it_is_destroyed) {
    EXPECT(MISUSE, "start0: new_event; export_event event; destroy_event event; tell @1 l0 h0\n"
                   "h0: open_event\n");
}
END_TEST

START_TEST(a_message_that_nobody_receives_is_a_hang) {
    EXPECT(HANG, "app0: send t0 @1 host\n"
                 "send0: complete; announce\n");
}
END_TEST

START_TEST(a_flush_needs_a_context) {
    EXPECT(API_ERROR, "machine: with late_context=true\n"
                      "start0: tell @1 l1 h2\n"
                      "h2: flush\n");
}
END_TEST

START_TEST(each_part_of_a_kernel_takes_room_in_its_stream) {
    EXPECT(HANG, "machine: with stream_depth=1\n"
                 "start0: wait_kernel gpu pinned s1 f0; store f0 1\n");
    EXPECT(PASS, "machine: with stream_depth=2\n"
                 "start0: wait_kernel gpu pinned s1 f0; store f0 1\n");
}
END_TEST

START_TEST(an_old_driver_opens_a_handle_only_once) {
    EXPECT(API_ERROR, "machine: with old_ipc_driver=true\n"
                      "start1: export gpu; tell @0 l0 h0\n"
                      "h0: open; open\n");
}
END_TEST

START_TEST(a_flag_can_be_set_by_copying_what_a_memset_wrote) {
    EXPECT(EXACT_PASS,
           "start0: memset shared0 ones; cpu_copy flags shared0; load f0 >=2; ! fail\n");
}
END_TEST

START_TEST(a_new_announcement_can_overtake_that_of_a_send_that_was_handed_back) {
    EXPECT(RACE | WRONG_DATA, "app0: receive t0 @1 device; receive t0 @1 device\n"
                              "app1: send t0 @0 host; wait t0; send t0 @0 host\n"
                              "send0: announce\n"
                              "match0: decline\n"
                              "resend0: cpu_copy shared0 user; complete; announce\n"
                              "rematch0: copy user shared0; complete\n");
}
END_TEST

static void assert_real_runs_pass_and_agree(const char *text, unsigned real_runs) {
    const struct script script = script_parse(text);
    const struct comparison_options options = {.max_states = 1000, .real_runs = real_runs};
    g_autofree struct comparison *comparison = comparison_new(&script, &options);
    ck_assert_msg(comparison->dispute == DISPUTE_NONE, "%s", comparison->complaint);
    ck_assert_int_eq(comparison->opinions[JUDGE_REAL].verdict, VERDICT_PASS);
}

START_TEST(a_real_progress_thread_runs_no_handler_before_on_device) {
    assert_real_runs_pass_and_agree("machine: progress_thread\n"
                                    "start0: set c0 1\n"
                                    "progress0: is c0 0; ? fail\n",
                                    20);
}
END_TEST

static const char *const calls_in_a_capture[] = {
    "start0: capture s1; try share_pool v1 fabric; try end_capture s1\n",
    "start0: capture s1; try sync_memops host; try end_capture s1\n",
    "start0: capture s1; try force free_async gpu s2; try end_capture s1\n",
    "start0: capture s1; try allow_pool v0; try end_capture s1\n",
    "start0: new_pool v0 descriptor; capture s1; try destroy_pool v0; try end_capture s1; try "
    "force destroy_pool v0\n",
};

/* A wrong argument comes before the capture's refusal, and a call that is refused changes nothing.
 */
START_TEST(a_real_rank_refuses_calls_in_a_capture_as_the_model_does) {
    assert_real_runs_pass_and_agree(calls_in_a_capture[_i], 1);
}
END_TEST

START_TEST(a_handler_that_changes_nothing_can_still_race) {
    EXPECT(RACE, "start1: memset_async flags s1\n"
                 "progress0: load f1 >=1\n");
    EXPECT(PASS, "start0: memset flags; barrier\n"
                 "start1: barrier\n"
                 "progress1: load f1 >=1\n");
}
END_TEST

START_TEST(a_handler_that_changes_nothing_can_be_cut_into) {
    EXPECT(ASSERTION, "start0: create; create second\n"
                      "progress1: attach; ? stop; attach second; ? fail\n");
    EXPECT(ASSERTION, "start0: create; create second\n"
                      "progress1: attach; ! stop; attach second; ! fail\n");
}
END_TEST

START_TEST(a_wildcard_has_a_claim_unless_another_rank_can_meet_it) {
    EXPECT(PASS, "app0: receive_any t0 @1 host; receive_any_tag t1 @1 host\n"
                 "app1: send t0 @0 host; send t1 @0 host\n"
                 "send0: cpu_copy shared0 user; tell @1 l0 h0\n"
                 "send1: cpu_copy shared1 user; announce; complete\n"
                 "h0: announce; complete\n"
                 "match0: cpu_copy user shared0; complete\n"
                 "match1: cpu_copy user shared1; complete\n");
}
END_TEST

START_TEST(collectives_must_match) {
    EXPECT(MISUSE, "start0: reduce max\n"
                   "start1: reduce sum\n");
    EXPECT(MISUSE | HANG, "start0: reduce sum world\n"
                          "start2: barrier world\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, synchronising_the_default_stream_waits_for_blocking_streams);
    tcase_add_test(tests, unpinning_and_closing_may_wait_for_streams);
    tcase_add_test(tests, the_application_can_free_a_buffer_between_two_calls);
    tcase_add_test(tests, flags_and_payload_see_each_other);
    tcase_add_test(tests, another_ranks_address_or_handle_is_no_use);
    tcase_add_test(tests, an_event_cannot_be_opened_once_it_is_destroyed);
    tcase_add_test(tests, a_message_that_nobody_receives_is_a_hang);
    tcase_add_test(tests, only_the_default_stream_answers_for_other_streams);
    tcase_add_test(tests, a_copy_queued_before_a_blocking_one_races_with_it);
    tcase_add_test(tests, a_handler_behind_a_blocked_one_is_not_forgotten);
    tcase_add_test(tests, a_slot_is_refilled_while_its_reader_waits_on_the_host);
    tcase_add_test(tests, a_slot_is_refilled_while_its_reader_waits_on_a_stream);
    tcase_add_test(tests, a_race_is_found_beside_a_polling_progress_handler);
    tcase_add_test(tests, a_record_on_an_idle_stream_is_work);
    tcase_add_test(tests, a_send_buffer_is_not_the_protocols_to_write);
    tcase_add_test(tests, a_race_replays_as_one_though_its_schedule_would_also_hang);
    tcase_add_test(tests, pinning_again_does_not_save_a_copy_in_flight);
    tcase_add_test(tests, a_flush_needs_a_context);
    tcase_add_test(tests, each_part_of_a_kernel_takes_room_in_its_stream);
    tcase_add_test(tests, an_old_driver_opens_a_handle_only_once);
    tcase_add_test(tests, a_flag_can_be_set_by_copying_what_a_memset_wrote);
    tcase_add_test(tests, a_new_announcement_can_overtake_that_of_a_send_that_was_handed_back);
    tcase_add_loop_test(tests, a_real_rank_refuses_calls_in_a_capture_as_the_model_does, 0,
                        G_N_ELEMENTS(calls_in_a_capture));
    tcase_add_test(tests, a_real_progress_thread_runs_no_handler_before_on_device);
    tcase_add_test(tests, a_handler_that_changes_nothing_can_still_race);
    tcase_add_test(tests, a_handler_that_changes_nothing_can_be_cut_into);
    tcase_add_test(tests, a_wildcard_has_a_claim_unless_another_rank_can_meet_it);
    tcase_add_test(tests, collectives_must_match);
}
