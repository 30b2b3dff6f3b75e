/* Reads a YAML tree as a scenario. */
#include "harness/scenario/file.h"

#include "harness/names.h"
#include "harness/scenario/catalog.h"
#include "harness/scenario/document.h"
#include "harness/scenario/limits.h"

#include <string.h>

/* The keys beside those of enum scenario_key, which they follow. */
enum { KEY_SCHEMA = SCENARIO_KEY_COUNT, KEY_NAME, KEY_SUMMARY, KEY_SET, KEY_EXPECT, KEY_COUNT };
static const char *const other_keys[] = {"schema", "name", "summary", "set", "expect"};

/* The keys of `expect`: the back ends, then these. */
enum { EXPECT_KEY_VERDICT = BACKEND_KIND_COUNT };
static const char *const expect_keys[] = {"model", "host", "cuda", "verdict",
                                          "kinds", "code", NULL};

static char *origin_of(const struct scenario *scenario, const struct node *node) {
    return g_strdup_printf("%s:%zu", scenario->file, node->line);
}

static bool blame(const struct scenario *scenario, const struct node *node, GError **error) {
    g_prefix_error(error, "%s:%zu: ", scenario->file, node->line);
    return false;
}

static bool require_text(const struct node *key, const struct node *value, GError **error) {
    if (value->kind != NODE_TEXT) {
        return bad_input(error, "'%s' takes a plain value here, not a %s", key->text,
                         value->kind == NODE_MAP ? "map" : "list");
    }
    return *value->text != '\0' || bad_input(error, "'%s' has no value", key->text);
}

/* Appends one value, or a list's values, with commas between. */
static bool append_words(const struct node *key, const struct node *value, GString *words,
                         GError **error) {
    const bool listed = value->kind == NODE_LIST;
    for (guint i = 0; i < (listed ? value->children->len : 1); i++) {
        const struct node *item = listed ? node_child(value, i) : value;
        if (!require_text(key, item, error)) {
            return false;
        }
        g_string_append_printf(words, "%s%s", words->len > 0 ? "," : "", item->text);
    }
    return true;
}

/* `[0, 2]` is one placement, while `[[0, 2]]` and `["0,2"]` list placements. */
static bool is_flat(const struct node *list) {
    for (guint i = 0; i < list->children->len; i++) {
        const struct node *item = node_child(list, i);
        if (item->kind != NODE_TEXT || strchr(item->text, ',') != NULL) {
            return false;
        }
    }
    return true;
}

/* `compound` says that one value is itself several words. */
static GStrv read_list(const struct node *key, const struct node *list, bool compound,
                       GError **error) {
    if (list->children->len == 0) {
        bad_input(error, "'%s' is an empty list", key->text);
        return NULL;
    }
    const bool single = compound && is_flat(list);
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (guint i = 0; i < (single ? 1 : list->children->len); i++) {
        const struct node *item = single ? list : node_child(list, i);
        g_autoptr(GString) words = g_string_new(NULL);
        if ((!compound && !require_text(key, item, error)) ||
            !append_words(key, item, words, error)) {
            return NULL;
        }
        g_strv_builder_add(values, words->str);
    }
    return g_strv_builder_end(values);
}

/* A topology's file needs no extension, but a word that is no file is a mistyped name. */
static bool names_file(const struct scenario *scenario, enum scenario_key key, const char *source) {
    if (catalog_is_file(source) || key != SCENARIO_TOPOLOGY) {
        return catalog_is_file(source);
    }
    g_autofree char *folder = g_path_get_dirname(scenario->file);
    g_autofree char *path = g_build_filename(folder, source, NULL);
    return !topology_is_named(source) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static void anchor_path(const struct scenario *scenario, char **source) {
    g_autofree char *folder = g_path_get_dirname(scenario->file);
    g_autofree char *path = NULL;
    if (g_str_has_prefix(*source, "~/")) {
        path = g_build_filename(g_get_home_dir(), *source + 2, NULL);
    } else if (!g_path_is_absolute(*source) && strcmp(folder, ".") != 0) {
        path = g_build_filename(folder, *source, NULL);
    }
    if (path != NULL) {
        g_free(*source);
        *source = g_steal_pointer(&path);
    }
}

static bool read_choice(struct scenario *scenario, enum scenario_key which, const struct node *key,
                        const struct node *value, GError **error) {
    g_auto(GStrv) values = NULL;
    if (value->kind == NODE_LIST) {
        values = read_list(key, value, which == SCENARIO_PLACE, error);
    } else if (require_text(key, value, error)) {
        values = scenario_split_choice(which, value->text);
    }
    if (values == NULL) {
        return blame(scenario, key, error);
    }
    for (size_t i = 0; which <= SCENARIO_WORKLOAD && values[i] != NULL; i++) {
        if (names_file(scenario, which, values[i])) {
            anchor_path(scenario, &values[i]);
        }
    }
    g_autofree char *origin = origin_of(scenario, key);
    scenario_choose_list(scenario, which, (const char *const *)values, origin);
    return true;
}

static bool read_setting(struct scenario *scenario, const char *name, const struct node *key,
                         const struct node *value, GError **error) {
    g_auto(GStrv) values = NULL;
    if (scenario->settings->len == SCENARIO_SETTINGS_MAX) {
        bad_input(error, "more than the limit of %d settings", SCENARIO_SETTINGS_MAX);
    } else if (value->kind == NODE_LIST) {
        values = read_list(key, value, scenario_setting_is_set(name), error);
    } else if (require_text(key, value, error)) {
        values = scenario_split_setting(name, value->text);
    }
    if (values == NULL) {
        return blame(scenario, key, error);
    }
    g_autofree char *origin = origin_of(scenario, key);
    scenario_set_list(scenario, name, (const char *const *)values, origin, true);
    return true;
}

/* A nested map, as in `node1: {nic_interop: false}`, gives its keys a prefix. */
static bool read_settings(struct scenario *scenario, const char *prefix, const struct node *map,
                          GError **error) {
    if (map->kind == NODE_TEXT && *map->text == '\0') {
        return true;
    }
    if (map->kind != NODE_MAP) {
        bad_input(error, "'set' takes lines like 'eager_limit: 64', indented under it");
        return blame(scenario, map, error);
    }
    bool read = true;
    for (guint i = 0; read && i < map->children->len; i += 2) {
        const struct node *key = node_child(map, i);
        const struct node *value = node_child(map, i + 1);
        const bool nested = value->kind == NODE_MAP;
        g_autofree char *name = g_strconcat(prefix, key->text, nested ? "." : "", NULL);
        read = nested ? read_settings(scenario, name, value, error)
                      : read_setting(scenario, name, key, value, error);
    }
    return read;
}

/* `backends`, if not null, receives the index in the map of each back end's own key, plus one. */
static bool read_expectation(const struct scenario *scenario, const struct node *key,
                             const struct node *value, guint *backends,
                             struct expectation *expectation, GError **error) {
    const int first_key = backends != NULL ? 0 : EXPECT_KEY_VERDICT;
    g_autoptr(GString) words = g_string_new(NULL);
    if (value->kind != NODE_MAP) {
        return (append_words(key, value, words, error) &&
                expectation_parse(words->str, expectation, error)) ||
               blame(scenario, key, error);
    }
    for (guint i = 0; i < value->children->len; i += 2) {
        const struct node *inner = node_child(value, i);
        const char *name = name_matches(inner->text, "kind") ? "kinds" : inner->text;
        int index = 0;
        if (!names_parse(expect_keys + first_key, "key", name, &index, error)) {
            return blame(scenario, inner, error);
        }
        if (backends != NULL && index < EXPECT_KEY_VERDICT) {
            backends[index] = i + 1;
        } else if (!append_words(inner, node_child(value, i + 1), words, error) ||
                   !expectation_parse(words->str, expectation, error)) {
            return blame(scenario, inner, error);
        }
    }
    return true;
}

static bool read_expect(struct scenario *scenario, const struct node *key, const struct node *value,
                        GError **error) {
    guint own[BACKEND_KIND_COUNT] = {0};
    struct expectation common = {0};
    bool read = read_expectation(scenario, key, value, own, &common, error);
    for (size_t backend = 0; read && backend < BACKEND_KIND_COUNT; backend++) {
        scenario->expect[backend] = common;
        if (own[backend] != 0) {
            read = read_expectation(scenario, node_child(value, own[backend] - 1),
                                    node_child(value, own[backend]), NULL,
                                    &scenario->expect[backend], error);
        }
    }
    return read;
}

static bool read_heading(struct scenario *scenario, int which, const struct node *key,
                         const struct node *value, GError **error) {
    if (which != KEY_SCHEMA && value->kind == NODE_TEXT && *value->text == '\0') {
        return true;
    }
    if (!require_text(key, value, error)) {
        return false;
    }
    if (which == KEY_SCHEMA) {
        return strcmp(value->text, "1") == 0 ||
               bad_input(error, "this is schema %.20s, and this version of Causeway reads schema 1",
                         value->text);
    }
    char **field = which == KEY_NAME ? &scenario->name : &scenario->summary;
    g_free(*field);
    *field = g_strdup(value->text);
    return true;
}

static bool read_key(struct scenario *scenario, const struct node *key, const struct node *value,
                     GError **error) {
    const char *keys[KEY_COUNT + 1] = {0};
    memcpy(keys, scenario_key_names, SCENARIO_KEY_COUNT * sizeof *keys);
    memcpy(keys + SCENARIO_KEY_COUNT, other_keys, sizeof other_keys);
    const int which = names_find(keys, key->text);
    if (which < 0) {
        bad_input(error, "unknown key '%.200s'; did you mean '%s'? (Parameters go under 'set'.)",
                  key->text, names_nearest(keys, key->text));
        return blame(scenario, key, error);
    }
    if (which < SCENARIO_KEY_COUNT) {
        return read_choice(scenario, (enum scenario_key)which, key, value, error);
    }
    if (which == KEY_SET) {
        return read_settings(scenario, "", value, error);
    }
    if (which == KEY_EXPECT) {
        return read_expect(scenario, key, value, error);
    }
    return read_heading(scenario, which, key, value, error) || blame(scenario, key, error);
}

static char *name_after_file(const char *file, guint ordinal) {
    const char *dot = strrchr(file, '.');
    const size_t length =
        dot != NULL && strchr(dot, '/') == NULL ? (size_t)(dot - file) : strlen(file);
    return ordinal == 1 ? g_strndup(file, length)
                        : g_strdup_printf("%.*s#%u", (int)length, file, ordinal);
}

static bool read_scenario(struct scenario *scenario, const struct node *root, GError **error) {
    if (root->kind != NODE_MAP) {
        bad_input(error, "a scenario is made of lines like 'protocol: smcuda'");
        return blame(scenario, root, error);
    }
    bool read = true;
    for (guint i = 0; read && i < root->children->len; i += 2) {
        read = read_key(scenario, node_child(root, i), node_child(root, i + 1), error);
    }
    return read;
}

bool scenario_parse(const char *file, const char *bytes, size_t size, GPtrArray *scenarios,
                    GError **error) {
    struct documents *documents = documents_parse(file, bytes, size, error);
    bool read = documents != NULL;
    guint count = 0;
    for (guint i = 0; read && i < documents->roots->len; i++) {
        const struct node *root = g_ptr_array_index(documents->roots, i);
        if (root->kind != NODE_TEXT || *root->text != '\0') {
            struct scenario *scenario = scenario_new();
            scenario->file = g_strdup(file);
            scenario->name = name_after_file(file, ++count);
            g_ptr_array_add(scenarios, scenario);
            read = read_scenario(scenario, root, error);
        }
    }
    documents_free(documents);
    return read && (count > 0 || bad_input(error, "%s:1: the file holds no scenario", file));
}
