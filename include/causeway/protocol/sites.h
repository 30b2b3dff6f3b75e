/* Makes every call record its source line, which is where findings point. */
#ifndef CAUSEWAY_PROTOCOL_SITES_H
#define CAUSEWAY_PROTOCOL_SITES_H

#include <causeway/protocol/base.h>

/* Sets the line that the next call is attributed to, and returns `me`. */
CW_EXPORT cw_context *cw_at(cw_context *me, const char *file, int line);

/* The harness defines the functions themselves, and so goes without the macros. */
#ifndef CW_WITHOUT_SITES

#define CW_HERE(me) cw_at(me, __FILE__, __LINE__)

#define cw_setting(me, ...) cw_setting(CW_HERE(me), __VA_ARGS__)
#define cw_cell(me, ...) cw_cell(CW_HERE(me), __VA_ARGS__)
#define cw_node_of(me, ...) cw_node_of(CW_HERE(me), __VA_ARGS__)
#define cw_local_rank(me, ...) cw_local_rank(CW_HERE(me), __VA_ARGS__)
#define cw_device_get(me, ...) cw_device_get(CW_HERE(me), __VA_ARGS__)
#define cw_device_count(me, ...) cw_device_count(CW_HERE(me), __VA_ARGS__)
#define cw_device_bus_id(me, ...) cw_device_bus_id(CW_HERE(me), __VA_ARGS__)
#define cw_device_by_bus_id(me, ...) cw_device_by_bus_id(CW_HERE(me), __VA_ARGS__)
#define cw_can_access_peer(me, ...) cw_can_access_peer(CW_HERE(me), __VA_ARGS__)
#define cw_peer_enable(me, ...) cw_peer_enable(CW_HERE(me), __VA_ARGS__)
#define cw_peer_disable(me, ...) cw_peer_disable(CW_HERE(me), __VA_ARGS__)
#define cw_barrier(me, ...) cw_barrier(CW_HERE(me), __VA_ARGS__)
#define cw_allreduce(me, ...) cw_allreduce(CW_HERE(me), __VA_ARGS__)
#define cw_allgather(me, ...) cw_allgather(CW_HERE(me), __VA_ARGS__)
#define cw_alloc(me, ...) cw_alloc(CW_HERE(me), __VA_ARGS__)
#define cw_free(me, ...) cw_free(CW_HERE(me), __VA_ARGS__)
#define cw_shared_create(me, ...) cw_shared_create(CW_HERE(me), __VA_ARGS__)
#define cw_shared_attach(me, ...) cw_shared_attach(CW_HERE(me), __VA_ARGS__)
#define cw_host_register(me, ...) cw_host_register(CW_HERE(me), __VA_ARGS__)
#define cw_host_unregister(me, ...) cw_host_unregister(CW_HERE(me), __VA_ARGS__)
#define cw_pointer_query(me, ...) cw_pointer_query(CW_HERE(me), __VA_ARGS__)
#define cw_sync_memops(me, ...) cw_sync_memops(CW_HERE(me), __VA_ARGS__)
#define cw_copy(me, ...) cw_copy(CW_HERE(me), __VA_ARGS__)
#define cw_copy_async(me, ...) cw_copy_async(CW_HERE(me), __VA_ARGS__)
#define cw_copy_2d_async(me, ...) cw_copy_2d_async(CW_HERE(me), __VA_ARGS__)
#define cw_cpu_copy(me, ...) cw_cpu_copy(CW_HERE(me), __VA_ARGS__)
#define cw_memset(me, ...) cw_memset(CW_HERE(me), __VA_ARGS__)
#define cw_memset_async(me, ...) cw_memset_async(CW_HERE(me), __VA_ARGS__)
#define cw_stream_create(me, ...) cw_stream_create(CW_HERE(me), __VA_ARGS__)
#define cw_stream_destroy(me, ...) cw_stream_destroy(CW_HERE(me), __VA_ARGS__)
#define cw_stream_synchronize(me, ...) cw_stream_synchronize(CW_HERE(me), __VA_ARGS__)
#define cw_stream_query(me, ...) cw_stream_query(CW_HERE(me), __VA_ARGS__)
#define cw_when_done(me, ...) cw_when_done(CW_HERE(me), __VA_ARGS__)
#define cw_event_create(me, ...) cw_event_create(CW_HERE(me), __VA_ARGS__)
#define cw_event_destroy(me, ...) cw_event_destroy(CW_HERE(me), __VA_ARGS__)
#define cw_event_record(me, ...) cw_event_record(CW_HERE(me), __VA_ARGS__)
#define cw_event_query(me, ...) cw_event_query(CW_HERE(me), __VA_ARGS__)
#define cw_event_synchronize(me, ...) cw_event_synchronize(CW_HERE(me), __VA_ARGS__)
#define cw_stream_wait_event(me, ...) cw_stream_wait_event(CW_HERE(me), __VA_ARGS__)
#define cw_ipc_export(me, ...) cw_ipc_export(CW_HERE(me), __VA_ARGS__)
#define cw_ipc_open(me, ...) cw_ipc_open(CW_HERE(me), __VA_ARGS__)
#define cw_ipc_close(me, ...) cw_ipc_close(CW_HERE(me), __VA_ARGS__)
#define cw_ipc_export_event(me, ...) cw_ipc_export_event(CW_HERE(me), __VA_ARGS__)
#define cw_ipc_open_event(me, ...) cw_ipc_open_event(CW_HERE(me), __VA_ARGS__)
#define cw_flag_load(me, ...) cw_flag_load(CW_HERE(me), __VA_ARGS__)
#define cw_flag_store(me, ...) cw_flag_store(CW_HERE(me), __VA_ARGS__)
#define cw_flag_add(me, ...) cw_flag_add(CW_HERE(me), __VA_ARGS__)
#define cw_flag_wait(me, ...) cw_flag_wait(CW_HERE(me), __VA_ARGS__)
#define cw_stream_wait_flag(me, ...) cw_stream_wait_flag(CW_HERE(me), __VA_ARGS__)
#define cw_stream_set_flag(me, ...) cw_stream_set_flag(CW_HERE(me), __VA_ARGS__)
#define cw_launch(me, ...) cw_launch(CW_HERE(me), __VA_ARGS__)
#define cw_send_message(me, ...) cw_send_message(CW_HERE(me), __VA_ARGS__)
#define cw_announce(me, ...) cw_announce(CW_HERE(me), __VA_ARGS__)
#define cw_transfer_of(me, ...) cw_transfer_of(CW_HERE(me), __VA_ARGS__)
#define cw_complete(me, ...) cw_complete(CW_HERE(me), __VA_ARGS__)
#define cw_complete_on_stream(me, ...) cw_complete_on_stream(CW_HERE(me), __VA_ARGS__)
#define cw_nic_register(me, ...) cw_nic_register(CW_HERE(me), __VA_ARGS__)
#define cw_nic_deregister(me, ...) cw_nic_deregister(CW_HERE(me), __VA_ARGS__)
#define cw_nic_put(me, ...) cw_nic_put(CW_HERE(me), __VA_ARGS__)
#define cw_nic_get(me, ...) cw_nic_get(CW_HERE(me), __VA_ARGS__)
#define cw_fail(me, ...) cw_fail(CW_HERE(me), __VA_ARGS__)
#define cw_mark(me, ...) cw_mark(CW_HERE(me), __VA_ARGS__)
#define cw_log(me, ...) cw_log(CW_HERE(me), __VA_ARGS__)
#define cw_device_synchronize(me) cw_device_synchronize(CW_HERE(me))
#define cw_nic_flush(me) cw_nic_flush(CW_HERE(me))
#define cw_poll_begin(me) cw_poll_begin(CW_HERE(me))
#define cw_poll_again(me) cw_poll_again(CW_HERE(me))

#endif
#endif
