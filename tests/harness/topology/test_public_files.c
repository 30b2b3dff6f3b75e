/* Files from real machines, where the reference material is beside the checkout. */
#include "tests/harness/topology/support_topology.h"

#define FOLDER TEST_SHARED_DIR "/topologies/"

static void check_file(const char *name, int gpus, const char *classes) {
    g_autofree char *path = g_strconcat(FOLDER, name, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(loaded) topology = topology_load(path, &error);
    if (gpus == 0) {
        ck_assert_msg(topology == NULL, "%s has no GPU", name);
        ASSERT_CONTAINS(error->message, "no GPU can be identified");
        return;
    }
    ASSERT_NO_ERROR(error);
    ck_assert_int_eq(topology_gpu_count(topology), gpus);
    assert_classes(topology, classes);
    assert_survives_export(topology);
}

START_TEST(every_file_has_its_expected_gpus_and_classes) {
    g_autofree char *table = NULL;
    ck_assert(g_file_get_contents(FOLDER "EXPECTED.tsv", &table, NULL, NULL));
    g_auto(GStrv) rows = g_strsplit(g_strchomp(table), "\n", -1);
    ck_assert_uint_gt(g_strv_length(rows), 1);
    for (char **row = rows + 1; *row != NULL; row++) {
        g_auto(GStrv) fields = g_strsplit(*row, "\t", -1);
        check_file(fields[0], (int)g_ascii_strtoll(fields[1], NULL, 10), fields[2]);
    }
}
END_TEST

static const struct {
    const char *file;
    const char *peers;
} peers[] = {
    {FOLDER "hwloc/hp-sl390s-3xfermi.v1.xml", "0-1=no 0-2=no 1-2=yes"},
    {FOLDER "hwloc/hp-sl390s-3xfermi.v3.xml", "0-1=no 0-2=no 1-2=yes"},
    {FOLDER "hwloc/power8-4xp100-nvlink.v2.xml", "0-1=yes 0-2=no"},
    {FOLDER "hwloc/llnl-lassen-4xv100.v2.xml", "0-1=yes 0-2=yes"},
    {FOLDER "hwloc/dgx2h-16xv100.v2.xml", "0-15=yes"},
    {FOLDER "hwloc/aws-g4dn-metal-8xt4.v2.xml", "0-7=yes"},
};

START_TEST(peers_follow_the_chipset) {
    g_autoptr(loaded) topology = load_named(peers[_i].file);
    assert_peers(topology, peers[_i].peers);
}
END_TEST

void add_tests(TCase *tests) {
    test_require_shared();
    tcase_add_test(tests, every_file_has_its_expected_gpus_and_classes);
    tcase_add_loop_test(tests, peers_follow_the_chipset, 0, G_N_ELEMENTS(peers));
}
