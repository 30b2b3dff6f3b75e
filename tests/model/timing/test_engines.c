/* A GPU's engines and the CPU's caches, against times in closed form. */
#include "tests/model/timing/support_timing.h"
#include "tests/support/suite.h"

enum { CHUNK_BYTES = 100000, OUT_US = 25, IN_US = 50, SWITCH_US = 1000, SLICE_US = 20000 };

static struct profile sharing_profile(void) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_CONTEXT_SWITCH_US] = SWITCH_US;
    profile.figures[FIGURE_TIME_SLICE_US] = SLICE_US;
    profile.figures[FIGURE_INLINE_H2D_BYTES] = 24000;
    profile.figures[FIGURE_INLINE_BUSY_BYTES] = 1000;
    profile.figures[FIGURE_INLINE_GBS] = 1e9;
    return profile;
}

static struct scenario *pipeline_of(const char *place, const char *workload, uint64_t size) {
    struct scenario *scenario = scenario_of("pipeline", "two-gpu-ib", place, workload, size);
    scenario_set_number(scenario, "chunk_size", CHUNK_BYTES);
    return scenario;
}

START_TEST(ranks_on_one_gpu_pay_to_switch_contexts) {
    const struct profile profile = sharing_profile();
    const struct timing_point point =
        predict(scenario_of("smcuda", "two-gpu-ib", "0,0", "pingpong", 1000000), &profile);
    ck_assert_double_eq_tol(point.latency_us, SWITCH_US + 1, 1e-3);
}
END_TEST

static const struct {
    uint64_t size;
    double latency_us;
} last_chunks[] = {
    {8000, 2 + SWITCH_US + 4},
    {28000, 7 + 14},
    {CHUNK_BYTES + 8000, OUT_US + IN_US + 4},
    {CHUNK_BYTES + 800, OUT_US + IN_US + SWITCH_US + 0.4},
};

START_TEST(a_small_copy_needs_a_turn_unless_it_follows_a_running_one) {
    const struct profile profile = sharing_profile();
    ck_assert_double_eq_tol(
        predict(pipeline_of("0,0", "pingpong", last_chunks[_i].size), &profile).latency_us,
        last_chunks[_i].latency_us, 1e-3);
}
END_TEST

/* The last chunk's call starts 10 us after that of the one ahead, whose end shows after 11. */
START_TEST(a_copy_that_only_just_follows_one_sometimes_needs_a_turn) {
    struct profile profile = sharing_profile();
    profile.figures[FIGURE_D2H_GBS] = 0.8;
    profile.figures[FIGURE_H2D_GBS] = 100;
    profile.figures[FIGURE_NOTICE_US] = 10;
    profile.figures[FIGURE_STEP_US] = 3;
    double latencies_us[2];
    for (int has_jitter = 0; has_jitter < 2; has_jitter++) {
        profile.figures[FIGURE_JITTER_PERCENT] = has_jitter ? 40 : 0;
        latencies_us[has_jitter] =
            predict(pipeline_of("0,0", "pingpong", CHUNK_BYTES + 8000), &profile).latency_us;
    }
    ck_assert_double_lt(latencies_us[false], SWITCH_US / 5.0);
    ck_assert_double_gt(latencies_us[true], latencies_us[false] + SWITCH_US / 20.0);
    ck_assert_double_lt(latencies_us[true], latencies_us[false] + SWITCH_US / 2.0);
}
END_TEST

/* The second chunk is behind an inline one, so the host does not copy its bytes. */
START_TEST(only_an_idle_stream_gets_a_copy_inline) {
    struct profile profile = sharing_profile();
    profile.figures[FIGURE_INLINE_GBS] = 0.01;
    struct scenario *scenario = scenario_of("pipeline", "two-gpu-ib", "0,1", "pingpong", 40000);
    scenario_set_number(scenario, "chunk_size", 20000);
    ck_assert_double_eq_tol(predict(scenario, &profile).latency_us, 5 + 2000 + 2 * 10, 1e-3);
}
END_TEST

/* Each wait is for a later record than the one before, and the two ranks change turns for each. */
START_TEST(a_record_of_an_interprocess_event_lets_a_rival_in) {
    enum { WINDOW = 16 };
    struct profile profile = sharing_profile();
    profile.figures[FIGURE_IPC_RECORD_US] = 10;
    profile.figures[FIGURE_STREAM_RECORD_US] = 20;
    profile.figures[FIGURE_IPC_WAIT_US] = 40;
    struct scenario *scenario = scenario_of("ucx", "two-gpu-ib", "0,0", "bandwidth", CHUNK_BYTES);
    scenario_set_number(scenario, "window", WINDOW);
    const double switches = predict(scenario, &profile).round_us / SWITCH_US;
    ck_assert_double_ge(switches, 2 * WINDOW / 4.0);
    ck_assert_double_le(switches, 2 * WINDOW / 4.0 + 3);
}
END_TEST

/* mvapich tries to register a short chunk's target with the NIC, and otherwise copies it. */
START_TEST(a_refused_registration_costs_no_more_than_a_query) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_REGISTER_US] = 1000;
    double latencies_us[2];
    for (int has_rdma = 0; has_rdma < 2; has_rdma++) {
        const char *topology =
            has_rdma ? "two-gpu-ib" : TEST_SOURCE_DIR "/bench/timing/h200/node.xml";
        struct scenario *scenario = scenario_of("mvapich", topology, "0,0", "pingpong", 8000);
        scenario_set_number(scenario, "eager_limit", 0);
        latencies_us[has_rdma] = predict(scenario, &profile).latency_us;
    }
    ck_assert_double_eq_tol(latencies_us[false], 2 + 4, 1e-3);
    ck_assert_double_gt(latencies_us[true], 1000);
}
END_TEST

START_TEST(the_host_copies_inline_bytes) {
    struct profile profile = sharing_profile();
    profile.figures[FIGURE_INLINE_GBS] = 1;
    profile.figures[FIGURE_INLINE_US] = 5;
    profile.figures[FIGURE_H2D_US] = 100;
    ck_assert_double_eq_tol(predict(pipeline_of("0,1", "pingpong", 8000), &profile).latency_us,
                            2 + 8 + 5 + 4, 1e-3);
}
END_TEST

/* Both ranks want the GPU at once. A round has one switch if its holder goes first, or else two. */
START_TEST(close_calls_go_each_way) {
    struct profile profile = sharing_profile();
    profile.figures[FIGURE_ENQUEUE_US] = 2;
    profile.figures[FIGURE_JITTER_PERCENT] = 40;
    double rounds_us[2];
    for (size_t i = 0; i < G_N_ELEMENTS(rounds_us); i++) {
        rounds_us[i] =
            predict(scenario_of("mvapich", "two-gpu-ib", "0,0", "exchange", 8), &profile).round_us;
    }
    ck_assert_double_eq_tol(rounds_us[0], 1.5 * SWITCH_US, 0.15 * SWITCH_US);
    ck_assert_double_eq(rounds_us[0], rounds_us[1]);
}
END_TEST

START_TEST(ranks_with_a_gpu_each_have_no_jitter) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_ENQUEUE_US] = 2;
    profile.figures[FIGURE_JITTER_PERCENT] = 100;
    ck_assert_double_eq_tol(
        predict(pipeline_of("0,1", "pingpong", CHUNK_BYTES), &profile).latency_us,
        2 + OUT_US + 2 + IN_US, 1e-3);
}
END_TEST

/* The protocol allocates if the message that has waited longest goes first. */
START_TEST(a_host_takes_its_sources_in_turn) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_STEP_US] = 100;
    profile.figures[FIGURE_CREATE_US] = 1;
    profile.figures[FIGURE_ALLOCATE_US] = 10000;
    struct scenario *scenario =
        scenario_of(TEST_SOURCE_DIR "/tests/model/timing/data/lanes_in_turn.c", "two-gpu-ib", "0,1",
                    "pingpong", 8);
    ck_assert_double_lt(predict(scenario, &profile).latency_us, 1000);
}
END_TEST

/* Each of its two barriers keeps one rank spinning for a slice. */
START_TEST(a_kernel_that_spins_keeps_its_turn_for_a_slice) {
    const struct profile profile = sharing_profile();
    const struct timing_point shared =
        predict(scenario_of("oneshot", "hgx-h100", "0,0", "allreduce", 1024), &profile);
    const struct timing_point apart =
        predict(scenario_of("oneshot", "hgx-h100", "0,1", "allreduce", 1024), &profile);
    ck_assert_double_ge(shared.round_us, 2 * (SLICE_US + SWITCH_US));
    ck_assert_double_le(shared.round_us, 2 * SLICE_US + 4 * SWITCH_US + 1);
    ck_assert_double_lt(apart.round_us, 1);
}
END_TEST

/* If only their bytes took turns, the two latencies would overlap. */
START_TEST(a_copy_engine_does_one_copy_at_a_time) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_H2D_US] = 1000;
    const double apart_us = predict(pipeline_of("0,1", "exchange", CHUNK_BYTES), &profile).round_us;
    const double shared_us =
        predict(pipeline_of("0,0", "exchange", CHUNK_BYTES), &profile).round_us;
    ck_assert_double_eq_tol(apart_us, OUT_US + 1000 + IN_US, 1e-3);
    ck_assert_double_ge(shared_us, 2 * (1000 + IN_US));
}
END_TEST

START_TEST(copies_that_go_both_ways_start_later) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_D2H_GBS] = 2;
    const char *const workloads[] = {"pingpong", "exchange"};
    double added_us[2];
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        profile.figures[FIGURE_BOTH_WAYS_US] = 0;
        added_us[i] = -predict(pipeline_of("0,1", workloads[i], CW_MIB), &profile).latency_us;
        profile.figures[FIGURE_BOTH_WAYS_US] = 10;
        added_us[i] += predict(pipeline_of("0,1", workloads[i], CW_MIB), &profile).latency_us;
    }
    ck_assert_double_eq_tol(added_us[0], 0, 1e-3);
    ck_assert_double_gt(added_us[1], 40);
}
END_TEST

/* An eager message from host memory: the CPU fills the ring, and the GPU reads that. */
START_TEST(cached_bytes_go_at_the_caches_rates) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_CPU_COPY_GBS] = 1;
    profile.figures[FIGURE_CACHED_BYTES] = 40000;
    profile.figures[FIGURE_CPU_CACHED_GBS] = 10;
    profile.figures[FIGURE_H2D_CACHED_GBS] = 0.5;
    double rounds_us[2];
    for (int from_host = 0; from_host < 2; from_host++) {
        struct scenario *scenario =
            scenario_of("mvapich", "two-gpu-ib", "0,1", "exchange", CHUNK_BYTES);
        scenario_set_number(scenario, "eager_limit", CHUNK_BYTES);
        scenario_set(scenario, "send_memory", from_host ? "host" : "device");
        rounds_us[from_host] = predict(scenario, &profile).round_us;
    }
    ck_assert_double_eq_tol(rounds_us[false], OUT_US + IN_US, 1e-3);
    ck_assert_double_eq_tol(rounds_us[true], 4 + 60 + 80 + 30, 1e-3);
}
END_TEST

/* The pipeline waits once for each message's producer, and finds it done. */
START_TEST(synchronising_an_idle_stream_costs_a_query) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_QUERY_US] = 3;
    ck_assert_double_eq_tol(
        predict(pipeline_of("0,1", "pingpong", CHUNK_BYTES), &profile).latency_us,
        3 + OUT_US + IN_US, 1e-3);
}
END_TEST

void add_tests(TCase *tests) {
    if (!timing_is_available(NULL)) {
        test_skip("built without SimGrid");
    }
    tcase_add_test(tests, ranks_on_one_gpu_pay_to_switch_contexts);
    tcase_add_loop_test(tests, a_small_copy_needs_a_turn_unless_it_follows_a_running_one, 0,
                        G_N_ELEMENTS(last_chunks));
    tcase_add_test(tests, a_copy_that_only_just_follows_one_sometimes_needs_a_turn);
    tcase_add_test(tests, only_an_idle_stream_gets_a_copy_inline);
    tcase_add_test(tests, a_record_of_an_interprocess_event_lets_a_rival_in);
    tcase_add_test(tests, a_refused_registration_costs_no_more_than_a_query);
    tcase_add_test(tests, the_host_copies_inline_bytes);
    tcase_add_test(tests, close_calls_go_each_way);
    tcase_add_test(tests, ranks_with_a_gpu_each_have_no_jitter);
    tcase_add_test(tests, a_host_takes_its_sources_in_turn);
    tcase_add_test(tests, a_kernel_that_spins_keeps_its_turn_for_a_slice);
    tcase_add_test(tests, a_copy_engine_does_one_copy_at_a_time);
    tcase_add_test(tests, copies_that_go_both_ways_start_later);
    tcase_add_test(tests, cached_bytes_go_at_the_caches_rates);
    tcase_add_test(tests, synchronising_an_idle_stream_costs_a_query);
}
