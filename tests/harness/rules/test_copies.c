#include "harness/rules/copies.h"
#include "tests/support/suite.h"

static bool is_accepted(const cw_rectangle *copy) {
    struct refusal why;
    return rule_rectangle(copy, &why) == CW_OK;
}

static bool shares_a_byte(const cw_rectangle *copy) {
    for (uint64_t to_row = 0; to_row < copy->rows; to_row++) {
        for (uint64_t from_row = 0; from_row < copy->rows; from_row++) {
            const cw_ptr to = copy->to + to_row * copy->to_pitch;
            const cw_ptr from = copy->from + from_row * copy->from_pitch;
            if (to < from + copy->width && from < to + copy->width) {
                return true;
            }
        }
    }
    return false;
}

START_TEST(only_rectangles_that_share_a_byte_are_refused) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200000; i++) {
        const uint64_t width = (uint64_t)g_rand_int_range(random, 1, 4);
        const cw_rectangle copy = {.to = (cw_ptr)g_rand_int_range(random, 1, 100),
                                   .to_pitch = width + (uint64_t)g_rand_int_range(random, 0, 12),
                                   .from = (cw_ptr)g_rand_int_range(random, 1, 100),
                                   .from_pitch = width + (uint64_t)g_rand_int_range(random, 0, 12),
                                   .width = width,
                                   .rows = (uint64_t)g_rand_int_range(random, 1, 30)};
        if (is_accepted(&copy) == shares_a_byte(&copy)) {
            ck_abort_msg("rectangle %d is judged wrongly", i);
        }
    }
}
END_TEST

/* A walk over their rows would take hours. */
START_TEST(interleaved_rectangles_of_very_many_rows_are_judged) {
    cw_rectangle copy = {
        .to = 100, .to_pitch = 2, .from = 101, .from_pitch = 2, .width = 1, .rows = 1024 * CW_GIB};
    ck_assert(is_accepted(&copy));
    copy.rows *= 1024; /* past any allocation */
    ck_assert(!is_accepted(&copy));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_rectangles_that_share_a_byte_are_refused);
    tcase_add_test(tests, interleaved_rectangles_of_very_many_rows_are_judged);
}
