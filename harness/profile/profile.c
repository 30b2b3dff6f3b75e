/* Reads a profile's YAML. */
#include "harness/profile/profile.h"

#include "harness/files.h"
#include "harness/locations.h"
#include "harness/names.h"
#include "harness/scenario/document.h"

#include <math.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20 };
enum { HOPPER_INLINE_BUSY_BYTES = 1024, HOPPER_TIME_SLICE_US = 2100, USUAL_JITTER_PERCENT = 40 };

enum key { KEY_VERSION, KEY_SUMMARY, KEY_BASE, KEY_MEASURED, KEY_ASSUMED, KEY_COUNT };

static const char *const key_names[] = {"version", "summary", "base", "measured", "assumed", NULL};

struct reader {
    const char *path;
    struct profile *profile;
    bool given[FIGURE_COUNT];
};

char **profile_shipped_names(void) {
    return locations_shipped_names("profiles", ".yaml");
}

void profile_free(struct profile *profile) {
    if (profile != NULL) {
        g_free(profile->name);
        g_free(profile->summary);
        g_free(profile);
    }
}

static bool blame(const struct reader *reader, const struct node *node, GError **error) {
    g_prefix_error(error, "%s:%zu: ", reader->path, node->line);
    return false;
}

static const char *text_of(const struct node *node) {
    return node->kind == NODE_TEXT ? node->text : "";
}

static bool read_figure(struct reader *reader, const char *name, const char *text, bool measured,
                        GError **error) {
    int figure = 0;
    if (!names_parse(figure_names, "figure", name, &figure, error)) {
        return false;
    }
    if (reader->given[figure]) {
        return bad_input(error, "%s is given twice", figure_names[figure]);
    }
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    double least = figure_is_rate((enum figure)figure) ? 0.001 : 0;
    if (end == text || *end != '\0' || !(value >= least && value <= 1e9)) {
        return bad_input(error, "%s must be a plain number from %g to 1e9, not '%s'",
                         figure_names[figure], least, text);
    }
    reader->given[figure] = true;
    reader->profile->figures[figure] = value;
    reader->profile->measured[figure] = measured;
    return true;
}

static bool read_section(struct reader *reader, const struct node *section, bool measured,
                         GError **error) {
    if (section == NULL) {
        return true;
    }
    if (section->kind != NODE_MAP) {
        bad_input(error, "expected figures, such as `h2d_gbs: 12.5`");
        return blame(reader, section, error);
    }
    for (guint i = 0; i < section->children->len; i += 2) {
        const struct node *key = node_child(section, i);
        if (!read_figure(reader, key->text, text_of(node_child(section, i + 1)), measured, error)) {
            return blame(reader, key, error);
        }
    }
    return true;
}

static struct profile *load_as_written(const char *name_or_path, GError **error);

/* What was measured on another machine is only assumed of this one. */
static bool fill_from_base(struct reader *reader, const struct node *base_name, GError **error) {
    if (base_name == NULL) {
        for (int figure = 0; figure < FIGURE_COUNT; figure++) {
            if (reader->given[figure]) {
                continue;
            }
            if (figure < FIGURE_INLINE_US) {
                return bad_input(error,
                                 "%s: %s is missing; give it, or name a shipped profile as "
                                 "`base`",
                                 reader->path, figure_names[figure]);
            }
            reader->profile->figures[figure] = NAN;
        }
        return true;
    }
    g_auto(GStrv) names = profile_shipped_names();
    int index = 0;
    if (!names_parse((const char *const *)names, "base", text_of(base_name), &index, error)) {
        return blame(reader, base_name, error);
    }
    struct profile *base = load_as_written(names[index], error);
    if (base == NULL) {
        return false;
    }
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        if (!reader->given[figure]) {
            reader->profile->figures[figure] = base->figures[figure];
        }
    }
    profile_free(base);
    return true;
}

static bool read_root(struct reader *reader, const struct node *root, GError **error) {
    const struct node *values[KEY_COUNT] = {0};
    for (guint i = 0; i < root->children->len; i += 2) {
        int key = 0;
        if (!names_parse(key_names, "key", node_child(root, i)->text, &key, error)) {
            return blame(reader, node_child(root, i), error);
        }
        values[key] = node_child(root, i + 1);
    }
    if (values[KEY_VERSION] == NULL ||
        !g_ascii_string_to_unsigned(text_of(values[KEY_VERSION]), 10, PROFILE_VERSION,
                                    PROFILE_VERSION, NULL, NULL)) {
        return bad_input(error, "%s: this Causeway reads profiles with `version: %d`", reader->path,
                         PROFILE_VERSION);
    }
    reader->profile->summary = g_strdup(values[KEY_SUMMARY] ? text_of(values[KEY_SUMMARY]) : "");
    return read_section(reader, values[KEY_MEASURED], true, error) &&
           read_section(reader, values[KEY_ASSUMED], false, error) &&
           fill_from_base(reader, values[KEY_BASE], error);
}

static struct profile *read_file(const char *name, const char *path, GError **error) {
    g_autoptr(GString) bytes = file_read_limited(path, MAX_FILE_BYTES, error);
    struct documents *documents =
        bytes != NULL ? documents_parse(path, bytes->str, bytes->len, error) : NULL;
    if (documents == NULL) {
        return NULL;
    }
    struct reader reader = {.path = path, .profile = g_new0(struct profile, 1)};
    reader.profile->name = g_strdup(name);
    const struct node *root = documents->roots->len == 1 ? documents->roots->pdata[0] : NULL;
    bool ok = root != NULL && root->kind == NODE_MAP
                  ? read_root(&reader, root, error)
                  : bad_input(error, "%s: a profile is one YAML mapping", path);
    documents_free(documents);
    if (!ok) {
        g_clear_pointer(&reader.profile, profile_free);
    }
    return reader.profile;
}

/* An optional figure that neither the file nor its base gives is not a number. */
static struct profile *load_as_written(const char *name_or_path, GError **error) {
    g_auto(GStrv) names = profile_shipped_names();
    int shipped = names_find((const char *const *)names, name_or_path);
    if (shipped >= 0) {
        g_autofree char *path =
            g_strdup_printf("%s/profiles/%s.yaml", locations_data_directory(), names[shipped]);
        return read_file(names[shipped], path, error);
    }
    if (strpbrk(name_or_path, "/.") == NULL && !g_file_test(name_or_path, G_FILE_TEST_EXISTS)) {
        names_refuse((const char *const *)names, "profile", name_or_path, error);
        return NULL;
    }
    return read_file(name_or_path, name_or_path, error);
}

static void assume(double *figure, double value) {
    *figure = isnan(*figure) ? value : *figure;
}

/* The proportions of the times for interprocess events are those of an H200. */
struct profile *profile_load(const char *name_or_path, GError **error) {
    struct profile *profile = load_as_written(name_or_path, error);
    if (profile != NULL) {
        double *figures = profile->figures;
        assume(&figures[FIGURE_INLINE_US], figures[FIGURE_H2D_US]);
        assume(&figures[FIGURE_INLINE_GBS], figures[FIGURE_CPU_COPY_GBS]);
        assume(&figures[FIGURE_INLINE_BUSY_BYTES], HOPPER_INLINE_BUSY_BYTES);
        assume(&figures[FIGURE_BOTH_WAYS_US], 0);
        assume(&figures[FIGURE_IPC_RECORD_US], figures[FIGURE_ENQUEUE_US] / 2);
        assume(&figures[FIGURE_IPC_WAIT_US], figures[FIGURE_ENQUEUE_US]);
        assume(&figures[FIGURE_STREAM_RECORD_US], 2 * figures[FIGURE_STREAM_FLAG_US]);
        assume(&figures[FIGURE_TIME_SLICE_US], HOPPER_TIME_SLICE_US);
        assume(&figures[FIGURE_CACHED_BYTES], 0);
        assume(&figures[FIGURE_CPU_CACHED_GBS], figures[FIGURE_CPU_COPY_GBS]);
        assume(&figures[FIGURE_H2D_CACHED_GBS], figures[FIGURE_H2D_GBS]);
        assume(&figures[FIGURE_JITTER_PERCENT], USUAL_JITTER_PERCENT);
    }
    return profile;
}

struct profile *profile_choose(const char *name_or_path, const struct topology *topology,
                               GError **error) {
    return profile_load(name_or_path != NULL ? name_or_path : profile_default_name(topology),
                        error);
}
