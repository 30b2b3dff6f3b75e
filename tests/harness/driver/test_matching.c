#include "harness/driver/matching.h"
#include "tests/harness/workloads/support_listing.h"
#include "tests/support/suite.h"

struct wanted {
    int source;
    int tag;
};

/* Ranks 1 and 2 each send these tags to rank 0, which posts the test's three receives. */
static const int sent_tags[] = {5, 6, 5};
static const struct wanted *posted;
static struct program *program;
static struct backlog *backlog;
static struct pairing pairing;

static void list(cw_app *app) {
    for (int i = 0; i < 3; i++) {
        const cw_span span = {.buffer = cw_app_allocate(app, CW_HOST, 8), .size = 8};
        if (cw_app_rank(app) == 0) {
            cw_app_receive(app, span, posted[i].source, posted[i].tag);
        } else {
            cw_app_send(app, span, 0, sent_tags[i]);
        }
    }
}

static void start(const struct wanted *receives) {
    posted = receives;
    program = listing_of(list, 3, NULL);
    backlog = backlog_new(program, 0);
}

/* After every step, as the checker does. */
static bool reload(bool matched) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    backlog_save(backlog, bytes);
    backlog_free(backlog);
    backlog = backlog_new(program, 0);
    backlog_load(backlog, bytes->data, bytes->len);
    return matched;
}

static bool post(int nth) {
    return reload(
        backlog_add_receive(backlog, listing_find(program, 0, OP_RECEIVE, nth), &pairing));
}

static bool arrive(int source, int nth) {
    const struct envelope envelope = {.source = source,
                                      .send = listing_find(program, source, OP_SEND, nth),
                                      .header_size = 1,
                                      .header = {(uint8_t)nth}};
    return reload(backlog_add_arrival(backlog, &envelope, &pairing));
}

static void assert_pairing(int receive, int source, int actual, int expected) {
    ck_assert_uint_eq(pairing.receive, listing_find(program, 0, OP_RECEIVE, receive));
    ck_assert_int_eq(pairing.envelope.source, source);
    ck_assert_int_eq(pairing.envelope.header[0], actual);
    ck_assert_uint_eq(pairing.expected_send, listing_find(program, source, OP_SEND, expected));
}

START_TEST(unexpected_messages_wait_in_order) {
    start((struct wanted[]){{1, 6}, {1, CW_ANY_TAG}, {1, 5}});
    ck_assert(!arrive(1, 0) && !arrive(1, 1) && !arrive(1, 2));
    ck_assert(post(0));
    assert_pairing(0, 1, 1, 1);
    ck_assert(post(1));
    assert_pairing(1, 1, 0, 0);
    ck_assert(post(2));
    assert_pairing(2, 1, 2, 2);
    ck_assert(!backlog_has_arrivals(backlog) && !backlog_has_receives(backlog));
}
END_TEST

START_TEST(a_wildcard_takes_whichever_source_comes_first) {
    start((struct wanted[]){{CW_ANY_SOURCE, 5}, {1, 5}, {CW_ANY_SOURCE, CW_ANY_TAG}});
    ck_assert(!post(0) && !post(1) && !post(2));
    ck_assert(arrive(2, 0));
    assert_pairing(0, 2, 0, 0);
    ck_assert(arrive(2, 1));
    assert_pairing(2, 2, 1, 1);
    ck_assert(arrive(1, 0));
    assert_pairing(1, 1, 0, 0);
}
END_TEST

START_TEST(overtaking_shows_in_the_expected_send) {
    start((struct wanted[]){{1, 5}, {1, 5}, {1, 6}});
    ck_assert(!post(0) && !post(1));
    ck_assert(arrive(1, 2));
    assert_pairing(0, 1, 2, 0);
    ck_assert(arrive(1, 0));
    assert_pairing(1, 1, 0, 2);
}
END_TEST

START_TEST(overtaking_that_changes_no_match_is_harmless) {
    start((struct wanted[]){{1, 5}, {1, CW_ANY_TAG}, {1, 5}});
    ck_assert(!post(0) && !post(1));
    ck_assert(arrive(1, 1));
    assert_pairing(1, 1, 1, 1);
    ck_assert(arrive(1, 0));
    assert_pairing(0, 1, 0, 0);
}
END_TEST

static GBytes *saved_after(int first_source, int second_source) {
    backlog_load(backlog, NULL, 0);
    ck_assert(!post(0) && !post(1) && arrive(first_source, 0) && arrive(second_source, 0));
    GByteArray *bytes = g_byte_array_new();
    backlog_save(backlog, bytes);
    return g_byte_array_free_to_bytes(bytes);
}

START_TEST(equal_backlogs_save_as_equal_bytes) {
    start((struct wanted[]){{CW_ANY_SOURCE, 5}, {CW_ANY_SOURCE, 5}, {1, 5}});
    g_autoptr(GByteArray) fresh = g_byte_array_new();
    backlog_save(backlog, fresh);
    ck_assert_uint_eq(fresh->len, 0);
    g_autoptr(GBytes) one_way = saved_after(1, 2);
    g_autoptr(GBytes) other_way = saved_after(2, 1);
    ck_assert(g_bytes_equal(one_way, other_way));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, unexpected_messages_wait_in_order);
    tcase_add_test(tests, a_wildcard_takes_whichever_source_comes_first);
    tcase_add_test(tests, overtaking_shows_in_the_expected_send);
    tcase_add_test(tests, overtaking_that_changes_no_match_is_harmless);
    tcase_add_test(tests, equal_backlogs_save_as_equal_bytes);
}
