#include "model/machine/handles.h"

uint64_t handle_next(struct host *host) {
    const slot_id counter = world_slot(host->world, KEY_HANDLES, host_rank(host), host->owner, 0);
    const uint32_t count = world_read(host->world, counter) + 1;
    world_write(host->world, counter, count);
    /* The top bit keeps a handle from looking like a C pointer. */
    return UINT64_C(1) << 63 | (uint64_t)host->owner << 32 | count;
}

void handle_store(struct host *host, uint64_t id, const struct handle *handle) {
    world_store(host->world, world_slot(host->world, KEY_HANDLE, host_rank(host), id, 0), handle,
                sizeof *handle);
}

cw_status handle_find(struct host *host, uint64_t id, enum handle_kind kind,
                      struct handle *handle) {
    world_load(host->world, world_slot(host->world, KEY_HANDLE, host_rank(host), id, 0),
               sizeof *handle, handle);
    if (handle->kind == kind) {
        return CW_OK;
    }
    return context_refuse(&host->context, CW_ERROR_INVALID_HANDLE,
                          "this rank has no such %s, or has destroyed it",
                          kind == HANDLE_STREAM ? "stream" : "event");
}
