/* `--workload my.c`, through the program. */
#include "tests/support/command.h"

static command *check_workload(const char *body) {
    const char *folder = test_folder();
    g_autofree char *text = g_strdup_printf(
        "#include <causeway/workload.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
        "static void list(cw_app *app) {\n"
        "    const int rank = cw_app_rank(app);\n"
        "    cw_span span = {.buffer = cw_app_allocate(app, CW_DEVICE, 64), .size = 64};\n"
        "    (void)rank, (void)span;\n%s\n}\n"
        "CW_WORKLOAD(mine) = {.version = CW_VERSION, .name = \"mine\", .list = list};\n",
        body);
    test_write_file(folder, "mine.c", text);
    return CAUSEWAY_IN(folder, "check", "--protocol", "smcuda", "--topology", "dual-ioh", "--place",
                       "0,1", "--workload", "mine.c", "--format", "json");
}

#define TRANSFER                                                                                   \
    "rank == 0 ? cw_app_send(app, span, 1, 3) : cw_app_receive(app, span, 0, CW_ANY_TAG);"

START_TEST(what_it_prints_stays_out_of_the_answer) {
    g_autoptr(command) ran = check_workload("puts(\"listing\");" TRANSFER "cw_app_wait_all(app);");
    ASSERT_STATUS(ran, 0);
    ck_assert_str_eq(command_string(ran, "results.0.paths.0"), "eager");
    ck_assert_str_eq(ran->err, "listing\nlisting\n");
}
END_TEST

static const struct {
    const char *body;
    const char *kind;
} findings[] = {
    {"cw_app_wait(app, cw_app_receive(app, span, 1 - rank, 0));", "hang"},
    {TRANSFER, "leak"},
    {"span.size -= rank;" TRANSFER "cw_app_wait_all(app);", "misuse"},
};

START_TEST(a_wrong_program_is_a_finding) {
    g_autoptr(command) ran = check_workload(findings[_i].body);
    ASSERT_STATUS(ran, 1);
    ck_assert_str_eq(command_string(ran, "results.0.findings.0.kind"), findings[_i].kind);
}
END_TEST

static const struct {
    const char *body;
    const char *message;
} mistakes[] = {
    {"exit(0);", "workload mine called exit(0)"},
    {"*(volatile int *)NULL = 1;", "workload mine crashed"},
    {"cw_app_send(app, span, 2, 0);", "ranks are 0 to 1"},
};

START_TEST(a_broken_workload_is_bad_input) {
    g_autoptr(command) ran = check_workload(mistakes[_i].body);
    ASSERT_STATUS(ran, 2);
    ASSERT_CONTAINS(ran->err, mistakes[_i].message);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, what_it_prints_stays_out_of_the_answer);
    tcase_add_loop_test(tests, a_wrong_program_is_a_finding, 0, G_N_ELEMENTS(findings));
    tcase_add_loop_test(tests, a_broken_workload_is_bad_input, 0, G_N_ELEMENTS(mistakes));
}
