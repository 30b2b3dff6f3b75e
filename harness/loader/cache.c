#include "harness/loader/cache.h"

#include "harness/loader/compiler.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static bool cannot_write(const char *folder, GError **error) {
    return bad_input(error,
                     "cannot keep compiled code in %s: %s; set XDG_CACHE_HOME to a folder "
                     "that can be written",
                     folder, g_strerror(errno));
}

/* The preprocessed text covers every header and definition, however the compiler found them. */
static char *entry_path(const char *identity, const char *source, const char *preprocessed) {
    /* Debug information finds a relative name through the folder in which it was compiled. */
    g_autofree char *absolute = g_canonicalize_filename(source, NULL);
    g_autofree char *inputs = g_strjoin("\n", identity, absolute, preprocessed, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    g_autofree char *name = g_strconcat(key, ".so", NULL);
    return g_build_filename(g_get_user_cache_dir(), "causeway", "modules", name, NULL);
}

/* A file saved during the build would otherwise be cached under the name of its old contents. */
static bool require_unchanged(const char *source, const char *preprocessed, GError **error) {
    g_autofree char *now = compiler_preprocess(source, error);
    return now != NULL && (strcmp(now, preprocessed) == 0 ||
                           bad_input(error,
                                     "%s changed while it was compiled, or uses __TIME__; "
                                     "try again",
                                     source));
}

static bool build_entry(const char *source, const char *preprocessed, const char *entry,
                        GError **error) {
    g_autofree char *folder = g_path_get_dirname(entry);
    g_autofree char *draft = g_strconcat(entry, ".XXXXXX", NULL);
    const int file = g_mkdir_with_parents(folder, 0700) == 0 ? g_mkstemp(draft) : -1;
    if (file < 0) {
        return cannot_write(folder, error);
    }
    close(file);
    const bool built = compiler_build(source, draft, error) &&
                       require_unchanged(source, preprocessed, error) &&
                       (g_rename(draft, entry) == 0 || cannot_write(folder, error));
    if (!built) {
        g_unlink(draft);
    }
    return built;
}

char *cache_library_for(const char *source, GPtrArray **sources, GError **error) {
    g_autofree char *identity = compiler_identity(error);
    g_autofree char *preprocessed = identity != NULL ? compiler_preprocess(source, error) : NULL;
    if (preprocessed == NULL) {
        return NULL;
    }
    g_autofree char *entry = entry_path(identity, source, preprocessed);
    if (!g_file_test(entry, G_FILE_TEST_IS_REGULAR) &&
        !build_entry(source, preprocessed, entry, error)) {
        return NULL;
    }
    *sources = compiler_list_sources(preprocessed);
    return g_steal_pointer(&entry);
}
