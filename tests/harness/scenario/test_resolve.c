#include "tests/harness/scenario/support_scenario.h"

static const cw_parameter path_parameters[] = {
    {.name = "limit",
     .type = CW_SIZE,
     .summary = "header included",
     .value = 100,
     .minimum = 56,
     .aliases = CW_NAMES("LIB_LIMIT")},
    {.name = "window", .type = CW_COUNT, .value = 1},
    {0},
};
static const cw_parameter other_default[] = {{.name = "window", .type = CW_COUNT, .value = 9}, {0}};
static const cw_parameter untyped[] = {{.name = "limit"}, {0}};
static const cw_parameter below_minimum[] = {{.name = "slots", .type = CW_COUNT, .minimum = 1},
                                             {0}};

static const cw_path path = {.version = CW_VERSION, .name = "one", .parameters = path_parameters};
static const cw_path clashing = {.version = CW_VERSION, .name = "two", .parameters = other_default};
static const cw_protocol protocol = {.version = CW_VERSION,
                                     .name = "mine",
                                     .paths = CW_PATHS(&path, &clashing),
                                     .parameters = other_default};

static struct scenario *scenario;
static struct run *run;

static void begin(void) {
    scenario = scenario_new();
    scenario->protocol = &protocol;
}

static void end(void) {
    run_free(g_steal_pointer(&run));
    scenario_free(scenario);
}

static void resolve(void) {
    g_autoptr(GError) error = NULL;
    run = scenario_resolve(scenario, &error);
    ASSERT_NO_ERROR(error);
}

static void assert_refused(const char *part) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(scenario_resolve(scenario, &error));
    ck_assert_int_eq(error->code, EXIT_BAD_INPUT);
    ASSERT_CONTAINS(error->message, part);
}

START_TEST(fills_in_defaults) {
    resolve();
    ck_assert_str_eq(run->name, "mine send 1MiB on two-gpu-ib at 0,1");
    ck_assert_uint_eq(values_find(run->parameters, "limit")->number, 100);
    ck_assert_uint_eq(values_find(run->parameters, "window")->number, 9);
    ck_assert_uint_eq(run->nodes[0].shm_size, 8 * CW_GIB);
    ck_assert_uint_eq(run->nodes[0].bar1_size, 256 * CW_MIB);
    ck_assert(run->nodes[0].nic_interop && run->nodes[0].gpudirect_rdma);
    ck_assert_uint_eq(run->fault_calls, FAULT_REGISTER | FAULT_OPEN | FAULT_ALLOCATE);
}
END_TEST

START_TEST(a_bare_key_is_the_protocols_first) {
    scenario_set(scenario, "window", "2");
    scenario_set(scenario, "Workload.window", "3");
    scenario_set(scenario, "limit", "1k");
    scenario_set(scenario, "lib_limit", "2k");
    scenario_set_default(scenario, "window", "64");
    scenario_set(scenario, "fault_calls", "open, allocate");
    resolve();
    ck_assert_uint_eq(values_find(run->parameters, "window")->number, 2);
    ck_assert_uint_eq(values_find(run->arguments, "window")->number, 3);
    ck_assert_uint_eq(values_find(run->parameters, "limit")->number, 2048);
    ck_assert_uint_eq(run->fault_calls, FAULT_OPEN | FAULT_ALLOCATE);
}
END_TEST

START_TEST(one_nodes_value_wins_over_that_for_all) {
    scenario_choose(scenario, SCENARIO_PLACE, "0:0, 1:1, 2:0");
    scenario_set(scenario, "node1.shm_size", "1MiB");
    scenario_set(scenario, "shm_size", "2MiB");
    scenario_set(scenario, "node2.CUDA_NIC_INTEROP", "0");
    resolve();
    ck_assert_int_eq(run->node_count, 3);
    ck_assert_int_eq(run->places[1].gpu, 1);
    ck_assert_uint_eq(run->nodes[0].shm_size, 2 * CW_MIB);
    ck_assert_uint_eq(run->nodes[1].shm_size, CW_MIB);
    ck_assert(run->nodes[1].nic_interop && !run->nodes[2].nic_interop);
}
END_TEST

START_TEST(a_flag_wins_over_all_that_a_file_says) {
    scenario_choose(scenario, SCENARIO_PLACE, "0:0,1:0");
    scenario_set_list(scenario, "node1.nic_interop", CW_NAMES("off"), "s.yaml:2", true);
    scenario_set_list(scenario, "limit", CW_NAMES("64", "128"), "s.yaml:3", true);
    scenario_set(scenario, "nic_interop", "on");
    scenario_set(scenario, "limit", "256");
    resolve();
    ck_assert(run->nodes[1].nic_interop);
    ck_assert_uint_eq(values_find(run->parameters, "limit")->number, 256);
}
END_TEST

START_TEST(peer_access_overrides_the_topology) {
    scenario_choose(scenario, SCENARIO_TOPOLOGY, "dual-ioh");
    scenario_choose(scenario, SCENARIO_PLACE, "0:0,1:0,2:0");
    scenario_set(scenario, "node1.peer_access", "all");
    scenario_set(scenario, "node2.peer_access", "none");
    resolve();
    ck_assert(run_gpus_are_peers(run, 0, 0, 1) && !run_gpus_are_peers(run, 0, 0, 2));
    ck_assert(run_gpus_are_peers(run, 1, 0, 2));
    ck_assert(!run_gpus_are_peers(run, 2, 0, 1) && run_gpus_are_peers(run, 2, 1, 1));
}
END_TEST

START_TEST(a_copy_is_independent) {
    scenario_set(scenario, "limit", "64");
    struct scenario *copy = scenario_copy(scenario);
    scenario_set(copy, "limit", "128");
    scenario_choose_size(copy, 8);
    scenario_free(copy);
    resolve();
    ck_assert_uint_eq(values_find(run->parameters, "limit")->number, 64);
    ck_assert_uint_eq(run->size, CW_MIB);
}
END_TEST

static const char *const bad_settings[][3] = {
    {"limt", "64", "did you mean 'limit'"},
    {"limit", "40", "must be at least 56 (header included)"},
    {"machine.limit", "64", "unknown machine setting"},
    {"protocl.limit", "64", "did you mean 'protocol'"},
    {"node1.shm_size", "1", "no node 1"},
    {"node0.faults", "1", "whole run"},
    {"peer_access", "non", "did you mean 'none'"},
    {"fault_calls", "register,opn", "did you mean 'open'"},
    {"nic_interop", "2", "neither true nor false"},
    {"iterations", "", "not a whole number"},
};

START_TEST(refuses_a_bad_setting) {
    scenario_set(scenario, bad_settings[_i][0], bad_settings[_i][1]);
    assert_refused(bad_settings[_i][2]);
}
END_TEST

static const struct {
    cw_protocol protocol;
    const char *message;
} bad_protocols[] = {
    {{.name = "p", .paths = CW_PATHS(&path)}, "needs .version"},
    {{.version = CW_VERSION + 1, .name = "p", .paths = CW_PATHS(&path)}, "written for version"},
    {{.version = CW_VERSION, .paths = CW_PATHS(&path)}, "no .name"},
    {{.version = CW_VERSION, .name = "p"}, "no paths"},
    {{.version = CW_VERSION, .name = "p", .paths = CW_PATHS(&path, &path)}, "two paths are named"},
    {{.version = CW_VERSION, .name = "p", .paths = CW_PATHS(&path, &clashing)},
     "different types or"},
    {{.version = CW_VERSION, .name = "p", .paths = CW_PATHS(&path), .parameters = untyped},
     ".type"},
    {{.version = CW_VERSION, .name = "p", .paths = CW_PATHS(&path), .parameters = below_minimum},
     "defaults to 0, but must be at least 1"},
};

START_TEST(refuses_a_bad_descriptor) {
    scenario->protocol = &bad_protocols[_i].protocol;
    assert_refused(bad_protocols[_i].message);
}
END_TEST

START_TEST(a_range_has_bounds_but_is_no_run) {
    uint64_t from = 0;
    uint64_t to = 0;
    scenario_choose(scenario, SCENARIO_SIZE, "1 .. 1.5MiB");
    ck_assert(scenario_size_range(scenario, &from, &to, NULL));
    ck_assert_uint_eq(from, 1);
    ck_assert_uint_eq(to, 1536 * CW_KIB);
    assert_refused("range is for sweep");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, fills_in_defaults);
    tcase_add_test(tests, a_bare_key_is_the_protocols_first);
    tcase_add_test(tests, one_nodes_value_wins_over_that_for_all);
    tcase_add_test(tests, a_flag_wins_over_all_that_a_file_says);
    tcase_add_test(tests, peer_access_overrides_the_topology);
    tcase_add_test(tests, a_copy_is_independent);
    tcase_add_loop_test(tests, refuses_a_bad_setting, 0, G_N_ELEMENTS(bad_settings));
    tcase_add_loop_test(tests, refuses_a_bad_descriptor, 0, G_N_ELEMENTS(bad_protocols));
    tcase_add_test(tests, a_range_has_bounds_but_is_no_run);
}
