/* Reading a user's file under a limit. */
#ifndef HARNESS_FILES_H
#define HARNESS_FILES_H

#include "harness/error.h"

#include <stdint.h>

/* The bytes of a file or a pipe. It stops at the limit, so an endless one is refused too. */
GString *file_read_limited(const char *path, uint64_t limit_bytes, GError **error);

#endif
