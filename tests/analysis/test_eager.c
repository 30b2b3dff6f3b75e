#include "harness/record/json.h"
#include "tests/analysis/support_analysis.h"

#define EAGER(...) CAUSEWAY("eager", "--format=json", __VA_ARGS__)

static int check_limit(json_int_t limit) {
    g_autofree char *setting = g_strdup_printf("--set=eager_limit=%lld", limit);
    g_autoptr(command) ran =
        CAUSEWAY("check", ACROSS_HUBS, "--size=1MiB", "--set=shm_size=1400MiB", setting);
    return ran->status;
}

START_TEST(safe_limits_lie_between_a_broken_rendezvous_and_the_pool) {
    g_autoptr(command) ran = EAGER(ACROSS_HUBS, "--size=1MiB", "--set=shm_size=1400MiB");
    ASSERT_STATUS(ran, 0);
    ck_assert_str_eq(TABLE(ran, "placements.0.unsafe", "cause"), "header; rendezvous; memory");
    ck_assert_int_eq(command_integer(ran, "placements.0.unsafe.0.to"), 55);
    ck_assert_int_eq(command_integer(ran, "placements.0.safe.0.0"), (1 << 20) + 56);
    const json_int_t highest = command_integer(ran, "placements.0.safe.0.1");
    ck_assert_int_eq(check_limit(highest), 0);
    ck_assert_int_eq(check_limit(highest + 1), 1);
    ck_assert_str_eq(command_string(ran, "placements.0.setting"), "btl_smcuda_eager_limit=1048632");
}
END_TEST

START_TEST(memory_follows_the_pools_formula) {
    g_autoptr(command) ran = EAGER(ACROSS_HUBS, "--size=8", "--place=0,1,2", "--workload=ring");
    const json_int_t limit = 4 << 20;
    const json_int_t pool = 3 * (32768 + 70 * (limit + 256) + 8 * (json_int_t)(32768 + 256));
    g_autofree char *row = g_strdup_printf("%lld %lld", limit, pool);
    ASSERT_CONTAINS(TABLE(ran, "placements.0.memory", "limit", "shared_bytes"), row);
    ASSERT_CONTAINS(TABLE(ran, "placements.0.memory", "limit", "shared_bytes"), "4096 67108864");
}
END_TEST

START_TEST(a_program_may_need_its_sends_buffered) {
    g_autoptr(command) ran =
        EAGER("--protocol=mvapich", "--workload=head-to-head", "--place=0,1", "--size=1..3000");
    ASSERT_CONTAINS(TABLE(ran, "placements.0.unsafe", "from", "to", "cause"), "0 2999 buffering");
    ck_assert_int_eq(command_integer(ran, "placements.0.safe.0.0"), 3000);
}
END_TEST

/* Neither end of this range fails, at any limit. */
START_TEST(a_size_inside_the_range_can_make_a_limit_unsafe) {
    g_autoptr(command) ran = EAGER(ACROSS_SOCKETS, "--size=130000..150000");
    ASSERT_CONTAINS(TABLE(ran, "placements.0.unsafe", "to", "cause", "kind"),
                    "139263 rendezvous race");
    ck_assert_int_eq(command_integer(ran, "placements.0.safe.0.0"), 139264);
}
END_TEST

START_TEST(no_limit_may_be_safe) {
    g_autoptr(command) ran =
        CAUSEWAY("eager", ACROSS_HUBS, "--size=16MiB", "--set=shm_size=1400MiB");
    ASSERT_STATUS(ran, 1);
    ASSERT_CONTAINS(ran->out, "No limit is safe for a size of 16MiB.");
    g_autoptr(command) bounded = EAGER(ACROSS_HUBS, "--size=8", "--max-states=1");
    ASSERT_STATUS(bounded, 3);
    ck_assert_str_eq(TABLE(bounded, "placements", "safe", "recommended"), "[] null");
}
END_TEST

START_TEST(each_path_class_has_an_answer) {
    g_autoptr(command) ran =
        EAGER("--protocol=smcuda", "--topology=dual-ioh", "--set=peer_check=none", "--size=100");
    ck_assert_str_eq(TABLE(ran, "placements", "place", "class"), "0,0 X; 0,1 PHB; 0,2 SYS");
    ck_assert_int_eq(command_integer(ran, "placements.1.safe.0.0"), 56);
    ck_assert_int_eq(command_integer(ran, "placements.2.safe.0.0"), 156);
}
END_TEST

START_TEST(a_protocol_without_the_limit_is_told_its_sizes) {
    g_autoptr(command) ran = EAGER("--protocol=pipeline");
    ASSERT_STATUS(ran, 2);
    ASSERT_CONTAINS(ran->err, "--limit; it has chunk_size");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, safe_limits_lie_between_a_broken_rendezvous_and_the_pool);
    tcase_add_test(tests, memory_follows_the_pools_formula);
    tcase_add_test(tests, a_program_may_need_its_sends_buffered);
    tcase_add_test(tests, a_size_inside_the_range_can_make_a_limit_unsafe);
    tcase_add_test(tests, no_limit_may_be_safe);
    tcase_add_test(tests, each_path_class_has_an_answer);
    tcase_add_test(tests, a_protocol_without_the_limit_is_told_its_sizes);
}
