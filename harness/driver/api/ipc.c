#include "harness/driver/perform.h"

cw_status cw_ipc_export(cw_context *me, cw_ptr address, cw_ipc_memory *memory) {
    struct call call;
    call_start(&call, CALL_IPC_EXPORT);
    call.memory.address = address;
    return call_ask(me, &call, memory, sizeof *memory);
}

cw_status cw_ipc_open(cw_context *me, const cw_ipc_memory *memory, unsigned flags, cw_ptr *base) {
    REQUIRE_POINTER(me, memory);
    if (flags != 0) {
        return call_refuse(me, CALL_IPC_OPEN, CW_ERROR_INVALID_VALUE, "the flags must be 0");
    }
    struct call call;
    call_start(&call, CALL_IPC_OPEN);
    call.ipc_memory = memory;
    return call_ask(me, &call, base, sizeof *base);
}

cw_status cw_ipc_close(cw_context *me, cw_ptr base) {
    struct call call;
    call_start(&call, CALL_IPC_CLOSE);
    call.memory.address = base;
    return call_perform(me, &call);
}

cw_status cw_ipc_export_event(cw_context *me, cw_event event, cw_ipc_handle *handle) {
    struct call call;
    call_start(&call, CALL_IPC_EXPORT_EVENT);
    call.event = event;
    return call_ask(me, &call, handle, sizeof *handle);
}

cw_status cw_ipc_open_event(cw_context *me, const cw_ipc_handle *handle, cw_event *event) {
    REQUIRE_POINTER(me, handle);
    struct call call;
    call_start(&call, CALL_IPC_OPEN_EVENT);
    call.ipc_handle = handle;
    return call_ask(me, &call, event, sizeof *event);
}
