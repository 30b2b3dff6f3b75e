#include "harness/driver/call.h"

static const char *const call_names[CALL_KIND_COUNT] = {
    [CALL_DEVICE_GET] = "cw_device_get",
    [CALL_DEVICE_COUNT] = "cw_device_count",
    [CALL_DEVICE_BUS_ID] = "cw_device_bus_id",
    [CALL_DEVICE_BY_BUS_ID] = "cw_device_by_bus_id",
    [CALL_CAN_ACCESS_PEER] = "cw_can_access_peer",
    [CALL_PEER_ENABLE] = "cw_peer_enable",
    [CALL_PEER_DISABLE] = "cw_peer_disable",
    [CALL_ALLGATHER] = "cw_allgather",
    [CALL_ALLOC] = "cw_alloc",
    [CALL_FREE] = "cw_free",
    [CALL_SHARED_CREATE] = "cw_shared_create",
    [CALL_SHARED_ATTACH] = "cw_shared_attach",
    [CALL_HOST_REGISTER] = "cw_host_register",
    [CALL_HOST_UNREGISTER] = "cw_host_unregister",
    [CALL_POINTER_QUERY] = "cw_pointer_query",
    [CALL_SYNC_MEMOPS] = "cw_sync_memops",
    [CALL_COPY] = "cw_copy",
    [CALL_COPY_ASYNC] = "cw_copy_async",
    [CALL_CPU_COPY] = "cw_cpu_copy",
    [CALL_KERNEL_COPY] = "cw_launch",
    [CALL_MEMSET] = "cw_memset",
    [CALL_MEMSET_ASYNC] = "cw_memset_async",
    [CALL_INSPECT] = "a read by the CPU",
    [CALL_STREAM_CREATE] = "cw_stream_create",
    [CALL_STREAM_DESTROY] = "cw_stream_destroy",
    [CALL_STREAM_SYNCHRONIZE] = "cw_stream_synchronize",
    [CALL_STREAM_QUERY] = "cw_stream_query",
    [CALL_DEVICE_SYNCHRONIZE] = "cw_device_synchronize",
    [CALL_WHEN_DONE] = "cw_when_done",
    [CALL_EVENT_CREATE] = "cw_event_create",
    [CALL_EVENT_DESTROY] = "cw_event_destroy",
    [CALL_EVENT_RECORD] = "cw_event_record",
    [CALL_EVENT_QUERY] = "cw_event_query",
    [CALL_EVENT_SYNCHRONIZE] = "cw_event_synchronize",
    [CALL_STREAM_WAIT_EVENT] = "cw_stream_wait_event",
    [CALL_IPC_EXPORT] = "cw_ipc_export",
    [CALL_IPC_OPEN] = "cw_ipc_open",
    [CALL_IPC_CLOSE] = "cw_ipc_close",
    [CALL_IPC_EXPORT_EVENT] = "cw_ipc_export_event",
    [CALL_IPC_OPEN_EVENT] = "cw_ipc_open_event",
    [CALL_FLAG_LOAD] = "cw_flag_load",
    [CALL_FLAG_STORE] = "cw_flag_store",
    [CALL_FLAG_ADD] = "cw_flag_add",
    [CALL_FLAG_WAIT] = "cw_flag_wait",
    [CALL_STREAM_WAIT_FLAG] = "cw_stream_wait_flag",
    [CALL_STREAM_SET_FLAG] = "cw_stream_set_flag",
    [CALL_NIC_REGISTER] = "cw_nic_register",
    [CALL_NIC_DEREGISTER] = "cw_nic_deregister",
    [CALL_NIC_PUT] = "cw_nic_put",
    [CALL_NIC_GET] = "cw_nic_get",
    [CALL_NIC_FLUSH] = "cw_nic_flush",
    [CALL_SEND_MESSAGE] = "cw_send_message",
    [CALL_ANNOUNCE] = "cw_announce",
    [CALL_COMPLETE] = "cw_complete",
    [CALL_COMPLETE_ON_STREAM] = "cw_complete_on_stream",
};

const char *call_name(enum call_kind kind) {
    return call_names[kind];
}

#define STATUS_NAME(status)                                                                        \
    { status, #status }

static const struct {
    cw_status status;
    const char *name;
} status_names[] = {
    STATUS_NAME(CW_OK),
    STATUS_NAME(CW_ERROR_INVALID_VALUE),
    STATUS_NAME(CW_ERROR_OUT_OF_MEMORY),
    STATUS_NAME(CW_ERROR_INVALID_DEVICE),
    STATUS_NAME(CW_ERROR_INVALID_CONTEXT),
    STATUS_NAME(CW_ERROR_MAP_FAILED),
    STATUS_NAME(CW_ERROR_ALREADY_MAPPED),
    STATUS_NAME(CW_ERROR_PEER_ACCESS_UNSUPPORTED),
    STATUS_NAME(CW_ERROR_INVALID_HANDLE),
    STATUS_NAME(CW_ERROR_NOT_FOUND),
    STATUS_NAME(CW_NOT_READY),
    STATUS_NAME(CW_ERROR_PEER_ACCESS_ALREADY_ENABLED),
    STATUS_NAME(CW_ERROR_PEER_ACCESS_NOT_ENABLED),
    STATUS_NAME(CW_ERROR_TOO_MANY_PEERS),
    STATUS_NAME(CW_ERROR_HOST_MEMORY_ALREADY_REGISTERED),
    STATUS_NAME(CW_ERROR_HOST_MEMORY_NOT_REGISTERED),
    STATUS_NAME(CW_ERROR_NOT_SUPPORTED),
    STATUS_NAME(CW_DECLINE),
    STATUS_NAME(CW_AGAIN),
    STATUS_NAME(CW_ERROR_NO_SPACE),
    STATUS_NAME(CW_ERROR_EXISTS),
    STATUS_NAME(CW_ERROR_NO_NIC),
    STATUS_NAME(CW_ERROR_REGISTRATION),
    STATUS_NAME(CW_ERROR_BAR1_FULL),
};

const char *cw_status_name(cw_status status) {
    for (size_t i = 0; i < sizeof status_names / sizeof status_names[0]; i++) {
        if (status_names[i].status == status) {
            return status_names[i].name;
        }
    }
    return "unknown status";
}
