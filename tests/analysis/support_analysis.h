#ifndef TESTS_ANALYSIS_SUPPORT_ANALYSIS_H
#define TESTS_ANALYSIS_SUPPORT_ANALYSIS_H

#include "tests/support/command.h"

#define INCIDENT(file) (TEST_SOURCE_DIR "/scenarios/incidents/" file)
#define PICKY ("--protocol=" TEST_SOURCE_DIR "/tests/analysis/data/picky.c")

/* Incidents A and D, with no size. */
#define ACROSS_HUBS                                                                                \
    "--protocol=smcuda", "--topology=dual-ioh", "--place=2,0", "--set=peer_check=none"
#define ACROSS_SOCKETS                                                                             \
    "--protocol=mvapich", "--topology=haswell-k80", "--place=0,8", "--workload=exchange",          \
        "--set=completion=last_chunk"

/* The values under `keys` in each object of an array, as `a b; a b`. The test frees nothing. */
const char *table_of(const json_t *array, const char *const *keys);
#define TABLE(ran, path, ...)                                                                      \
    table_of(command_json(ran, path), (const char *const[]){__VA_ARGS__, NULL})

/* Well-formed, loading nothing, and with every coordinate a number. */
void assert_is_page(const char *page);

#endif
