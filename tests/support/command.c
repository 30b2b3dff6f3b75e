#include "tests/support/command.h"

#include <sys/wait.h>

/* Check's failure messages hold 4 KiB. */
enum { SIGNAL_STATUS_BASE = 128, QUOTED_MAX = 1700 };

command *command_run(const char *folder, const char *const *arguments) {
    command *ran = g_new0(command, 1);
    g_autoptr(GError) error = NULL;
    int wait_status = 0;
    g_spawn_sync(folder != NULL ? folder : test_folder(), (char **)arguments, NULL,
                 G_SPAWN_SEARCH_PATH, NULL, NULL, &ran->out, &ran->err, &wait_status, &error);
    ASSERT_NO_ERROR(error);
    ran->status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                         : SIGNAL_STATUS_BASE + WTERMSIG(wait_status);
    ran->json = json_loads(ran->out, 0, NULL);
    return ran;
}

void command_free(command *ran) {
    json_decref(ran->json);
    g_free(ran->out);
    g_free(ran->err);
    g_free(ran);
}

json_t *command_json(const command *ran, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    json_t *value = ran->json;
    for (char **step = steps; *step != NULL; step++) {
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*step, NULL, 10))
                                     : json_object_get(value, *step);
    }
    ck_assert_msg(value != NULL, "no %s in:\n%.*s\n%.*s", path, QUOTED_MAX, ran->out, QUOTED_MAX,
                  ran->err);
    return value;
}

const char *command_string(const command *ran, const char *path) {
    const json_t *value = command_json(ran, path);
    ck_assert_msg(json_is_string(value), "%s is not a string", path);
    return json_string_value(value);
}

json_int_t command_integer(const command *ran, const char *path) {
    const json_t *value = command_json(ran, path);
    ck_assert_msg(json_is_integer(value), "%s is not an integer", path);
    return json_integer_value(value);
}

void command_assert_status(const command *ran, int status, const char *file, int line) {
    ck_assert_msg(ran->status == status, "%s:%d: status %d, not %d:\n%.*s\n%.*s", file, line,
                  ran->status, status, QUOTED_MAX, ran->out, QUOTED_MAX, ran->err);
}
