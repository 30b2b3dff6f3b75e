#include "tests/harness/scenario/support_scenario.h"

#include "harness/scenario/file.h"

#include <string.h>

GPtrArray *singles_of_text(const char *text, size_t size, GError **error) {
    g_autoptr(GPtrArray) scenarios = scenario_array_new();
    g_autoptr(GPtrArray) singles = scenario_array_new();
    bool read = scenario_parse("s.yaml", text, size, scenarios, error);
    for (guint i = 0; read && i < scenarios->len; i++) {
        read = scenario_expand(g_ptr_array_index(scenarios, i), singles, error);
    }
    return read ? g_steal_pointer(&singles) : NULL;
}

struct run *run_of_text(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) singles = singles_of_text(text, strlen(text), &error);
    ASSERT_NO_ERROR(error);
    ck_assert_uint_eq(singles->len, 1);
    struct run *run = scenario_resolve(g_ptr_array_index(singles, 0), &error);
    ASSERT_NO_ERROR(error);
    return run;
}

char *refusal_of_text(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) singles = singles_of_text(text, strlen(text), &error);
    for (guint i = 0; error == NULL && i < singles->len; i++) {
        run_free(scenario_resolve(g_ptr_array_index(singles, i), &error));
    }
    ck_assert_msg(error != NULL, "accepted:\n%.500s", text);
    ck_assert_int_eq(error->code, EXIT_BAD_INPUT);
    return g_strdup(error->message);
}

void mutate_text(GRand *random, const char *const *words, GString *text) {
    enum { EDITS_MAX = 3, PIECE_MAX = 24 };
    const gint32 word_count = (gint32)g_strv_length((char **)words);
    for (int edits = g_rand_int_range(random, 1, EDITS_MAX + 1); edits > 0 && text->len > 0;
         edits--) {
        const gint32 at = g_rand_int_range(random, 0, (gint32)text->len);
        const gint32 wanted = g_rand_int_range(random, 1, PIECE_MAX);
        const gint32 length = MIN(wanted, (gint32)text->len - at);
        switch (g_rand_int_range(random, 0, 5)) {
        case 0:
            text->str[at] = (char)g_rand_int(random);
            break;
        case 1:
            g_string_erase(text, at, length);
            break;
        case 2:
            g_string_insert_len(text, g_rand_int_range(random, 0, (gint32)text->len),
                                text->str + at, length);
            break;
        default:
            g_string_insert(text, at, words[g_rand_int_range(random, 0, word_count)]);
        }
    }
}

unsigned fuzz_rounds(unsigned usual) {
    const char *asked = g_getenv("CAUSEWAY_FUZZ_ROUNDS");
    return asked != NULL ? (unsigned)g_ascii_strtoull(asked, NULL, 10) : usual;
}
