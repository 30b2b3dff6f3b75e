#include "real/common/leftovers.h"

#include <glib.h>
#include <unistd.h>

static const char folder[] = "/dev/shm";

void leftovers_remove(pid_t pid) {
    g_autofree char *prefix = g_strdup_printf("cuda.shm.%x.%x.", (unsigned)getuid(), (unsigned)pid);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; files != NULL && (name = g_dir_read_name(files)) != NULL;) {
        if (g_str_has_prefix(name, prefix)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            unlink(path);
        }
    }
}
