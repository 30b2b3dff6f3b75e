/* A user's test of the protocol that `causeway new mine` writes, through <causeway/check.h>. */
#include <causeway/check.h>

#include <stdio.h>
#include <string.h>

static int failures;

static void expect(cw_check *check, cw_check_status status, const char *words) {
    if (cw_check_run(check) != status || strstr(cw_check_report(check), words) == NULL) {
        fprintf(stderr, "expected status %d and \"%s\", but:\n%s", (int)status, words,
                cw_check_report(check));
        failures++;
    }
}

int main(void) {
    cw_check *check = cw_check_new();
    cw_check_scenario(check, "scenarios");
    expect(check, CW_CHECK_PASS, "pass");
    failures += cw_check_found(check, "race");
    failures += strstr(cw_check_json(check), "\"pull\"") == NULL;
    cw_check_free(check);

    check = cw_check_new();
    cw_check_option(check, "protocol", "smcuda");
    cw_check_option(check, "topology", "dual-ioh");
    cw_check_option(check, "place", "2,0");
    cw_check_option(check, "size", "1MiB");
    cw_check_set(check, "peer_check", "none");
    expect(check, CW_CHECK_FINDING, "217");
    failures += !cw_check_found(check, "api-error");

    cw_check_option(check, "sise", "16");
    expect(check, CW_CHECK_BAD_INPUT, "size");
    failures += cw_check_json(check) != NULL;
    cw_check_free(check);
    return failures;
}
