#include "harness/record/run_json.h"
#include "harness/scenario/file.h"
#include "tests/harness/scenario/support_scenario.h"

#include <string.h>
#include <unistd.h>

static const char clean[] = "protocol: smcuda\ntopology: dual-ioh\nplace: 2,0\nsize: 4096\n"
                            "set:\n  use_cuda_ipc: false\n  peer_check: none\n";

static const char *const as_saved[] = {
    "\xEF\xBB\xBFprotocol: smcuda\r\ntopology: dual-ioh\r\nplace: 2,0\r\nsize: 4096\r\n"
    "set:\r\n  use_cuda_ipc: false\r\n  peer_check: none",
    "Protocol: SMCUDA\nTOPOLOGY: Dual-IOH\nplace: [2, 0]\nSize: 4 KiB\n"
    "SET:\n  Use-CUDA-IPC: No\n  peer_check: NONE\n",
    "---\nschema: 1 # a comment\nsummary:\nprotocol: 'smcuda'\ntopology: dual-ioh\nplace: \"0:2, "
    "0:0\"\n"
    "size: [4k]\nset: {protocol: {btl_smcuda_use_cuda_ipc: off, peer_check: none}}\n---\n",
    "{\"protocol\": \"smcuda\", \"topology\": \"dual-ioh\", \"place\": [[2, 0]], \"size\": 4096,"
    " \"set\": {\"use_cuda_ipc\": 0, \"peer_check\": \"none\"}}",
};

static void assert_same_as_clean(struct run *run) {
    struct run *wanted = run_of_text(clean);
    json_auto_t *identity = run_identity(run);
    json_auto_t *wanted_identity = run_identity(wanted);
    ck_assert(json_equal(identity, wanted_identity));
    ck_assert_uint_eq(values_find(run->parameters, "use_cuda_ipc")->number, 0);
    run_free(wanted);
    run_free(run);
}

START_TEST(a_file_as_saved_gives_the_clean_files_run) {
    assert_same_as_clean(run_of_text(as_saved[_i]));
}
END_TEST

START_TEST(reads_utf16) {
    gsize size = 0;
    g_autofree char *bytes = g_convert(clean, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    g_autoptr(GPtrArray) singles = singles_of_text(bytes, size, NULL);
    ck_assert_ptr_nonnull(singles);
    assert_same_as_clean(scenario_resolve(g_ptr_array_index(singles, 0), NULL));
}
END_TEST

static const char *const refused[][2] = {
    {"# nothing\n", "s.yaml:1: the file holds no scenario"},
    {"protocol: smcuda\ntopolgy: x\n", "s.yaml:2: unknown key 'topolgy'; did you mean 'topology'"},
    {"size: 1\nprotocol: smcud\n", "s.yaml:2: unknown protocol 'smcud'; did you mean 'smcuda'"},
    {"protocol: smcuda\nworkload: rng\n", "s.yaml:2: unknown workload 'rng'; did you mean 'ring'"},
    {"protocol: smcuda\nset:\n  eager_limt: 64\n", "s.yaml:3: unknown parameter 'eager_limt'"},
    {"protocol: smcuda\nset:\n\n  eager_limit: 40\n", "s.yaml:4: eager_limit is 40"},
    {"size: 1\nSize: 2\n", "s.yaml:2: duplicate key 'Size'; it is also on line 1"},
    {"protocol: smcuda\nset:\n  eager_limit: 64\n  btl_smcuda_eager_limit: 99\n",
     "s.yaml:4: duplicate key"},
    {"protocol: smcuda\nplace: 0,7\n", "s.yaml:2: place: there is no GPU 7"},
    {"protocol: smcuda\nplace: 0,1:0\n", "for every rank or for none"},
    {"protocol: smcuda\nplace: 0\n", "needs at least 2 ranks"},
    {"protocol: smcuda\nplace: 0:0,9999:0\n", "limit of 256 nodes"},
    {"protocol: smcuda\nsize: 4,096\n", "s.yaml:2: '4,096' is ambiguous"},
    {"protocol: smcuda\nsize: 2TiB\n", "beyond the limit"},
    {"protocol: smcuda\nsize: []\n", "empty list"},
    {"protocol:\n", "'protocol' has no value"},
    {"size: 8\n", "s.yaml: no protocol"},
    {"size: 1\nname:\u00a0x\nseed: 1\n", "no-break spaces"},
    {"schema: 2\n", "reads schema 1"},
    {"set:\n\tslots: 1\n", "not tabs"},
    {"size: 1\nname: caf\xE9\n", "s.yaml:2: "},
    {"expect: {verdict: pass, kinds: [race]}\n", "go with the verdict 'fail'"},
    {"expect:\n  kinds: [rase]\n", "s.yaml:2: unknown verdict or finding kind 'rase'"},
    {"expect:\n  cuda:\n    host: pass\n", "s.yaml:3: unknown key 'host'"},
    {"size: &a [*a]\n", "names no anchor"},
    {"size: [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]\n", "limit of 16 levels"},
    {"a: &a [x,x,x,x,x,x,x,x,x]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a]\n"
     "c: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b]\nd: &d [*c,*c,*c,*c,*c,*c,*c,*c,*c]\n"
     "e: &e [*d,*d,*d,*d,*d,*d,*d,*d,*d]\n",
     "s.yaml:5: more than the limit of 20000 items"},
    {"size: &n [1,2,3,4,5,6,7,8,9,10,11]\nseed: *n\nset: {a: *n, b: *n}\n", "limit of 10000 runs"},
};

START_TEST(a_refusal_names_the_line_and_the_cause) {
    g_autofree char *message = refusal_of_text(refused[_i][0]);
    ASSERT_CONTAINS(message, refused[_i][1]);
}
END_TEST

START_TEST(lists_make_a_matrix) {
    static const char text[] = "protocol: pipeline\nplace: [[0, 1], '1,0']\nsize: 8,16\n"
                               "set: {slots: [1, 2, 3], fault_calls: [open, register]}\n";
    g_autoptr(GPtrArray) singles = singles_of_text(text, strlen(text), NULL);
    ck_assert_uint_eq(singles->len, 12);
    struct run *run = scenario_resolve(g_ptr_array_index(singles, 7), NULL);
    ck_assert_str_eq(run->name, "s [place=1,0 size=8 slots=2]");
    ck_assert_int_eq(run->places[0].gpu, 1);
    ck_assert_uint_eq(values_find(run->parameters, "slots")->number, 2);
    ck_assert_uint_eq(run->fault_calls, FAULT_OPEN | FAULT_REGISTER);
    run_free(run);
}
END_TEST

START_TEST(an_expectation_may_differ_by_back_end) {
    static const char text[] = "expect:\n  host: any\n  kinds: [race, Wrong_Data]\n"
                               "  cuda: {kind: api-error, code: 217}\n";
    static const char *const wanted[] = {"fail,race,wrong-data", "any", "fail,api-error,217"};
    g_autoptr(GPtrArray) singles = singles_of_text(text, strlen(text), NULL);
    const struct scenario *scenario = g_ptr_array_index(singles, 0);
    for (size_t backend = 0; backend < BACKEND_KIND_COUNT; backend++) {
        g_autofree char *found = expectation_format(&scenario->expect[backend]);
        ck_assert_str_eq(found, wanted[backend]);
    }
}
END_TEST

START_TEST(a_folder_is_read_in_order_with_paths_relative_to_each_file) {
    const char *folder = test_folder();
    test_write_file(folder, "b.YML", "protocol: fifo\n---\nprotocol: smcuda\n");
    test_write_file(folder, "a dossier é/s.yaml", "protocol: ../p.c\ntopology: mon nœud\n");
    test_write_file(folder, "a dossier é/mon nœud", "");
    test_write_file(folder, "._b.yaml", "\x01");
    test_write_file(folder, "notes.txt", "[");
    g_autofree char *loop = g_build_filename(folder, "loop", NULL);
    ck_assert_int_eq(symlink(".", loop), 0);

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) scenarios = scenario_array_new();
    scenario_load(folder, scenarios, &error);
    ASSERT_NO_ERROR(error);
    ck_assert_uint_eq(scenarios->len, 3);
    const struct scenario *first = g_ptr_array_index(scenarios, 0);
    const struct scenario *last = g_ptr_array_index(scenarios, 2);
    ck_assert_str_eq(scenario_chosen(first, SCENARIO_PROTOCOL) + strlen(folder),
                     "/a dossier é/../p.c");
    ck_assert_str_eq(scenario_chosen(first, SCENARIO_TOPOLOGY) + strlen(folder),
                     "/a dossier é/mon nœud");
    ck_assert_str_eq(last->name + strlen(folder), "/b#2");
}
END_TEST

START_TEST(refuses_an_empty_folder_and_an_endless_file) {
    g_autoptr(GPtrArray) scenarios = scenario_array_new();
    g_autoptr(GError) error = NULL;
    ck_assert(!scenario_load(test_folder(), scenarios, &error));
    ASSERT_CONTAINS(error->message, "holds no scenario");
    g_clear_error(&error);
    ck_assert(!scenario_load("/dev/zero", scenarios, &error));
    ASSERT_CONTAINS(error->message, "larger than the limit");
}
END_TEST

START_TEST(mangled_files_give_a_run_or_a_message) {
    static const char seed[] = "schema: 1\nname: x\nprotocol: [smcuda, fifo]\ntopology: dual-ioh\n"
                               "place: [[0:0, 1:2]]\nsize: &s 4 KiB\nset:\n  shm_size: *s\n"
                               "  node1: {nic_interop: no}\n  fault_calls: [open]\n"
                               "expect:\n  kinds: [race]\n  code: 217\n  cuda: {verdict: any}\n";
    static const char *const words[] = {"[",  "]",   "{",           "}",   ": ", ",",  "\n",
                                        "  ", "&a ", "*a ",         "*s ", "\"", "- ", "\n---\n",
                                        "..", "0",   "99999999999", "? ",  "é",  NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned accepted = 0;
    const unsigned rounds = fuzz_rounds(10000);
    for (unsigned round = 0; round < rounds; round++) {
        g_autoptr(GString) text = g_string_new(seed);
        g_autoptr(GError) error = NULL;
        mutate_text(random, words, text);
        g_autoptr(GPtrArray) singles = singles_of_text(text->str, text->len, &error);
        struct run *run =
            singles != NULL ? scenario_resolve(g_ptr_array_index(singles, 0), &error) : NULL;
        if ((run == NULL) == (error == NULL) ||
            (error != NULL && !g_str_has_prefix(error->message, "s.yaml"))) {
            ck_abort_msg("round %u: %s", round, error != NULL ? error->message : "no message");
        }
        accepted += run != NULL;
        run_free(run);
    }
    ck_assert(accepted > 0 && accepted < rounds);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_file_as_saved_gives_the_clean_files_run, 0,
                        G_N_ELEMENTS(as_saved));
    tcase_add_test(tests, reads_utf16);
    tcase_add_loop_test(tests, a_refusal_names_the_line_and_the_cause, 0, G_N_ELEMENTS(refused));
    tcase_add_test(tests, lists_make_a_matrix);
    tcase_add_test(tests, an_expectation_may_differ_by_back_end);
    tcase_add_test(tests, a_folder_is_read_in_order_with_paths_relative_to_each_file);
    tcase_add_test(tests, refuses_an_empty_folder_and_an_endless_file);
    tcase_add_test(tests, mangled_files_give_a_run_or_a_message);
}
