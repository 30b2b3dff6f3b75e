#include "tests/cli/support_cli.h"

#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>

static const char *folder;

static void write_shard(const char *shard, const char *output, const char *flag) {
    g_autoptr(command) ran = CAUSEWAY_IN(folder, "check", "s.yaml", "--format=json", "--shard",
                                         shard, "--output", output, flag);
    ck_assert_msg(ran->status <= 1, "%s", ran->err);
}

static void write_four_shards(void) {
    folder = test_folder();
    test_write_file(folder, "s.yaml", MIXED_SCENARIO);
    for (int number = 1; number <= 4; number++) {
        g_autofree char *shard = g_strdup_printf("%d/4", number);
        write_shard(shard, "{shard}.json", NULL);
    }
}

START_TEST(four_shards_merge_to_the_unsharded_result) {
    write_four_shards();
    g_autoptr(command) whole = CAUSEWAY_IN(folder, "check", "s.yaml", "--format=json");
    g_autoptr(command) merged =
        CAUSEWAY_IN(folder, "merge", "3.json", "1.json", "4.json", "2.json", "--format=json");
    ASSERT_STATUS(merged, 1);
    assert_same_results(merged, whole);
    g_autoptr(command) text = CAUSEWAY_IN(folder, "merge", "1.json", "2.json", "3.json", "4.json");
    ASSERT_CONTAINS(text->out, "8 runs: 6 passed, 2 FAILED");
}
END_TEST

static void assert_refused(const char *fourth, const char *message) {
    g_autoptr(command) ran = CAUSEWAY_IN(folder, "merge", "1.json", "2.json", "3.json", fourth);
    ASSERT_STATUS(ran, 2);
    ASSERT_CONTAINS(ran->err, message);
    ck_assert_str_eq(ran->out, "");
}

START_TEST(a_bad_set_of_shards_is_never_a_result) {
    write_four_shards();
    assert_refused(NULL, "missing shard 4 of 4");
    assert_refused("2.json", "repeated shard: 2 of 4");
    write_shard("4/5", "other.json", NULL);
    assert_refused("other.json", "mismatched shard");
    write_shard("4/4", "other.json", "--set=eager_limit=64");
    assert_refused("other.json", "mismatched shard");
    test_write_file(folder, "other.json", "{\"schema\": 1, \"results\": [");
    assert_refused("other.json", "not valid JSON");

    g_autofree char *path = g_build_filename(folder, "4.json", NULL);
    json_auto_t *shard = json_load_file(path, 0, NULL);
    json_array_remove(json_object_get(shard, "results"), 1);
    json_dump_file(shard, path, 0);
    assert_refused("4.json", "index 7 is missing");
}
END_TEST

START_TEST(srun_picks_the_shard_but_a_batch_script_does_not) {
    const char *path = test_write_file(test_folder(), "s.yaml", MIXED_SCENARIO);
    g_autoptr(command) step = COMMAND_IN(NULL, "env", "SLURM_PROCID=2", "SLURM_STEP_NUM_TASKS=4",
                                         TEST_PROGRAM, "check", path, "--format=json");
    ck_assert_int_eq(command_integer(step, "shard.number"), 3);
    ck_assert_int_eq(command_integer(step, "results.1.index"), 6);
    g_autoptr(command) script = COMMAND_IN(NULL, "env", "SLURM_PROCID=0", "SLURM_NTASKS=4",
                                           TEST_PROGRAM, "check", path, "--format=json");
    ck_assert_uint_eq(json_array_size(command_json(script, "results")), 8);
}
END_TEST

/* Runs a check whose second scenario never ends, and kills it once the first is in the journal. */
static void kill_midway(void) {
    const char *const arguments[] = {TEST_PROGRAM,    "check",    "quick.yaml",
                                     "endless.yaml",  "--jobs=1", "--journal=journal",
                                     "--timeout=100", NULL};
    g_autofree char *path = g_build_filename(folder, "journal", NULL);
    GPid pid = 0;
    ck_assert(g_spawn_async(folder, (char **)arguments, NULL,
                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                G_SPAWN_STDERR_TO_DEV_NULL,
                            NULL, NULL, &pid, NULL));
    for (bool kept = false; !kept;) {
        g_autofree char *text = NULL;
        g_usleep(G_USEC_PER_SEC / 100);
        ck_assert_int_eq(waitpid(pid, NULL, WNOHANG), 0);
        kept = g_file_get_contents(path, &text, NULL, NULL) && g_str_has_suffix(text, "}}");
    }
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

START_TEST(a_killed_check_resumes_and_an_edit_is_checked_again) {
    folder = folder_with_moody();
    test_write_file(folder, "quick.yaml", "protocol: moody.c\nsize: 8\n");
    test_write_file(folder, "endless.yaml", ENDLESS_SCENARIO);
    kill_midway();
    g_autoptr(command) resumed =
        CAUSEWAY_IN(folder, "check", "quick.yaml", "endless.yaml", "--journal=journal",
                    "--max-states=1000", "--format=json");
    ASSERT_STATUS(resumed, 3);
    ck_assert_str_eq(command_string(resumed, "results.0.verdict"), "pass");
    ck_assert_msg(strstr(resumed->err, "chatter") == NULL, "the protocol ran again");

    g_autoptr(command) edit = COMMAND_IN(folder, "sed", "-i", "s/FAILS = 13/FAILS = 8/", "moody.c");
    g_autoptr(command) edited = CAUSEWAY_IN(folder, "check", "quick.yaml", "--journal=journal");
    ASSERT_STATUS(edited, 1);
    ASSERT_CONTAINS(edited->out, "assertion: unlucky size");
    ASSERT_CONTAINS(edited->err, "chatter");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, four_shards_merge_to_the_unsharded_result);
    tcase_add_test(tests, a_bad_set_of_shards_is_never_a_result);
    tcase_add_test(tests, srun_picks_the_shard_but_a_batch_script_does_not);
    tcase_add_test(tests, a_killed_check_resumes_and_an_edit_is_checked_again);
}
