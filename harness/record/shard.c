#include "harness/record/shard.h"

#include "harness/files.h"

enum { SHARDS_MAX = 1000000 };

static bool parse_number(const char *text, unsigned minimum, unsigned maximum, unsigned *number) {
    guint64 parsed = 0;
    const bool valid =
        text != NULL && g_ascii_string_to_unsigned(text, 10, minimum, maximum, &parsed, NULL);
    *number = (unsigned)parsed;
    return valid;
}

static struct shard shard_from_launcher(void) {
    /* Not SLURM_NTASKS, which a batch script also has, though it runs only once. */
    static const char *const variables[][2] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        unsigned rank = 0;
        unsigned count = 0;
        if (parse_number(g_getenv(variables[i][1]), 1, SHARDS_MAX, &count) &&
            parse_number(g_getenv(variables[i][0]), 0, count - 1, &rank)) {
            return (struct shard){.number = rank + 1, .count = count, .from_launcher = true};
        }
    }
    return (struct shard){0};
}

bool shard_choose(const char *text, struct shard *shard, GError **error) {
    if (text == NULL) {
        *shard = shard_from_launcher();
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    *shard = (struct shard){0};
    if (g_strv_length(parts) != 2 || !parse_number(parts[1], 1, SHARDS_MAX, &shard->count) ||
        !parse_number(parts[0], 1, shard->count, &shard->number)) {
        return bad_input(error, "--shard takes I/N with I from 1 to N, like 2/4, not '%s'", text);
    }
    return true;
}

bool shard_is_part(const struct shard *shard) {
    return shard->count > 1;
}

bool shard_owns(const struct shard *shard, size_t index) {
    return !shard_is_part(shard) || index % shard->count == shard->number - 1;
}

char *shard_path(const struct shard *shard, const char *path) {
    if (path == NULL) {
        return NULL;
    }
    g_autofree char *number = g_strdup_printf("%u", MAX(shard->number, 1));
    g_autoptr(GString) own = g_string_new(path);
    if (g_string_replace(own, "{shard}", number, 0) == 0 && shard->from_launcher &&
        shard_is_part(shard)) {
        return file_name_numbered(path, shard->number);
    }
    return g_strdup(own->str);
}

void shard_stamp(const struct shard *shard, const char *list, const char *plan, size_t unit_count,
                 json_t *document) {
    if (shard->count > 0) {
        json_object_set_new(document, "shard",
                            json_pack("{si si ss ss sI}", "number", (int)shard->number, "count",
                                      (int)shard->count, "list", list, "plan", plan, "units",
                                      (json_int_t)unit_count));
    }
}
