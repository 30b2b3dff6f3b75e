/* What makes the search fast must change no verdict. script.h has the notation. */
#include "tests/trust/expect.h"

START_TEST(a_state_is_searched_again_when_it_is_reached_knowing_less) {
    EXPECT(RACE, "start0: memset_async gpu s1; tell @0 l0 h0; tell @0 l1 h1\n"
                 "h0: count c0 1; ? sync s1; ! tell @0 l3 h2\n"
                 "h1: count c0 1; ! tell @0 l3 h2\n"
                 "h2: memset_async gpu s2\n");
    EXPECT(RACE, "start0: memset_async gpu s1; tell @0 l1 h0; tell @0 l0 h1\n"
                 "h0: count c0 1; ? sync s1; ! tell @0 l3 h2\n"
                 "h1: count c0 1; ! tell @0 l3 h2\n"
                 "h2: memset_async gpu s2\n");
}
END_TEST

START_TEST(knowing_one_thing_or_another_is_not_knowing_nothing) {
    EXPECT(PASS, "start0: memset_async gpu s1; tell @0 l0 h0; tell @0 l1 h1\n"
                 "h0: count c0 1; ? sync s1; ! memset_async gpu s2\n"
                 "h1: count c0 1; ? sync s1; ! memset_async gpu s2\n");
}
END_TEST

START_TEST(a_stream_that_two_cells_share_still_orders_their_copies) {
    EXPECT(PASS, "start0: tell @0 l0 h0; tell @0 l1 h1\n"
                 "h0: set c0 1; memset_async gpu s1; when_done s1 h2\n"
                 "h1: set c1 1; memset_async gpu s1; when_done s1 h2\n");
    EXPECT(PASS, "start0: tell @0 l0 h0\n"
                 "h0: set c0 1; memset_async gpu s1; tell @0 l1 h1\n"
                 "h1: set c1 1; when_done s1 h2\n"
                 "h2: memset_async gpu s2\n");
}
END_TEST

START_TEST(a_stream_that_two_cells_share_holds_up_both) {
    EXPECT(HANG, "start0: tell @0 l0 h0; tell @0 l1 h1\n"
                 "h0: set c0 1; stream_set f0 1 s1\n"
                 "h1: set c1 1; stream_wait f0 >=1 s1\n");
    EXPECT(HANG, "start0: tell @0 l1 h0; tell @0 l0 h1\n"
                 "h0: set c0 1; stream_set f0 1 s1\n"
                 "h1: set c1 1; stream_wait f0 >=1 s1\n");
}
END_TEST

START_TEST(the_completions_of_a_shared_stream_come_in_order) {
    EXPECT(PASS, "start0: tell @0 l0 h0\n"
                 "h0: set c0 1; when_done s1 h2; tell @0 l1 h1\n"
                 "h1: set c1 1; when_done s1 h3\n"
                 "h2: set c2 1\n"
                 "h3: is c2 1; ! fail\n");
}
END_TEST

START_TEST(an_overwritten_access_leaves_its_other_half) {
    EXPECT(RACE,
           "start0: memset_async gpu s1; memset_async gpu.lo s1; copy_async pinned.hi gpu.hi s2\n");
    EXPECT(PASS, "start0: memset_async gpu.lo s1; copy_async pinned.hi gpu.hi s2\n");
}
END_TEST

START_TEST(a_lane_may_drain_between_two_sends_of_one_handler) {
    EXPECT(ASSERTION, "start0: tell @1 l2 h0; tell @1 l2 h0; ? fail\n");
    EXPECT(ASSERTION, "start0: tell @1 l2 h0; tell @1 l2 h0; ! fail\n");
    EXPECT(PASS, "start0: tell @1 l3 h0; tell @1 l3 h0; ! fail\n");
}
END_TEST

START_TEST(wildcard_receives_match_in_either_order) {
    EXPECT(ASSERTION, "app0: receive_any t1 @1 host; receive_any t2 @2 host\n"
                      "app1: send t1 @0 host\n"
                      "app2: send t2 @0 host\n"
                      "send1: cpu_copy shared1 user; announce; complete\n"
                      "send2: cpu_copy shared2 user; announce; complete\n"
                      "match1: is c0 1; ? fail; cpu_copy user shared1; complete\n"
                      "match2: set c0 1; cpu_copy user shared2; complete\n");
}
END_TEST

START_TEST(a_progress_thread_runs_handlers_between_posts) {
    EXPECT(ASSERTION, "app0: progress_thread; send t0 @1 host\n"
                      "app1: receive t0 @0 host\n"
                      "start1: tell @0 l0 h0\n"
                      "send0: is c0 1; ? fail; cpu_copy shared0 user; announce; complete\n"
                      "match0: cpu_copy user shared0; complete\n"
                      "h0: set c0 1\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_state_is_searched_again_when_it_is_reached_knowing_less);
    tcase_add_test(tests, knowing_one_thing_or_another_is_not_knowing_nothing);
    tcase_add_test(tests, a_stream_that_two_cells_share_still_orders_their_copies);
    tcase_add_test(tests, a_stream_that_two_cells_share_holds_up_both);
    tcase_add_test(tests, the_completions_of_a_shared_stream_come_in_order);
    tcase_add_test(tests, an_overwritten_access_leaves_its_other_half);
    tcase_add_test(tests, a_lane_may_drain_between_two_sends_of_one_handler);
    tcase_add_test(tests, wildcard_receives_match_in_either_order);
    tcase_add_test(tests, a_progress_thread_runs_handlers_between_posts);
}
