#include "tests/trust/expect.h"

#include "tests/trust/random/comparison.h"

#include <string.h>

enum { STATES_MAX = 500000 };

static bool gives(const struct opinion *opinion, unsigned outcome) {
    if (outcome == PASS || outcome == EXACT_PASS) {
        return opinion->verdict == VERDICT_PASS;
    }
    return opinion->verdict == VERDICT_FAIL && (outcome & (1U << opinion->kind)) != 0;
}

void expect_script(unsigned outcome, const char *text, const char *file, int line) {
    const struct script script = script_parse(text);
    const struct comparison comparison = comparison_make(&script, STATES_MAX);
    bool met = comparison_agrees(&comparison);
    const bool abstains = comparison.needs_clocks || (outcome & TOO_LONG_FOR_REFERENCE) != 0;
    for (int judge = 0; judge < (abstains ? JUDGE_REFERENCE : JUDGE_COUNT); judge++) {
        met &= gives(&comparison.opinions[judge], outcome);
    }
    const struct opinion *reduced = &comparison.opinions[JUDGE_REDUCED];
    if (reduced->verdict == VERDICT_PASS) {
        met &= (strstr(reduced->reason, "exact search") != NULL) == (outcome == EXACT_PASS);
    }
    g_autofree char *verdicts = comparison_format(&comparison);
    ck_assert_msg(met, "%s:%d: not as expected:\n%s%s", file, line, verdicts, text);
}
