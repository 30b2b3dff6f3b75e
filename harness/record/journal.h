/* Results kept as they finish, so that a killed check or sweep resumes where it was.
 *
 * A journal is lines of JSON. A result is filed under a hash of everything that decides it, so an
 * edited protocol is checked again, and one journal can serve different commands.
 */
#ifndef HARNESS_RECORD_JOURNAL_H
#define HARNESS_RECORD_JOURNAL_H

#include "harness/error.h"
#include "harness/result/result.h"

struct journal;

/* Creates the file, or reads it. A line that a kill cut short is ignored, and a file that is no
 * journal is refused and left alone. */
struct journal *journal_open(const char *path, GError **error);
void journal_close(struct journal *journal);

/* A new result, or null if there is none. */
struct result *journal_find(const struct journal *journal, const char *key);

bool journal_add(struct journal *journal, const char *key, const struct result *result,
                 GError **error);

#endif
