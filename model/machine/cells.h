/* The working copies of a handler's cells, and the checks that keep state from living elsewhere. */
#ifndef MODEL_MACHINE_CELLS_H
#define MODEL_MACHINE_CELLS_H

#include "model/machine/study.h"

struct host;

struct fetched_cell {
    slot_id slot;
    uint32_t value;
    const char *type;
    uint8_t *bytes;
    size_t size;
    bool read_only;
    uint32_t access; /* its effect in the world's `orders` */
};

struct cells {
    uint8_t
        *scratch; /* mapped on its own, so that a wild write stays away from the checker's heap */
    size_t used;
    LIST(struct fetched_cell) fetched;
};

void cells_init(struct cells *cells);
void cells_clear(struct cells *cells);
void cells_begin(struct cells *cells);

void *cells_fetch(struct host *host, const struct cell_name *name, size_t size, bool read_only);

/* Stores those that changed. */
void cells_commit(struct host *host);

/* A copy of an event's data for the handler to read. */
const void *cells_lend(struct host *host, const void *bytes, size_t size);

/* Of the first `used` bytes of scratch. */
uint64_t cells_hash(const struct cells *cells, size_t used);

/* Both report misuse. `what` names the bytes, as in "a message". */
void cells_check_pointers(struct host *host, const void *bytes, size_t size, const char *what);
void cells_check_module(struct host *host);

#endif
