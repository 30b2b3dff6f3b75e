/* Span geometry against the same questions answered byte by byte. */
#include "harness/workloads/span.h"
#include "tests/support/suite.h"

enum { TRIALS = 50000, SEED = 1 };

static cw_span random_span(GRand *random) {
    cw_span span = {.offset = (uint64_t)g_rand_int_range(random, 0, 16),
                    .size = (uint64_t)g_rand_int_range(random, 1, 14)};
    span.layout.stride = (uint64_t)g_rand_int_range(random, 1, 8);
    span.layout.block = (uint64_t)g_rand_int_range(random, 1, (int)span.layout.stride + 1);
    return span_simplified(span);
}

static uint64_t address_of(const cw_span *span, uint64_t byte) {
    const cw_layout layout = span->layout;
    return span->offset +
           (layout.stride == 0 ? byte : byte / layout.block * layout.stride + byte % layout.block);
}

static bool share_a_byte(const cw_span *left, const cw_span *right) {
    for (uint64_t i = 0; i < left->size * right->size; i++) {
        if (address_of(left, i % left->size) == address_of(right, i / left->size)) {
            return true;
        }
    }
    return false;
}

static bool lies_at(const cw_span *whole, const cw_span *part, uint64_t offset) {
    bool same = offset + part->size <= whole->size;
    for (uint64_t i = 0; same && i < part->size; i++) {
        same = address_of(whole, offset + i) == address_of(part, i);
    }
    return same;
}

START_TEST(geometry_agrees_with_enumeration) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int wrong = 0;
    int apart = 0;
    int contained = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const cw_span left = random_span(random);
        const cw_span right = random_span(random);
        uint64_t offset = 0;
        wrong += span_extent(&left) != address_of(&left, left.size - 1) + 1 - left.offset;
        wrong += spans_overlap(&left, &right) != share_a_byte(&left, &right);
        wrong += !span_contains(&left, &left, &offset);
        apart += !spans_overlap(&left, &right);
        if (span_contains(&left, &right, &offset)) {
            contained++;
            wrong += !lies_at(&left, &right, offset);
        }
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_gt(apart, TRIALS / 100);
    ck_assert_int_gt(contained, TRIALS / 100);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, geometry_agrees_with_enumeration);
}
