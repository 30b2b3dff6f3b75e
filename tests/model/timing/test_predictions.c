/* Whole protocols, against times in closed form and against published measurements. */
#include "model/timing/stopwatch.h"
#include "tests/model/timing/support_timing.h"
#include "tests/support/suite.h"

static const uint64_t large = 32 << 20;

enum { CHUNK_BYTES = 100000, CHUNKS = 10, OUT_US = 25, IN_US = 50 };

static double pipeline_us(const struct profile *profile, uint64_t slots) {
    struct scenario *scenario =
        scenario_of("pipeline", "two-gpu-ib", "0,1", "pingpong", (uint64_t)CHUNKS * CHUNK_BYTES);
    scenario_set_number(scenario, "chunk_size", CHUNK_BYTES);
    scenario_set_number(scenario, "slots", slots);
    return predict(scenario, profile).latency_us;
}

START_TEST(a_pipeline_runs_at_the_pace_of_its_slower_stage) {
    const struct profile profile = ideal_profile();
    ck_assert_double_eq_tol(pipeline_us(&profile, 2), OUT_US + CHUNKS * IN_US, 1e-3);
}
END_TEST

/* Its rounds have so many steps that only the second is timed. */
START_TEST(a_long_pipeline_keeps_that_pace) {
    const uint64_t chunks = TIMING_ENOUGH_STEPS / 8;
    const struct profile profile = ideal_profile();
    struct scenario *scenario =
        scenario_of("pipeline", "two-gpu-ib", "0,1", "pingpong", chunks * CHUNK_BYTES);
    scenario_set_number(scenario, "chunk_size", CHUNK_BYTES);
    scenario_set_number(scenario, "slots", 2);
    ck_assert_double_eq_tol(predict(scenario, &profile).latency_us,
                            (double)(OUT_US + chunks * IN_US), 0.1);
}
END_TEST

/* smcuda stages its first window in thousands of fragments, and then uses IPC. Five rounds are
 * never cut short. */
START_TEST(a_long_first_round_does_not_cut_the_warm_up_short) {
    struct profile *profile = profile_load("h100", NULL);
    double latencies_us[2];
    for (size_t i = 0; i < G_N_ELEMENTS(latencies_us); i++) {
        struct scenario *scenario =
            scenario_of("smcuda", "two-gpu-ib", "0,0", "bandwidth", 2 * large);
        scenario_set_number(scenario, "window", 8);
        scenario_set_number(scenario, "iterations", TIMING_ROUNDS + i);
        latencies_us[i] = predict(scenario, profile).latency_us;
    }
    ck_assert_double_eq_tol(latencies_us[0], latencies_us[1], 0.01 * latencies_us[1]);
    profile_free(profile);
}
END_TEST

START_TEST(with_one_slot_every_cost_adds_up) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_MESSAGE_US] = 1;
    profile.figures[FIGURE_ENQUEUE_US] = 2;
    profile.figures[FIGURE_NOTICE_US] = 3;
    profile.figures[FIGURE_D2H_US] = 10;
    profile.figures[FIGURE_H2D_US] = 20;
    /* The announcement and its answer; then READY and ACK, except that the last ACK is not awaited.
     */
    const double messages_us = 2 + 2 * CHUNKS - 1;
    ck_assert_double_eq_tol(pipeline_us(&profile, 1),
                            CHUNKS * (10 + OUT_US + 20 + IN_US) + messages_us, 1e-3);
}
END_TEST

/* GPUs 0 and 1 share a switch, whose link both send through. GPUs 0 and 4 share nothing. */
START_TEST(ranks_contend_for_a_link) {
    struct profile profile = ideal_profile();
    profile.figures[FIGURE_H2D_GBS] = 4;
    profile.figures[FIGURE_PCIE_GBS] = 4;
    double round_us[2];
    for (int shares = 0; shares < 2; shares++) {
        struct scenario *scenario =
            scenario_of("pipeline", "haswell-k80", shares ? "0,1" : "0,4", "exchange", CHUNK_BYTES);
        round_us[shares] = predict(scenario, &profile).round_us;
    }
    ck_assert_double_eq_tol(round_us[0], 2 * OUT_US, 1e-3);
    ck_assert_double_eq_tol(round_us[1], 4 * OUT_US, 1e-3);
}
END_TEST

START_TEST(only_a_short_program_on_a_shared_gpu_gets_many_rounds) {
    static const struct {
        const char *place;
        uint64_t window;
        uint64_t rounds;
    } cases[] = {{"0,0", 8, TIMING_SHARED_GPU_ROUNDS},
                 {"0,0", 1024, TIMING_ROUNDS},
                 {"0,1", 8, TIMING_ROUNDS}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct scenario *scenario =
            scenario_of("ucx", "two-gpu-ib", cases[i].place, "bandwidth", 8);
        scenario_set_number(scenario, "window", cases[i].window);
        struct run *run = timing_resolve(scenario, NULL);
        struct stopwatch stopwatch;
        stopwatch_init(&stopwatch, run->program);
        ck_assert_uint_eq(stopwatch.ranks[0].total, cases[i].rounds);
        run_free(run);
        scenario_free(scenario);
    }
}
END_TEST

/* Each round leaks a buffer, by keeping it mapped after its owner has freed it. */
START_TEST(a_failure_in_a_later_round_names_the_rounds_that_show_it) {
    struct scenario *scenario =
        scenario_of("hazard-cached-imports", "two-gpu-ib", "0,0", "pingpong", 32 * CW_MIB);
    scenario_set(scenario, "realloc", "true");
    struct run *run = timing_resolve(scenario, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert(!timing_predict(run, NULL, &(struct timing_point){0}, &error));
    ck_assert_int_eq(error->code, EXIT_FINDING);
    ASSERT_CONTAINS(error->message, "explains with `--set iterations=");
    ASSERT_CONTAINS(error->message, "cannot allocate");
    run_free(run);
    scenario_free(scenario);
}
END_TEST

/* A real rank calls no driver for them. */
START_TEST(look_ups_cost_nothing) {
    struct profile *profile = profile_load("h100", NULL);
    double latencies_us[2];
    for (size_t i = 0; i < G_N_ELEMENTS(latencies_us); i++) {
        struct scenario *scenario =
            scenario_of(TEST_SOURCE_DIR "/tests/model/timing/data/look_ups.c", "two-gpu-ib", "0,1",
                        "pingpong", 8);
        scenario_set_number(scenario, "repeats", 10 * i);
        latencies_us[i] = predict(scenario, profile).latency_us;
    }
    ck_assert_double_eq_tol(latencies_us[1], latencies_us[0], 1e-3);
    profile_free(profile);
}
END_TEST

/* An eager message, which one end copies with its GPU and the other with its CPU. */
static struct scenario *host_copy(const char *topology, bool to_device, uint64_t size) {
    struct scenario *scenario = scenario_of("smcuda", topology, "1,2", "pingpong", size);
    scenario_set_number(scenario, "eager_limit", size + 64);
    scenario_set(scenario, to_device ? "send_memory" : "recv_memory", "pinned");
    return scenario;
}

/* StarPU's measurements at 32 MiB, and of a small copy. The latencies are the middle of its ranges.
 */
static const struct published {
    const char *topology;
    const char *profile;
    double h2d_gbs, h2d_us;
    double d2h_gbs, d2h_us;
    const char *peers;
    double peer_gbs, peer_us;
} published[] = {
    {"keeneland", "westmere", 6.02, 9.8, 6.52, 11.4, "1,2", 5.30, 17.2},
    {"haswell-k80", "westmere", 6.00, 11.0, 6.45, 12.0, "0,1", 6.63, 17.9},
    {"haswell-k80", "haswell", 10.52, 10.0, 10.52, 10.4, "0,4", 10.24, 11.3},
};

/* The sources time bare copies, so what a protocol does around them is made free. */
static struct profile *bare_profile(const char *name) {
    static const enum figure free_of_charge[] = {
        FIGURE_MESSAGE_US,    FIGURE_STEP_US,       FIGURE_EVENT_US,    FIGURE_QUERY_US,
        FIGURE_IPC_EXPORT_US, FIGURE_IPC_RECORD_US, FIGURE_IPC_WAIT_US, FIGURE_STREAM_RECORD_US};
    struct profile *profile = profile_load(name, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(free_of_charge); i++) {
        profile->figures[free_of_charge[i]] = 0;
    }
    profile->figures[FIGURE_CPU_COPY_GBS] = 1e9;
    return profile;
}

static void assert_near(double predicted, double measured) {
    ck_assert_double_eq_tol(predicted, measured, measured / 10);
}

START_TEST(peer_copies_match_the_published_figures) {
    const struct published *row = &published[_i];
    struct profile *profile = bare_profile(row->profile);
    const struct timing_point fast =
        predict(scenario_of("smcuda", row->topology, row->peers, "pingpong", large), profile);
    const struct timing_point small =
        predict(scenario_of("smcuda", row->topology, row->peers, "pingpong", 4096), profile);
    assert_near(fast.bandwidth_mbs / 1000, row->peer_gbs);
    assert_near(small.latency_us, row->peer_us);
    profile_free(profile);
}
END_TEST

START_TEST(host_copies_match_the_published_figures) {
    const struct published *row = &published[_i];
    struct profile *profile = bare_profile(row->profile);
    profile->figures[FIGURE_MEMORY_GBS] = 1e9;
    assert_near(predict(host_copy(row->topology, true, large), profile).bandwidth_mbs / 1000,
                row->h2d_gbs);
    assert_near(predict(host_copy(row->topology, false, large), profile).bandwidth_mbs / 1000,
                row->d2h_gbs);
    assert_near(predict(host_copy(row->topology, true, 8), profile).latency_us, row->h2d_us);
    assert_near(predict(host_copy(row->topology, false, 8), profile).latency_us, row->d2h_us);
    profile_free(profile);
}
END_TEST

START_TEST(between_nodes_the_nic_sets_the_pace) {
    const struct timing_point point =
        predict(scenario_of("mvapich", "two-gpu-ib", "0:0,1:0", "pingpong", large), NULL);
    ck_assert_double_le(point.bandwidth_mbs, 3200);
    ck_assert_double_ge(point.bandwidth_mbs, 3200 * 0.9);
}
END_TEST

void add_tests(TCase *tests) {
    if (!timing_is_available(NULL)) {
        test_skip("built without SimGrid");
    }
    tcase_add_test(tests, a_pipeline_runs_at_the_pace_of_its_slower_stage);
    tcase_add_test(tests, a_long_pipeline_keeps_that_pace);
    tcase_add_test(tests, a_long_first_round_does_not_cut_the_warm_up_short);
    tcase_add_test(tests, with_one_slot_every_cost_adds_up);
    tcase_add_test(tests, ranks_contend_for_a_link);
    tcase_add_test(tests, only_a_short_program_on_a_shared_gpu_gets_many_rounds);
    tcase_add_test(tests, a_failure_in_a_later_round_names_the_rounds_that_show_it);
    tcase_add_test(tests, look_ups_cost_nothing);
    tcase_add_loop_test(tests, peer_copies_match_the_published_figures, 0, G_N_ELEMENTS(published));
    tcase_add_loop_test(tests, host_copies_match_the_published_figures, 0, G_N_ELEMENTS(published));
    tcase_add_test(tests, between_nodes_the_nic_sets_the_pace);
}
