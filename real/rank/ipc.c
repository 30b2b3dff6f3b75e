#include "real/rank/ipc.h"

#include "harness/driver/dispatch.h"
#include "real/rank/gpus.h"
#include "real/rank/memory.h"
#include "real/rank/streams.h"

#include <string.h>

struct handle_fields {
    uint64_t record;
    int64_t owner;
    uint64_t is_event;
};

static struct export *export_new(struct rank *rank, const cw_ipc_handle *native, bool is_event) {
    const struct handle_fields fields = {rank_new_record(rank, sizeof(struct export)),
                                         rank->context.rank, is_event};
    struct export *export = node_memory_record(rank->memory, fields.record);
    memcpy(export->handle.bytes, &fields, sizeof fields);
    export->native = *native;
    export->owner = rank->context.rank;
    export->users = 1;
    return export;
}

/* Null unless a rank of this node exported exactly this handle. */
static struct export *export_find(const struct rank *rank, const cw_ipc_handle *handle,
                                  bool is_event) {
    struct handle_fields fields;
    memcpy(&fields, handle->bytes, sizeof fields);
    if (fields.record == 0 || fields.record > NODE_RECORDS_BYTES - sizeof(struct export) ||
        fields.record % _Alignof(struct export) != 0 || fields.is_event != is_event) {
        return NULL;
    }
    struct export *export = node_memory_record(rank->memory, fields.record);
    return memcmp(&export->handle, handle, sizeof *handle) == 0 ? export : NULL;
}

static cw_status refuse_handle(struct rank *rank) {
    return context_refuse(&rank->context, CW_ERROR_INVALID_HANDLE,
                          "no rank of this node exported that handle");
}

static cw_status export_memory(struct rank *rank, cw_ptr address, cw_ipc_memory *memory) {
    struct area *area = address_map_find(rank, address);
    if (area == NULL || area->memory != CW_DEVICE || area->origin == AREA_IMPORT) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE,
                              "that is not a device allocation of this rank's");
    }
    if (area->export == NULL) {
        cw_ipc_handle native = {0};
        CW_TRY(rank->adapter->ipc_export(area->base, &native));
        area->export = export_new(rank, &native, false);
        area->export->base = area->base;
        area->export->size = area->size;
    }
    *memory =
        (cw_ipc_memory){.handle = area->export->handle, .base = area->base, .size = area->size};
    return CW_OK;
}

static bool overlaps_open_mapping(const struct rank *rank, const struct export *export) {
    const GPtrArray *areas = address_map_areas(rank);
    for (guint i = 0; i < areas->len; i++) {
        const struct area *area = g_ptr_array_index(areas, i);
        const struct export *open = area->export;
        if (area->origin == AREA_IMPORT && open->owner == export->owner &&
            open->base < export->base + export->size && export->base < open->base + open->size) {
            return true;
        }
    }
    return false;
}

static cw_status check_openable(struct rank *rank, const struct export *export) {
    cw_context *me = &rank->context;
    if (export->freed) {
        return context_refuse(me, CW_ERROR_MAP_FAILED, "rank %d has freed that allocation",
                              export->owner);
    }
    if (rank->settings->old_ipc_driver && overlaps_open_mapping(rank, export)) {
        return context_refuse(me, CW_ERROR_ALREADY_MAPPED,
                              "it overlaps an open mapping from rank %d", export->owner);
    }
    if (rank_injects_fault(rank, FAULT_OPEN)) {
        return context_refuse(me, CW_ERROR_MAP_FAILED, "an injected fault");
    }
    return CW_OK;
}

static cw_status open_memory(struct rank *rank, const cw_ipc_memory *memory, cw_ptr *base) {
    struct export *export = export_find(rank, &memory->handle, false);
    if (export == NULL) {
        return refuse_handle(rank);
    }
    CW_TRY(check_openable(rank, export));
    CW_TRY(gpus_link(rank, export->owner));
    const cw_status status = rank->adapter->ipc_open(&export->native, base);
    if (status != CW_OK) {
        gpus_unlink(rank, export->owner);
        return status;
    }
    struct area *area = address_map_find(rank, *base);
    if (area != NULL && area->export != export) {
        gpus_unlink(rank, export->owner);
        CW_TRY(rank->adapter->ipc_close(*base));
        return context_refuse(&rank->context, CW_ERROR_ALREADY_MAPPED,
                              "the driver gave the address of another mapping that is still open");
    }
    if (area == NULL) {
        area = address_map_add(rank, &(struct area){.base = *base,
                                                    .size = export->size,
                                                    .origin = AREA_IMPORT,
                                                    .memory = CW_DEVICE,
                                                    .export = export});
        export->users++;
    }
    area->opens++;
    return CW_OK;
}

static cw_status close_memory(struct rank *rank, cw_ptr base) {
    struct area *area = address_map_find(rank, base);
    if (area == NULL || area->base != base || area->origin != AREA_IMPORT) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE,
                              "no open mapping starts at that address");
    }
    CW_TRY(rank->adapter->ipc_close(base));
    gpus_unlink(rank, area->export->owner);
    if (--area->opens == 0) {
        if (atomic_fetch_sub(&area->export->users, 1) == 1) {
            memory_refund_export(rank, area->export);
        }
        address_map_remove(rank, area);
    }
    return CW_OK;
}

static cw_status export_event(struct rank *rank, cw_event handle, cw_ipc_handle *exported) {
    struct event *event = NULL;
    CW_TRY(streams_find_event(rank, handle, &event));
    if ((event->flags & CW_EVENT_INTERPROCESS) == 0) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_VALUE,
                              "this rank did not create that event with CW_EVENT_INTERPROCESS");
    }
    if (event->export == NULL) {
        cw_ipc_handle native = {0};
        CW_TRY(rank->adapter->ipc_export_event(event->native, &native));
        event->export = export_new(rank, &native, true);
    }
    *exported = event->export->handle;
    return CW_OK;
}

static cw_status open_event(struct rank *rank, const cw_ipc_handle *handle, cw_event *opened) {
    struct event event = {.opened = true, .export = export_find(rank, handle, true)};
    if (event.export == NULL) {
        return refuse_handle(rank);
    }
    if (event.export->freed) {
        context_fail(&rank->context, FINDING_MISUSE,
                     "it opens an event that its exporter, rank %d, has destroyed",
                     event.export->owner);
    }
    CW_TRY(gpus_link(rank, event.export->owner));
    gpus_unlink(rank, event.export->owner);
    CW_TRY(rank->adapter->ipc_open_event(&event.export->native, &event.native));
    *opened = streams_add_event(rank, &event);
    return CW_OK;
}

cw_status ipc_perform(struct rank *rank, struct call *call) {
    switch (call->kind) {
    case CALL_IPC_EXPORT:
        return export_memory(rank, call->memory.address, &call->answer.ipc_memory);
    case CALL_IPC_OPEN:
        return open_memory(rank, call->ipc_memory, &call->answer.address);
    case CALL_IPC_CLOSE:
        return close_memory(rank, call->memory.address);
    case CALL_IPC_EXPORT_EVENT:
        return export_event(rank, call->event, &call->answer.ipc_handle);
    default:
        return open_event(rank, call->ipc_handle, &call->answer.event);
    }
}

void ipc_check_leaks(struct rank *rank) {
    const GPtrArray *areas = address_map_areas(rank);
    for (guint i = 0; i < areas->len; i++) {
        const struct area *area = g_ptr_array_index(areas, i);
        if (area->origin == AREA_IMPORT) {
            struct rank_report report = rank_finding(
                rank, FINDING_LEAK, "a mapping of rank %d's memory is open after on_finalize",
                area->export->owner);
            report.peer = area->export->owner;
            report_locate(&report, &area->site);
            g_strlcpy(report.path, protocol_path_name(rank->context.run->protocol, area->path),
                      sizeof report.path);
            report_last(&report);
        }
    }
}
