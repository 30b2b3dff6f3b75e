#include "tests/analysis/support_analysis.h"

#include <string.h>

#define SWEEP_IN(folder, ...)                                                                      \
    CAUSEWAY_IN(folder, "sweep", ACROSS_SOCKETS, "--size=1..300000", "--format=json", __VA_ARGS__)

static void write_shards(const char *folder) {
    for (int number = 1; number <= 4; number++) {
        g_autofree char *shard = g_strdup_printf("--shard=%d/4", number);
        g_autoptr(command) ran = SWEEP_IN(folder, shard, "--output={shard}.json");
        ck_assert_int_le(ran->status, 1);
    }
}

START_TEST(four_shards_merge_to_the_whole) {
    const char *folder = test_folder();
    write_shards(folder);
    g_autoptr(command) whole = SWEEP_IN(folder, "--jobs=1");
    g_autoptr(command) merged =
        CAUSEWAY_IN(folder, "merge", "3.json", "1.json", "4.json", "2.json", "--format=json");
    ASSERT_STATUS(whole, 1);
    ASSERT_STATUS(merged, 1);
    ck_assert_msg(json_equal(merged->json, whole->json), "the merged document differs");

    g_autoptr(command) text = CAUSEWAY_IN(folder, "merge", "1.json", "2.json", "3.json", "4.json");
    ASSERT_CONTAINS(text->out, "262145  270336  race");
    g_autoptr(command) missing = CAUSEWAY_IN(folder, "merge", "1.json", "2.json", "4.json");
    ASSERT_STATUS(missing, 2);
    ASSERT_CONTAINS(missing->err, "missing shard 3");
    g_autoptr(command) other = SWEEP_IN(folder, "--shard=3/4", "--seed=7", "--output=3.json");
    g_autoptr(command) mixed = CAUSEWAY_IN(folder, "merge", "1.json", "2.json", "3.json", "4.json");
    ASSERT_STATUS(mixed, 2);
    ASSERT_CONTAINS(mixed->err, "mismatched");
}
END_TEST

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (const char *end = strchr(text, '\n'); end != NULL; end = strchr(end + 1, '\n')) {
        count++;
    }
    return count;
}

/* A journal that stops in the middle of a line is what a kill leaves. */
START_TEST(a_sweep_resumes_from_its_journal) {
    const char *folder = test_folder();
    g_autofree char *path = g_build_filename(folder, "journal", NULL);
    g_autofree char *journal = NULL;
    g_autofree char *resumed_journal = NULL;
    g_autoptr(command) whole = SWEEP_IN(folder, "--journal=journal");
    ck_assert(g_file_get_contents(path, &journal, NULL, NULL));
    const size_t lines = count_lines(journal);
    ck_assert_uint_gt(lines, 100);
    journal[strlen(journal) / 2] = '\0';
    test_write_file(folder, "journal", journal);

    g_autoptr(command) resumed = SWEEP_IN(folder, "--journal=journal");
    ASSERT_STATUS(resumed, 1);
    ck_assert_msg(json_equal(resumed->json, whole->json), "the resumed document differs");
    ck_assert(g_file_get_contents(path, &resumed_journal, NULL, NULL));
    ck_assert_uint_ge(count_lines(resumed_journal), lines);
    ck_assert_uint_le(count_lines(resumed_journal), lines + 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, four_shards_merge_to_the_whole);
    tcase_add_test(tests, a_sweep_resumes_from_its_journal);
}
