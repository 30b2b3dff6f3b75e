/* Compiled sources, kept under the user's cache folder and named by what went into them. Entries
 * appear whole or not at all, so any number of processes may share the cache. */
#ifndef HARNESS_LOADER_CACHE_H
#define HARNESS_LOADER_CACHE_H

#include "harness/error.h"

/* The path of the shared library for `source`, which is built unless it is there. `sources`
 * receives the user's files that it is made from. */
char *cache_library_for(const char *source, GPtrArray **sources, GError **error);

#endif
