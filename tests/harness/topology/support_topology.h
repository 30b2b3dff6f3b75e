/* Shorthand for the topology suites. */
#ifndef TESTS_HARNESS_TOPOLOGY_SUPPORT_TOPOLOGY_H
#define TESTS_HARNESS_TOPOLOGY_SUPPORT_TOPOLOGY_H

#include "harness/topology/tree.h"
#include "tests/support/suite.h"

typedef struct topology loaded;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(loaded, topology_free)

loaded *load_named(const char *name_or_path);
loaded *load_text(const char *text);

/* The message with which `text` is refused. The caller frees it. */
char *refusal_of(const char *text);

/* `facts` is like "0-1=PIX 0-2=SYS". */
void assert_classes(const loaded *topology, const char *facts);

/* `facts` is like "0-1=yes 0-2=no". */
void assert_peers(const loaded *topology, const char *facts);

void assert_assumed(const loaded *topology, const char *part_of_sentence);

/* The same GPUs, NICs, classes and peers. */
void assert_alike(const loaded *topology, const loaded *other);

void assert_survives_export(const loaded *topology);

#endif
