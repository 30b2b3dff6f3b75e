/* The procedure, on the host adapter. The figures themselves are timings, and are not judged. */
#include "real/calibrate/calibrate.h"
#include "tests/harness/topology/support_topology.h"

static bool calibrate_on(const char *machine, int gpu, struct profile *profile, GError **error) {
    g_autoptr(loaded) topology = load_named(machine);
    const struct calibrate_options options = {BACKEND_HOST, topology, gpu, 4 << 20, 3, NULL};
    return calibrate(&options, profile, error);
}

START_TEST(it_measures_what_the_node_has_and_assumes_the_rest) {
    g_autoptr(GError) error = NULL;
    struct profile *profile = profile_load("westmere", &error);
    calibrate_on("dual-ioh", 0, profile, &error);
    ASSERT_NO_ERROR(error);
    ck_assert(profile->measured[FIGURE_ENQUEUE_US]);
    ck_assert(profile->measured[FIGURE_IPC_OPEN_US]);
    ck_assert(profile->measured[FIGURE_CPU_CACHED_GBS]);
    ck_assert_double_ne(profile->figures[FIGURE_IPC_OPEN_US], 270);

    /* No peer is across the sockets, though the base profile has measured that path. */
    ck_assert(!profile->measured[FIGURE_SOCKET_PEER_GBS]);
    ck_assert_double_eq(profile->figures[FIGURE_SOCKET_PEER_GBS], 3.42);

    g_autofree char *text = profile_text(profile);
    profile_free(profile_load(test_write_file(test_folder(), "node.yaml", text), &error));
    ASSERT_NO_ERROR(error);
    profile_free(profile);
}
END_TEST

START_TEST(a_gpu_that_is_not_there_is_refused) {
    g_autoptr(GError) error = NULL;
    ck_assert(!calibrate_on("dual-ioh", 3, NULL, &error));
    ASSERT_CONTAINS(error->message, "no GPU 3");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, it_measures_what_the_node_has_and_assumes_the_rest);
    tcase_add_test(tests, a_gpu_that_is_not_there_is_refused);
}
