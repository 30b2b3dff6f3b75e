/* The user's C compiler, which is $CC or `cc`. It is never run through a shell. */
#ifndef HARNESS_LOADER_COMPILER_H
#define HARNESS_LOADER_COMPILER_H

#include "harness/error.h"

/* Text that changes with the compiler and with our options for it. */
char *compiler_identity(GError **error);

/* On failure, both put the compiler's own words in the error. */
char *compiler_preprocess(const char *source, GError **error);

/* Warnings go to standard error. */
bool compiler_build(const char *source, const char *library, GError **error);

/* The user's files that went into preprocessed text: no system header, and none of ours. */
GPtrArray *compiler_list_sources(const char *preprocessed);

#endif
