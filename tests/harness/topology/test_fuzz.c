/* Damaged files give a sound topology or a message. CAUSEWAY_FUZZ_ROUNDS makes the run longer. */
#include "tests/harness/topology/support_topology.h"

#include <string.h>

static const char table[] = "\tGPU0\tGPU1\tGPU2\tNIC0\tCPU Affinity\n"
                            "GPU0\t X \tNV2\tSYS\tPXB\t0-7\n"
                            "GPU1\tNV2\t X \tSYS\tNODE\t0-7\n"
                            "GPU2\tSYS\tSYS\t X \tSYS\t8-15\n"
                            "NIC0\tPXB\tNODE\tSYS\t X \n"
                            "NIC0: mlx5_4\n";

static const char *const seeds[] = {NULL, TEST_SOURCE_DIR "/tests/harness/topology/nccl.xml",
                                    "keeneland", "hgx-h100"};

static const char *const words[] = {
    "",       "0",          "-1",      "4294967296", "99999999999999999999",
    "nan",    "0xffffffff", "0x0",     "NV99",       "GPU7",
    "PCIDev", "Bridge",     "Package", "\xff",       "\n",
    "0-1",
};

static gssize random_offset(GRand *random, const GString *text) {
    return g_rand_int_range(random, 0, (gint32)text->len + 1);
}

static gssize line_start(const GString *text, gssize at) {
    while (at > 0 && text->str[at - 1] != '\n') {
        at--;
    }
    return at;
}

/* Most changes keep XML well-formed, so that they get past the parser. */
static void mutate(GRand *random, GString *text) {
    gssize at = random_offset(random, text);
    gssize line = line_start(text, at);
    gssize line_length = (gssize)strcspn(text->str + line, "\n");
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
        g_string_erase(text, line, line_length);
        break;
    case 1: {
        g_autofree char *copy = g_strndup(text->str + line, (gsize)line_length + 1);
        g_string_insert(text, line_start(text, random_offset(random, text)), copy);
        break;
    }
    case 2:
        g_string_insert_c(text, at, (char)g_rand_int_range(random, 1, 256));
        break;
    case 3:
    case 4:
        at += (gssize)strcspn(text->str + at, "0123456789");
        g_string_overwrite_len(text, (gsize)at, &"0123456789"[g_rand_int_range(random, 0, 10)], 1);
        break;
    default:
        at += (gssize)strcspn(text->str + at, "=\t");
        at += (gssize)strspn(text->str + at, "=\t\"");
        g_string_erase(text, at, (gssize)strcspn(text->str + at, "\"\t"));
        g_string_insert(text, at, words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))]);
    }
}

static void assert_sound(const loaded *topology) {
    ck_assert_int_gt(topology_gpu_count(topology), 0);
    for (int gpu = 0; gpu < topology_gpu_count(topology); gpu++) {
        bool is_sound = topology_are_peers(topology, gpu, gpu) &&
                        g_str_equal(topology_path_class(topology, gpu, gpu), "X");
        for (int other = 0; other < gpu; other++) {
            is_sound &= g_str_equal(topology_path_class(topology, gpu, other),
                                    topology_path_class(topology, other, gpu)) &&
                        topology_peer_reason(topology, gpu, other) != NULL &&
                        topology_gpu_bus_id(topology, other) < topology_gpu_bus_id(topology, gpu);
        }
        ck_assert(is_sound);
    }
    g_autofree char *xml = topology_export_hwloc(topology);
    ck_assert(g_utf8_validate(xml, -1, NULL));
}

START_TEST(damage_never_crashes_a_reader) {
    const char *asked = g_getenv("CAUSEWAY_FUZZ_ROUNDS");
    guint64 rounds = asked != NULL ? g_ascii_strtoull(asked, NULL, 10) : 150;
    g_autoptr(loaded) seed = seeds[_i] != NULL ? load_named(seeds[_i]) : load_text(table);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    guint64 accepted = 0;
    for (guint64 round = 0; round < rounds; round++) {
        g_autoptr(GString) text = g_string_new(topology_text(seed));
        for (int changes = g_rand_int_range(random, 1, 4); changes > 0; changes--) {
            mutate(random, text);
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(loaded) topology = topology_load_text("text", text->str, &error);
        if (topology != NULL) {
            assert_sound(topology);
            accepted++;
        } else {
            ck_assert(g_error_matches(error, causeway_error_quark(), EXIT_BAD_INPUT));
        }
    }
    ck_assert_msg(accepted > 0 && accepted < rounds, "the damage is too heavy or too light");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, damage_never_crashes_a_reader, 0, G_N_ELEMENTS(seeds));
}
