#include "harness/loader/compiler.h"

#include "harness/locations.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* The checker can catch exit, and so keep its schedule, but not the ways round it. */
#define EXITS_ARE_CAUGHT "-D_exit=exit -D_Exit=exit -Dquick_exit=exit"

/* Unoptimised code compiles soonest, and gdb can see all of it. */
#define BUILD_OPTIONS                                                                              \
    "-shared -fPIC -O0 -g -pipe -fvisibility=hidden -fstack-protector-strong -Wall "               \
    "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types "                    \
    "-Werror=return-type -Wl,-z,now -Wl,-z,relro " EXITS_ARE_CAUGHT

/* Makes struct padding the same each time. The first that the compiler knows is used. */
#define ZERO_LOCALS "-ftrivial-auto-var-init"
static const char *const zeroing_options[] = {
    ZERO_LOCALS "=zero",
    ZERO_LOCALS "=pattern", /* Clang before 16; padding is constant, though not zero */
    "",                     /* GCC before 12 */
};

struct outcome {
    bool succeeded;
    char *out;
    char *err;
};

static const char *compiler_text(void) {
    const char *text = g_getenv("CC");
    return text != NULL && text[0] != '\0' ? text : "cc";
}

/* $CC may have arguments, as in `ccache gcc -DTRACE`. */
static char **compiler_words(GError **error) {
    char **words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(compiler_text(), NULL, &words, &cause)) {
        bad_input(error, "cannot read CC=%s: %s", compiler_text(), cause->message);
    }
    return words;
}

char *compiler_identity(GError **error) {
    g_auto(GStrv) words = compiler_words(error);
    if (words == NULL) {
        return NULL;
    }
    g_autofree char *program = g_find_program_in_path(words[0]);
    struct stat file;
    if (program == NULL || stat(program, &file) != 0) {
        bad_input(error, "there is no C compiler named %s: install one, or name it in CC",
                  words[0]);
        return NULL;
    }
    return g_strdup_printf("%s\n%s %jd %jd\n" BUILD_OPTIONS, compiler_text(), program,
                           (intmax_t)file.st_size, (intmax_t)file.st_mtime);
}

static void add_words(GStrvBuilder *builder, char **words) {
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0') {
            g_strv_builder_add(builder, *word);
        }
    }
}

/* False only if the compiler could not be started. */
static bool run_compiler(const char *options, const char *source, const char *output,
                         struct outcome *outcome, GError **error) {
    g_auto(GStrv) words = compiler_words(error);
    if (words == NULL) {
        return false;
    }
    g_auto(GStrv) option_words = g_strsplit(options, " ", -1);
    g_autofree char *include = g_strconcat("-I", locations_include_directory(), NULL);
    /* A name that starts like an option, or like a file of options, must not be taken for one. */
    g_autofree char *input = g_strconcat(strchr("-@", source[0]) != NULL ? "./" : "", source, NULL);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_words(builder, words);
    add_words(builder, option_words);
    add_words(builder, (char *[]){include, "-x", "c", input, "-o", (char *)output, NULL});
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &outcome->out,
                      &outcome->err, &status, &cause)) {
        return bad_input(error, "cannot compile %s: %s", source, cause->message);
    }
    outcome->succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    return true;
}

static void outcome_clear(struct outcome *outcome) {
    g_clear_pointer(&outcome->out, g_free);
    g_clear_pointer(&outcome->err, g_free);
}

static bool require_success(const char *source, struct outcome *outcome, GError **error) {
    return outcome->succeeded ||
           bad_input(error, "%s does not compile:\n%s", source, g_strchomp(outcome->err));
}

char *compiler_preprocess(const char *source, GError **error) {
    struct outcome outcome = {0};
    char *text = NULL;
    if (run_compiler("-E -fPIC", source, "-", &outcome, error) &&
        require_success(source, &outcome, error)) {
        text = g_steal_pointer(&outcome.out);
    }
    outcome_clear(&outcome);
    return text;
}

bool compiler_build(const char *source, const char *library, GError **error) {
    struct outcome outcome = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(zeroing_options); i++) {
        g_autofree char *options = g_strconcat(BUILD_OPTIONS " ", zeroing_options[i], NULL);
        outcome_clear(&outcome);
        if (!run_compiler(options, source, library, &outcome, error)) {
            return false;
        }
        if (outcome.succeeded || strstr(outcome.err, ZERO_LOCALS) == NULL) {
            break;
        }
    }
    const bool built = require_success(source, &outcome, error);
    if (built) {
        fputs(outcome.err, stderr);
    }
    outcome_clear(&outcome);
    return built;
}

GPtrArray *compiler_list_sources(const char *preprocessed) {
    /* A line marker that starts a file. A system header's has a 3 after the name. */
    g_autoptr(GRegex) marker = g_regex_new("^# [01] \"((?:[^\"\\\\\\n]|\\\\.)*)\"(?: 1)?$",
                                           G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *ours = g_strconcat(locations_include_directory(), "/causeway/", NULL);
    GPtrArray *sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(marker, preprocessed, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *escaped = g_match_info_fetch(match, 1);
        g_autofree char *name = g_strcompress(escaped);
        if (!g_str_has_prefix(name, ours) && g_file_test(name, G_FILE_TEST_IS_REGULAR) &&
            !g_ptr_array_find_with_equal_func(sources, name, g_str_equal, NULL)) {
            g_ptr_array_add(sources, g_steal_pointer(&name));
        }
    }
    return sources;
}
