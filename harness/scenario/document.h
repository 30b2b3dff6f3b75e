/* YAML as a tree with line numbers, held to the scenario limits while it is read. */
#ifndef HARNESS_SCENARIO_DOCUMENT_H
#define HARNESS_SCENARIO_DOCUMENT_H

#include "harness/error.h"

enum node_kind { NODE_TEXT, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    size_t line;
    char *text;
    GPtrArray *children; /* of struct node; a map's keys, which are text, alternate with values */
    size_t weight;       /* the nodes in it, with aliases expanded */
    size_t height;
};

struct documents {
    GPtrArray *roots; /* of struct node */
    GPtrArray *nodes; /* owns them all, as an alias shares its anchor's */
};

/* `file` is only for messages. A repeated key is an error. */
struct documents *documents_parse(const char *file, const char *bytes, size_t size, GError **error);
void documents_free(struct documents *documents);

static inline const struct node *node_child(const struct node *node, guint index) {
    return g_ptr_array_index(node->children, index);
}

#endif
