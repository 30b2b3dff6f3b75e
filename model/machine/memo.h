/* Remembers moves. Each source has a decision tree, whose inner nodes are the values that its step
 * read, in order, and whose leaves are moves. */
#ifndef MODEL_MACHINE_MEMO_H
#define MODEL_MACHINE_MEMO_H

#include <stdint.h>

struct memo;

struct memo *memo_new(void);
void memo_free(struct memo *memo);
uint64_t memo_bytes(const struct memo *memo);

#endif
