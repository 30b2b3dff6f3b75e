#include "harness/record/journal.h"

#include "harness/record/result_json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct journal {
    char *path;
    FILE *file;
    GHashTable *lines; /* by key; kept as text, which is far smaller than a tree */
};

/* The newline comes first, so that it ends whatever a killed process left. */
static bool append(struct journal *journal, const char *before, const char *line, GError **error) {
    if (fprintf(journal->file, "%s%s", before, line) < 0 || fflush(journal->file) != 0) {
        return bad_input(error, "cannot write the journal %s: %s", journal->path,
                         g_strerror(errno));
    }
    return true;
}

static bool read_heading(const struct journal *journal, const json_t *heading, GError **error) {
    if (g_strcmp0(json_text_at(heading, "document"), "journal") != 0) {
        return bad_input(error, "%s is not a journal, and was left as it is", journal->path);
    }
    if (!json_check_schema(heading, error)) {
        g_prefix_error(error, "%s: ", journal->path);
        return false;
    }
    return true;
}

static bool read_lines(struct journal *journal, GError **error) {
    char *line = NULL;
    size_t capacity = 0;
    size_t count = 0;
    bool read = true;
    for (; read && getline(&line, &capacity, journal->file) >= 0; count++) {
        json_auto_t *json = json_loads(line, 0, NULL);
        const char *key = json_text_at(json, "key");
        if (count == 0) {
            read = read_heading(journal, json, error);
        } else if (key != NULL) {
            g_hash_table_insert(journal->lines, g_strdup(key), g_strdup(line));
        }
    }
    free(line);
    if (read && count == 0) {
        g_autofree char *heading =
            g_strdup_printf("{\"schema\":%d,\"document\":\"journal\"}", DOCUMENT_SCHEMA);
        return append(journal, "", heading, error);
    }
    return read;
}

static bool open_file(struct journal *journal, GError **error) {
    struct stat facts;
    journal->file = fopen(journal->path, "a+e");
    if (journal->file == NULL || fstat(fileno(journal->file), &facts) != 0) {
        return bad_input(error, "cannot open the journal %s: %s", journal->path, g_strerror(errno));
    }
    if (!S_ISREG(facts.st_mode)) {
        return bad_input(error, "the journal %s must be a regular file", journal->path);
    }
    /* Unlike flock's, this lock is not inherited by workers, so it ends with this process. */
    const struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(fileno(journal->file), F_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES)) {
        return bad_input(error, "another process is using the journal %s", journal->path);
    }
    return true;
}

struct journal *journal_open(const char *path, GError **error) {
    struct journal *journal = g_new0(struct journal, 1);
    journal->path = g_strdup(path);
    journal->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!open_file(journal, error) || !read_lines(journal, error)) {
        g_clear_pointer(&journal, journal_close);
    }
    return journal;
}

void journal_close(struct journal *journal) {
    if (journal == NULL) {
        return;
    }
    if (journal->file != NULL) {
        fclose(journal->file);
    }
    g_hash_table_unref(journal->lines);
    g_free(journal->path);
    g_free(journal);
}

struct result *journal_find(const struct journal *journal, const char *key) {
    const char *line = g_hash_table_lookup(journal->lines, key);
    json_auto_t *json = line != NULL ? json_loads(line, 0, NULL) : NULL;
    return json != NULL ? result_from_json(json_object_get(json, "result"), NULL) : NULL;
}

bool journal_add(struct journal *journal, const char *key, const struct result *result,
                 GError **error) {
    json_auto_t *entry = json_pack("{ss so}", "key", key, "result", result_to_json(result, true));
    char *line = json_dumps(entry, JSON_COMPACT);
    const bool added = append(journal, "\n", line, error);
    free(line);
    return added;
}
