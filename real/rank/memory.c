#include "real/rank/memory.h"

#include "real/common/pages.h"

#include <inttypes.h>

/* A shared record, in a list that only grows at its head. */
struct segment {
    uint64_t older;
    uint64_t key;
    uint64_t extent;
    uint64_t size;
};

static _Atomic uint64_t *device_bytes_of(const struct rank *rank, int owner) {
    int lowest = 0;
    while (!rank_shares_node(rank, lowest) ||
           rank_place_of(rank, lowest)->gpu != rank_place_of(rank, owner)->gpu) {
        lowest++;
    }
    return &rank->memory->header->device_bytes[lowest];
}

static _Atomic uint64_t *budget_of(const struct rank *rank, cw_memory memory) {
    return memory == CW_DEVICE ? device_bytes_of(rank, rank->context.rank)
                               : &rank->memory->header->pinned_bytes;
}

static cw_status charge(struct rank *rank, cw_memory memory, uint64_t size) {
    const bool device = memory == CW_DEVICE;
    const uint64_t limit = device ? rank->settings->device_memory : rank->settings->pinned_memory;
    if (!node_memory_charge(budget_of(rank, memory), size, limit)) {
        return context_refuse(&rank->context, CW_ERROR_OUT_OF_MEMORY,
                              "%" PRIu64 " more bytes do not fit in %s, which is %" PRIu64, size,
                              device ? "device_memory" : "pinned_memory", limit);
    }
    return CW_OK;
}

static cw_status refund_on_failure(struct rank *rank, cw_memory memory, uint64_t size,
                                   cw_status status) {
    if (status != CW_OK) {
        *budget_of(rank, memory) -= size;
    }
    return status;
}

cw_status memory_allocate(struct rank *rank, enum area_origin origin, cw_memory memory,
                          uint64_t size, cw_ptr *address) {
    if (size == 0) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE, "it asks for no bytes");
    }
    if (memory == CW_HOST) {
        *address = pages_allocate(size);
        CW_TRY(*address != 0 ? CW_OK : CW_ERROR_OUT_OF_MEMORY);
    } else {
        CW_TRY(charge(rank, memory, size));
        CW_TRY(
            refund_on_failure(rank, memory, size, rank->adapter->allocate(memory, size, address)));
    }
    const struct area area = {.base = *address, .size = size, .origin = origin, .memory = memory};
    address_map_add(rank, &area);
    return CW_OK;
}

static cw_status host_unregister(struct rank *rank, cw_ptr address) {
    const uint64_t size = address_map_unpin(rank, address);
    if (size == 0) {
        return CW_ERROR_HOST_MEMORY_NOT_REGISTERED;
    }
    *budget_of(rank, CW_PINNED) -= size;
    return rank->adapter->host_unregister(address);
}

void memory_refund_export(struct rank *rank, const struct export *export) {
    *device_bytes_of(rank, export->owner) -= export->size;
}

static void retire_export(struct rank *rank, struct export *export) {
    export->freed = true;
    if (atomic_fetch_sub(&export->users, 1) == 1) {
        memory_refund_export(rank, export);
    } else if (!rank->finalizing) {
        report_text(REPORT_WARNING, "device memory was freed while another rank still mapped it, "
                                    "which CUDA leaves undefined");
    }
}

cw_status memory_free(struct rank *rank, enum area_origin origin, cw_ptr address) {
    struct area *area = address_map_find(rank, address);
    if (area == NULL || area->base != address || area->origin != origin) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE,
                              "that address did not come from cw_alloc, or was freed before");
    }
    rank->network->revoke(rank->network, area->base, area->size);
    if (area->memory == CW_HOST) {
        for (cw_ptr pin = 0; (pin = address_map_pin_within(rank, area)) != 0;) {
            CW_TRY(host_unregister(rank, pin));
        }
        pages_free(address, area->size);
    } else {
        CW_TRY(rank->adapter->release(area->memory, address, area->size));
    }
    if (area->export != NULL) {
        retire_export(rank, area->export);
    } else if (area->memory != CW_HOST) {
        *budget_of(rank, area->memory) -= area->size;
    }
    address_map_remove(rank, area);
    return CW_OK;
}

static const struct segment *find_segment(const struct rank *rank, uint64_t newest, uint64_t key) {
    for (uint64_t record = newest; record != 0;) {
        const struct segment *segment = node_memory_record(rank->memory, record);
        if (segment->key == key) {
            return segment;
        }
        record = segment->older;
    }
    return NULL;
}

static cw_status attach_segment(struct rank *rank, uint64_t key, cw_ptr *address) {
    const struct segment *segment = find_segment(rank, rank->memory->header->newest_segment, key);
    if (segment == NULL) {
        return context_refuse(&rank->context, CW_ERROR_NOT_FOUND, "no rank has created segment %u",
                              (unsigned)key);
    }
    const struct area *attached = g_hash_table_lookup(rank->segments, segment);
    if (attached == NULL) {
        const struct area area = {
            .base = node_memory_map(rank->memory, segment->extent, segment->size, 0),
            .size = segment->size,
            .origin = AREA_SEGMENT,
            .memory = CW_HOST};
        CW_TRY(area.base != 0 ? CW_OK : CW_ERROR_NO_SPACE);
        attached = address_map_add(rank, &area);
        g_hash_table_insert(rank->segments, (void *)segment, (void *)attached);
    }
    *address = attached->base;
    return CW_OK;
}

static cw_status create_segment(struct rank *rank, uint64_t key, uint64_t size, cw_ptr *address) {
    struct node_header *header = rank->memory->header;
    uint64_t newest = header->newest_segment;
    if (size == 0 || find_segment(rank, newest, key) != NULL) {
        return size == 0 ? CW_ERROR_INVALID_VALUE : CW_ERROR_EXISTS;
    }
    if (!node_memory_charge(&header->shared_bytes, size, rank->settings->shm_size)) {
        return context_refuse(&rank->context, CW_ERROR_NO_SPACE,
                              "%" PRIu64 " more bytes do not fit in shm_size, which is %" PRIu64,
                              size, rank->settings->shm_size);
    }
    const uint64_t record = rank_new_record(rank, sizeof(struct segment));
    struct segment *segment = node_memory_record(rank->memory, record);
    *segment = (struct segment){newest, key, node_memory_new_extent(rank->memory, size), size};
    CW_TRY(segment->extent != 0 ? CW_OK : CW_ERROR_NO_SPACE);
    while (!atomic_compare_exchange_strong(&header->newest_segment, &newest, record)) {
        if (find_segment(rank, newest, key) != NULL) {
            header->shared_bytes -= size;
            return CW_ERROR_EXISTS;
        }
        segment->older = newest;
    }
    return attach_segment(rank, key, address);
}

static cw_status host_register(struct rank *rank, cw_ptr address, uint64_t size) {
    if (size == 0) {
        return CW_ERROR_INVALID_VALUE;
    }
    const struct area *area = address_map_require(rank, address, size, "range to register");
    if (area->memory == CW_DEVICE) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE, "that is device memory");
    }
    if (area->memory == CW_PINNED || !address_map_pin(rank, address, size)) {
        return CW_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    }
    cw_status status = charge(rank, CW_PINNED, size);
    if (status == CW_OK) {
        rank->whereabouts.setting_up = true;
        status =
            refund_on_failure(rank, CW_PINNED, size, rank->adapter->host_register(address, size));
        rank->whereabouts.setting_up = false;
    }
    if (status != CW_OK) {
        address_map_unpin(rank, address);
    }
    return status;
}

static cw_status query_pointer(struct rank *rank, cw_ptr address, cw_allocation *allocation) {
    const struct area *area = address_map_find(rank, address);
    if (area == NULL) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE, "nothing is mapped there");
    }
    *allocation = (cw_allocation){.base = area->base,
                                  .size = area->size,
                                  .buffer_id = area->buffer_id,
                                  .memory = address_map_kind(rank, area, address, 1)};
    return CW_OK;
}

static cw_status set_sync_memops(struct rank *rank, cw_ptr address) {
    struct area *area = address_map_find(rank, address);
    if (area == NULL || area->memory != CW_DEVICE) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE, "that is not device memory");
    }
    area->sync_memops = true;
    return rank->adapter->sync_memops(area->base);
}

static cw_status inject_fault(struct rank *rank, enum fault_call call) {
    return rank_injects_fault(rank, call)
               ? context_refuse(&rank->context, CW_ERROR_OUT_OF_MEMORY, "an injected fault")
               : CW_OK;
}

cw_status memory_perform(struct rank *rank, struct call *call) {
    const cw_ptr address = call->memory.address;
    switch (call->kind) {
    case CALL_ALLOC:
        CW_TRY(inject_fault(rank, FAULT_ALLOCATE));
        return memory_allocate(rank, AREA_PROTOCOL, call->memory.kind, call->memory.size,
                               &call->answer.address);
    case CALL_FREE:
        return memory_free(rank, AREA_PROTOCOL, address);
    case CALL_SHARED_CREATE:
        return create_segment(rank, call->memory.key, call->memory.size, &call->answer.address);
    case CALL_SHARED_ATTACH:
        return attach_segment(rank, call->memory.key, &call->answer.address);
    case CALL_HOST_REGISTER:
        return host_register(rank, address, call->memory.size);
    case CALL_HOST_UNREGISTER:
        return host_unregister(rank, address);
    case CALL_POINTER_QUERY:
        return query_pointer(rank, address, &call->answer.allocation);
    default:
        return set_sync_memops(rank, address);
    }
}
