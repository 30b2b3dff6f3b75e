/* Every synchronisation, wait and credit check of the shipped protocols, and how to drop it. */
#ifndef TESTS_PROTOCOLS_MUTANTS_H
#define TESTS_PROTOCOLS_MUTANTS_H

#include <stddef.h>

struct mutant {
    const char *file;   /* under protocols/ */
    const char *before; /* text that occurs there once */
    const char *after;
    const char *protocol;
    const char *flags; /* of `causeway check`; the protocol passes with them */
    /* The findings that may catch it, with spaces between; or else why it does no harm. */
    const char *caught_as;
    const char *harmless_because;
};

extern const struct mutant mutants[];
extern const size_t mutant_count;

#endif
