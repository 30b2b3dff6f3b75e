/* Handles of streams, events and registrations. Each is its owner and a count of that owner's. */
#ifndef MODEL_MACHINE_HANDLES_H
#define MODEL_MACHINE_HANDLES_H

#include "model/machine/host.h"

enum handle_kind { HANDLE_NONE, HANDLE_STREAM, HANDLE_EVENT };

struct handle {
    uint32_t kind;
    uint32_t options;
    uint32_t hardware_queue;
    int32_t event_rank; /* whose event it is, and that rank's handle for it */
    uint64_t event;
};

uint64_t handle_next(struct host *host);

/* Storing all zeros destroys it. */
void handle_store(struct host *host, uint64_t id, const struct handle *handle);

/* CW_ERROR_INVALID_HANDLE, with a reason, unless `id` is a live handle of that kind. */
cw_status handle_find(struct host *host, uint64_t id, enum handle_kind kind, struct handle *handle);

#endif
