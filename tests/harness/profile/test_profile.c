#include "harness/profile/profile.h"
#include "tests/harness/topology/support_topology.h"

static struct profile *from_text(const char *text, GError **error) {
    return profile_load(test_write_file(test_folder(), "mine.yaml", text), error);
}

START_TEST(every_shipped_profile_loads_and_survives_saving) {
    g_auto(GStrv) names = profile_shipped_names();
    ck_assert_uint_gt(g_strv_length(names), 0);
    for (char **name = names; *name != NULL; name++) {
        g_autoptr(GError) error = NULL;
        struct profile *profile = profile_load(*name, &error);
        ASSERT_NO_ERROR(error);
        g_autofree char *text = profile_text(profile);
        struct profile *copy = from_text(text, &error);
        ASSERT_NO_ERROR(error);
        ck_assert_str_eq(copy->summary, profile->summary);
        ck_assert_mem_eq(copy->figures, profile->figures, sizeof copy->figures);
        ck_assert_mem_eq(copy->measured, profile->measured, sizeof copy->measured);
        profile_free(profile);
        profile_free(copy);
    }
}
END_TEST

START_TEST(what_comes_from_a_base_is_assumed) {
    g_autoptr(GError) error = NULL;
    struct profile *profile = from_text(
        "\xef\xbb\xbfVersion: 1\r\nbase: westmere\r\nmeasured:\r\n  H2D_gbs: 7.5\r\n", &error);
    ASSERT_NO_ERROR(error);
    ck_assert_double_eq(profile->figures[FIGURE_H2D_GBS], 7.5);
    ck_assert(profile->measured[FIGURE_H2D_GBS]);
    ck_assert_double_eq(profile->figures[FIGURE_D2H_GBS], 6.52);
    ck_assert(!profile->measured[FIGURE_D2H_GBS]);
    profile_free(profile);
}
END_TEST

/* It has no base, and none of the optional figures. */
START_TEST(a_profile_of_the_first_release_gets_the_optional_figures) {
    g_autoptr(GError) error = NULL;
    struct profile *profile =
        profile_load(TEST_SOURCE_DIR "/tests/compatibility/0.1.0/node.yaml", &error);
    ASSERT_NO_ERROR(error);
    const double *figures = profile->figures;
    ck_assert_double_eq(figures[FIGURE_INLINE_US], figures[FIGURE_H2D_US]);
    ck_assert_double_eq(figures[FIGURE_INLINE_GBS], figures[FIGURE_CPU_COPY_GBS]);
    ck_assert_double_eq(figures[FIGURE_CACHED_BYTES], 0);
    ck_assert_double_gt(figures[FIGURE_TIME_SLICE_US], 0);
    for (int figure = FIGURE_INLINE_US; figure < FIGURE_COUNT; figure++) {
        ck_assert_double_finite(figures[figure]);
        ck_assert(!profile->measured[figure]);
    }
    profile_free(profile);
}
END_TEST

START_TEST(an_optional_figure_follows_the_files_own_and_not_its_bases) {
    g_autoptr(GError) error = NULL;
    struct profile *profile =
        from_text("version: 1\nbase: haswell\nmeasured: {h2d_us: 77}", &error);
    ASSERT_NO_ERROR(error);
    ck_assert_double_eq(profile->figures[FIGURE_INLINE_US], 77);
    profile_free(profile);
}
END_TEST

static const struct {
    const char *text;
    const char *message;
} refusals[] = {
    {"", "one YAML mapping"},
    {"version: 2\nbase: h100", "version: 1"},
    {"version: 1\nassumed: {h2d_gbs: 1}", "h2d_us is missing"},
    {"version: 1\nbase: haswel", "mine.yaml:2: unknown base 'haswel'; did you mean 'haswell'"},
    {"version: 1\nbase: h100\nassumed:\n  h2d_gbps: 1", "mine.yaml:4: unknown figure"},
    {"version: 1\nbase: h100\nassumed: {h2d_gbs: 0}", "from 0.001"},
    {"version: 1\nbase: h100\nassumed:\n  h2d_us: 1,5", "not '1,5'"},
    {"version: 1\nbase: h100\nassumed: {h2d_us: 1}\nmeasured: {h2d_us: 2}", "given twice"},
};

START_TEST(a_bad_profile_is_refused_with_the_cause) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(from_text(refusals[_i].text, &error));
    ASSERT_CONTAINS(error->message, refusals[_i].message);
}
END_TEST

START_TEST(the_default_follows_the_hardware) {
    static const char *const defaults[][2] = {{"keeneland", "westmere"},
                                              {"haswell-k80", "haswell"},
                                              {"dgx1-v100", "v100"},
                                              {"hgx-h100", "h100"}};
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        g_autoptr(loaded) topology = load_named(defaults[i][0]);
        ck_assert_str_eq(profile_default_name(topology), defaults[i][1]);
    }
    g_autoptr(loaded) pasted = load_text("GPU0 X NV12\nGPU1 NV12 X\n");
    ck_assert_str_eq(profile_default_name(pasted), "a100");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_shipped_profile_loads_and_survives_saving);
    tcase_add_test(tests, what_comes_from_a_base_is_assumed);
    tcase_add_test(tests, a_profile_of_the_first_release_gets_the_optional_figures);
    tcase_add_test(tests, an_optional_figure_follows_the_files_own_and_not_its_bases);
    tcase_add_loop_test(tests, a_bad_profile_is_refused_with_the_cause, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, the_default_follows_the_hardware);
}
