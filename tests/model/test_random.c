/* The first few hundred of the random scripts that causeway-compare runs by the thousand. */
#include "tests/support/suite.h"
#include "tests/trust/random/comparison.h"
#include "tests/trust/random/generator.h"

enum { BATCHES = 4, SEEDS_PER_BATCH = 150, STATES_MAX = 5000 };

static void fail_with_shrunk(uint32_t seed, const struct script *script) {
    const struct script shrunk = comparison_shrink(script, STATES_MAX);
    const struct comparison comparison = comparison_make(&shrunk, STATES_MAX);
    g_autofree char *verdicts = comparison_format(&comparison);
    g_autofree char *text = script_format(&shrunk);
    ck_abort_msg("seed %u:\n%s%s", seed, verdicts, text);
}

START_TEST(both_searches_and_the_reference_agree) {
    int by_verdict[VERDICT_FAIL + 1] = {0};
    for (int i = 1; i <= SEEDS_PER_BATCH; i++) {
        const uint32_t seed = (uint32_t)(_i * SEEDS_PER_BATCH + i);
        const struct script script = script_generate(seed);
        const struct comparison comparison = comparison_make(&script, STATES_MAX);
        if (!comparison_agrees(&comparison)) {
            fail_with_shrunk(seed, &script);
        }
        if (comparison.opinions[JUDGE_REDUCED].verdict != VERDICT_INCOMPLETE) {
            by_verdict[comparison.opinions[JUDGE_REFERENCE].verdict]++;
        }
    }
    /* Agreement says little unless both verdicts are common. */
    ck_assert_int_ge(by_verdict[VERDICT_PASS], SEEDS_PER_BATCH / 5);
    ck_assert_int_ge(by_verdict[VERDICT_FAIL], SEEDS_PER_BATCH / 5);
}
END_TEST

START_TEST(a_printed_script_reads_back) {
    for (uint32_t seed = 1; seed <= SEEDS_PER_BATCH; seed++) {
        const struct script script = script_generate(seed);
        g_autofree char *text = script_format(&script);
        const struct script again = script_parse(text);
        for (int name = 0; name < ROUTINE_COUNT; name++) {
            const struct routine *routine = &script.routines[name];
            ck_assert_uint_eq(again.routines[name].length, routine->length);
            ck_assert_mem_eq(again.routines[name].code, routine->code,
                             routine->length * sizeof routine->code[0]);
        }
    }
}
END_TEST

START_TEST(shrinking_keeps_only_what_the_verdict_needs) {
    const struct script script = script_parse("start0: memset_async gpu s1; set c0 1; sync s2\n"
                                              "start0: memset_async gpu s2; tell @1 l0 h0\n"
                                              "h0: set c1 2\n");
    const struct script shrunk = comparison_shrink(&script, STATES_MAX);
    g_autofree char *text = script_format(&shrunk);
    ck_assert_str_eq(text, "start0: memset_async gpu s1; memset_async gpu s2\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, both_searches_and_the_reference_agree, 0, BATCHES);
    tcase_add_test(tests, a_printed_script_reads_back);
    tcase_add_test(tests, shrinking_keeps_only_what_the_verdict_needs);
}
