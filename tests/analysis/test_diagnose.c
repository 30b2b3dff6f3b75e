#include "harness/record/json.h"
#include "tests/analysis/support_analysis.h"

#include <string.h>

#define DIAGNOSE(...) CAUSEWAY("diagnose", "--format=json", __VA_ARGS__)

/* Every cure as `spelling category`, between semicolons. */
static char *cures_of(const command *ran) {
    return g_strconcat("; ", TABLE(ran, "cures", "spelling", "category"), ";", NULL);
}

static const struct {
    const char *file;
    const char *cures[6];
    const char *no_help;
} incidents[] = {
    {INCIDENT("a-ipc-across-hubs/failure.yaml"),
     {"btl_smcuda_eager_limit=72 tuning", "btl_smcuda_use_cuda_ipc=0 tuning",
      "--place 1,0 placement", "peer_check=handshake design"},
     "btl_smcuda_use_cuda_ipc_same_gpu=0"},
    {INCIDENT("a-ipc-across-hubs/failure-pool-too-large.yaml"),
     {"btl_smcuda_eager_limit=10789541 tuning", "shm_size=1532518KiB machine"},
     "peer_check=handshake"},
    {INCIDENT("b-wrong-allgather/unordered-producer/failure.yaml"),
     {"recv_memory=host application", "btl_smcuda_use_cuda_ipc=0 tuning",
      "producer_sync=event design"},
     "barrier=true"},
    {INCIDENT("b-wrong-allgather/stale-mapping/failure.yaml"),
     {"recv_memory=host application", "btl_smcuda_use_cuda_ipc=0 tuning",
      "cache_key=handle design"},
     "barrier=true"},
    {INCIDENT("c-init-hang/failure.yaml"),
     {"--place 1,0,2 placement", "use_cuda_ipc=false tuning", "ipc_setup=all_ranks design"},
     "barrier=true"},
    {INCIDENT("d-wrong-halos/failure.yaml"),
     {"MV2_USE_SHARED_MEM=0 tuning", "MV2_USE_GPUDIRECT_LOOPBACK=0 tuning",
      "loopback_limit=1247 tuning", "--place 9,8 placement", "completion=all_chunks design"},
     "MV2_CUDA_NONBLOCKING_STREAMS=0"},
    {INCIDENT("e-crash-on-several-nodes/failure.yaml"),
     {"CUDA_NIC_INTEROP=1 machine", "--place 0,0,1,1 placement"},
     "barrier=true"},
};

START_TEST(it_finds_the_workarounds_of_each_incident) {
    g_autoptr(command) ran = DIAGNOSE(incidents[_i].file);
    ASSERT_STATUS(ran, 1);
    g_autofree char *cures = cures_of(ran);
    for (const char *const *cure = incidents[_i].cures; *cure != NULL; cure++) {
        g_autofree char *whole = g_strconcat("; ", *cure, ";", NULL);
        ASSERT_CONTAINS(cures, whole);
    }
    ASSERT_CONTAINS(TABLE(ran, "no_help", "spelling"), incidents[_i].no_help);
    ck_assert_ptr_null(strstr(cures, incidents[_i].no_help));
}
END_TEST

START_TEST(every_cure_passes_when_it_is_pasted) {
    g_autoptr(command) ran = DIAGNOSE(ACROSS_HUBS, "--size=5000");
    const json_t *cures = command_json(ran, "cures");
    ASSERT_CONTAINS(TABLE(ran, "cures", "set"), "{\"use_cuda_ipc\":false}");
    ASSERT_CONTAINS(TABLE(ran, "cures", "set"), "{\"eager_limit\":5056}");
    for (size_t i = 0; i < json_array_size(cures); i++) {
        const char *place = json_text_at(json_array_get(cures, i), "place");
        const char *spelling = json_text_at(json_array_get(cures, i), "spelling");
        g_autoptr(command) checked =
            CAUSEWAY("check", ACROSS_HUBS, "--size=5000", place != NULL ? "--place" : "--set",
                     place != NULL ? place : spelling);
        ASSERT_STATUS(checked, 0);
    }
}
END_TEST

START_TEST(a_machine_setting_is_changed_on_every_node) {
    g_autoptr(command) ran =
        DIAGNOSE("--protocol=mvapich", "--place=0:0,1:0", "--set=node1.nic_interop=false");
    ASSERT_CONTAINS(TABLE(ran, "cures", "set"), "{\"nic_interop\":true}");
}
END_TEST

START_TEST(a_limit_is_tried_in_both_directions) {
    g_autoptr(command) ran = DIAGNOSE(PICKY, "--size=3011");
    g_autofree char *cures = cures_of(ran);
    ASSERT_CONTAINS(cures, "; block_size=3011 tuning;");
    ASSERT_CONTAINS(cures, "; block_size=2986 tuning;");
    ASSERT_CONTAINS(cures, "; header=9 tuning;");
}
END_TEST

START_TEST(a_change_that_is_not_proved_is_no_cure) {
    g_autoptr(command) ran = DIAGNOSE(ACROSS_HUBS, "--size=4MiB", "--max-states=100");
    ASSERT_CONTAINS(TABLE(ran, "undecided", "spelling"), "btl_smcuda_use_cuda_ipc=0");
    ck_assert_ptr_null(strstr(TABLE(ran, "cures", "spelling"), "btl_smcuda_use_cuda_ipc=0"));
}
END_TEST

START_TEST(there_may_be_nothing_to_cure) {
    g_autoptr(command) passing = CAUSEWAY("diagnose", ACROSS_HUBS, "--size=8");
    ASSERT_STATUS(passing, 0);
    ASSERT_CONTAINS(passing->out, "nothing to cure");
    g_autoptr(command) bounded = DIAGNOSE("--protocol=pipeline", "--max-states=2");
    ASSERT_STATUS(bounded, 3);
    g_autoptr(command) several = DIAGNOSE(INCIDENT("c-init-hang"));
    ASSERT_STATUS(several, 2);
    ASSERT_CONTAINS(several->err, "one scenario");
}
END_TEST

START_TEST(cures_with_no_prediction_say_why) {
    g_autoptr(command) ran = CAUSEWAY("diagnose", INCIDENT("c-init-hang/failure.yaml"));
    ASSERT_CONTAINS(ran->out, "unranked");
    ASSERT_CONTAINS(ran->out, "Unranked, with no prediction: ");
    ASSERT_CONTAINS(strstr(ran->out, "Design fixes"), "ipc_setup=all_ranks");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_finds_the_workarounds_of_each_incident, 0,
                        G_N_ELEMENTS(incidents));
    tcase_add_test(tests, every_cure_passes_when_it_is_pasted);
    tcase_add_test(tests, a_machine_setting_is_changed_on_every_node);
    tcase_add_test(tests, a_limit_is_tried_in_both_directions);
    tcase_add_test(tests, a_change_that_is_not_proved_is_no_cure);
    tcase_add_test(tests, there_may_be_nothing_to_cure);
    tcase_add_test(tests, cures_with_no_prediction_say_why);
}
