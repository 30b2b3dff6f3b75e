#include "harness/loader/module.h"

#include "harness/loader/cache.h"
#include "harness/loader/forbidden.h"
#include "harness/loader/watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { DIGEST_CHARACTERS = 32 };

struct module {
    char *path;
    GPtrArray *sources; /* the files that it was made from */
    char *stamps;       /* of those files then; null for a `.so`, which can be loaded only once */
    char *digest;
    void *handle;
    struct variable_watch *watch;
    const char *forbidden_import;
    const char *forbidden_why;
    struct module *older;
};

static struct module *newest_module;

static char *stamp_files(const GPtrArray *files) {
    GString *stamps = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        struct stat file = {0};
        (void)stat(files->pdata[i], &file);
        g_string_append_printf(stamps, "%ju %jd %jd.%ld\n", (uintmax_t)file.st_ino,
                               (intmax_t)file.st_size, (intmax_t)file.st_mtim.tv_sec,
                               file.st_mtim.tv_nsec);
    }
    return g_string_free(stamps, FALSE);
}

static const struct module *find_current(const char *path) {
    for (const struct module *module = newest_module; module != NULL; module = module->older) {
        if (strcmp(module->path, path) == 0) {
            g_autofree char *stamps = stamp_files(module->sources);
            return module->stamps == NULL || strcmp(stamps, module->stamps) == 0 ? module : NULL;
        }
    }
    return NULL;
}

static char *digest_files(const GPtrArray *files) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *contents = NULL;
        gsize size = 0;
        if (g_file_get_contents(files->pdata[i], &contents, &size, NULL)) {
            /* The terminator keeps one file apart from the next. */
            g_checksum_update(checksum, (const guchar *)contents, (gssize)size + 1);
        }
    }
    return g_strndup(g_checksum_get_string(checksum), DIGEST_CHARACTERS);
}

static void find_forbidden_import(struct module *module, const GPtrArray *imports) {
    for (guint i = 0; i < imports->len && module->forbidden_why == NULL; i++) {
        module->forbidden_why = forbidden_reason(imports->pdata[i]);
        module->forbidden_import = module->forbidden_why != NULL ? imports->pdata[i] : NULL;
    }
}

static bool open_library(struct module *module, const char *path, const char *library,
                         GError **error) {
    struct symbols symbols = {0};
    if (symbols_read(library, &symbols, error)) {
        module->handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
        if (module->handle != NULL) {
            module->watch = variable_watch_new(module->handle, &symbols);
            find_forbidden_import(module, symbols.imports);
        } else {
            const char *why = dlerror();
            const size_t named =
                g_str_has_prefix(why, library) ? strlen(library) + strlen(": ") : 0;
            bad_input(error, "cannot load %s: %s", path, why + named);
        }
    }
    symbols_clear(&symbols);
    return module->handle != NULL;
}

static bool require_loadable(const char *path, bool *is_source, GError **error) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return bad_input(error, "cannot read %s: %s", path, g_strerror(errno));
    }
    if (!S_ISREG(file.st_mode)) {
        return bad_input(error, "%s is not a regular file", path);
    }
    g_autofree char *lower = g_ascii_strdown(path, -1);
    *is_source = g_str_has_suffix(lower, ".c");
    return *is_source || g_regex_match_simple("\\.so[.0-9]*$", lower, G_REGEX_RAW, 0) ||
           bad_input(error, "%s is neither a .c nor a .so file", path);
}

const struct module *module_load(const char *path, GError **error) {
    bool is_source = false;
    if (!require_loadable(path, &is_source, error)) {
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const struct module *current = find_current(absolute);
    if (current != NULL) {
        return current;
    }

    g_autoptr(GPtrArray) sources = NULL;
    g_autofree char *library =
        is_source ? cache_library_for(path, &sources, error) : g_strdup(absolute);
    g_autofree struct module *module = g_new0(struct module, 1);
    if (library == NULL || !open_library(module, path, library, error)) {
        return NULL;
    }
    if (!is_source) {
        sources = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(sources, g_strdup(absolute));
    }
    module->path = g_steal_pointer(&absolute);
    module->digest = digest_files(sources);
    module->stamps = is_source ? stamp_files(sources) : NULL;
    module->sources = g_steal_pointer(&sources);
    module->older = newest_module;
    newest_module = g_steal_pointer(&module);
    return newest_module;
}

const void *module_symbol(const struct module *module, const char *name) {
    return dlsym(module->handle, name);
}

const char *module_digest(const struct module *module) {
    return module->digest;
}

const char *module_forbidden_import(const struct module *module, const char **why) {
    *why = module->forbidden_why;
    return module->forbidden_import;
}

const char *module_changed_variable(const struct module *module) {
    return variable_watch_restore(module->watch);
}
