/* Notices changes to a loaded library's variables, and undoes them. */
#ifndef HARNESS_LOADER_WATCH_H
#define HARNESS_LOADER_WATCH_H

#include "harness/loader/symbols.h"

struct watch;

/* `handle` is dlopen's. A watch lasts as long as the process. */
struct watch *watch_new(void *handle, const struct symbols *symbols);

/* Puts every variable back, and names the first that had changed. Null if none had. */
const char *watch_restore(const struct watch *watch);

#endif
