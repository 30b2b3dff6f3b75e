/* Splitting a command's work among machines, and joining what they wrote.
 *
 * A command numbers its units of work from 0, the same way everywhere, and does those that its
 * shard owns. Its JSON document has one list of items, each with the "index" of its unit.
 */
#ifndef HARNESS_RECORD_SHARD_H
#define HARNESS_RECORD_SHARD_H

#include "harness/record/json.h"

/* All zero is the whole of the work. */
struct shard {
    unsigned number; /* from 1 */
    unsigned count;
    bool from_launcher;
};

/* Reads `I/N`; or, if `text` is null, what mpirun or srun put in the environment. */
bool shard_choose(const char *text, struct shard *shard, GError **error);

bool shard_is_part(const struct shard *shard);
bool shard_owns(const struct shard *shard, size_t index);

/* This shard's own name for a file: `{shard}` becomes its number. Under a launcher, where every
 * shard is given the same name, one without it gets the number before its extension. */
char *shard_path(const struct shard *shard, const char *path);

/* Marks a document as one part of `unit_count` units, whose items are under `list`. `plan` is a
 * hash of all the work, equal in every shard. It does nothing if no shard was asked for. */
void shard_stamp(const struct shard *shard, const char *list, const char *plan, size_t unit_count,
                 json_t *document);

/* The document that one machine gives. A missing, repeated or mismatched shard is an error. */
json_t *shards_merge(const char *const *paths, GError **error);

#endif
