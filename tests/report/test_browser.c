/* The page of findings as a real browser reads it. */
#include "report/html/findings.h"
#include "tests/report/support_records.h"
#include "tests/support/command.h"

#include <string.h>

static unsigned occurrences(const char *text, const char *part) {
    unsigned count = 0;
    for (const char *next = strstr(text, part); next != NULL; next = strstr(next + 1, part)) {
        count++;
    }
    return count;
}

START_TEST(the_browser_finds_the_figures_and_no_script) {
    g_autoptr(GPtrArray) records = sample_records(6);
    g_ptr_array_set_size(records, 1);
    g_autoptr(GString) page = g_string_new(NULL);
    html_append_findings(page, records);
    const char *folder = test_folder();
    g_autofree char *url =
        g_filename_to_uri(test_write_file(folder, "race.html", page->str), NULL, NULL);
    g_autofree char *profile = g_strconcat("--user-data-dir=", folder, NULL);
    g_autoptr(command) ran =
        COMMAND_IN(folder, "chromium", "--headless", "--no-sandbox", "--disable-gpu",
                   "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                   profile, "--dump-dom", url);
    ASSERT_STATUS(ran, 0);
    ASSERT_CONTAINS(ran->out, "<title>race &lt;script&gt;");
    ck_assert_uint_eq(occurrences(ran->out, "<script"), 0);
    ck_assert_uint_eq(occurrences(ran->out, "<g class=\"lane\">"), 4);
    ck_assert_uint_eq(occurrences(ran->out, "<circle class=\"marked\""), 2);
    ck_assert_uint_eq(occurrences(ran->out, "<path class=\"lit unordered\""), 1);
    ck_assert_uint_eq(occurrences(ran->out, "<rect class=\"lit\""), 2);
    ck_assert_uint_ge(occurrences(ran->out, "<path class=\"lit\""), 4);
    ck_assert_uint_eq(occurrences(ran->out, "<mark>"), 2);
    ASSERT_CONTAINS(ran->out, "static struct finding *race(");
}
END_TEST

void add_tests(TCase *tests) {
    g_autofree char *browser = g_find_program_in_path("chromium");
    if (browser == NULL) {
        test_skip("chromium is not installed");
    }
    tcase_add_test(tests, the_browser_finds_the_figures_and_no_script);
}
