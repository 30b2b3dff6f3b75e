/* Every request that a program's process can make of the simulator: its name, its handler in
 * exec/simulator/calls, and its traits. */
#ifndef EXEC_WIRE_CALLS_H
#define EXEC_WIRE_CALLS_H

enum wire_trait {
    NEEDS_INIT = 1,     /* cuInit came first */
    NEEDS_CONTEXT = 3,  /* and the thread has a context */
    CARRIES_STACK = 4,  /* a finding may name it later */
    TAKES_TURN = 8,     /* a trace records its place among other processes' calls */
    WITHIN_JOB = 16,    /* it may come while the thread's own call is still waiting */
    NO_PROGRESS = 32,   /* making it again and again is a way to wait */
    NOT_OF_DRIVER = 64, /* it does not count as the process's last driver call */
    LASTS = 128,   /* making it again changes nothing, and gets the same reply until facts change */
    TEACHES = 256, /* the process learns from it that something has finished */

    CHANGES_STATE = NEEDS_INIT | CARRIES_STACK | TAKES_TURN,
    OF_JOB = WITHIN_JOB | NO_PROGRESS | NOT_OF_DRIVER,
    OF_CLIENT = NO_PROGRESS | NOT_OF_DRIVER,
};

#define WIRE_CALLS(X)                                                                              \
    X(INIT, init, 0)                                                                               \
    X(DEVICE_COUNT, device_count, NEEDS_INIT | LASTS)                                              \
    X(DEVICE_FACTS, device_facts, NEEDS_INIT | LASTS)                                              \
    X(DEVICE_OF_BUS_ID, device_of_bus_id, NEEDS_INIT)                                              \
    X(DEVICE_CAN_ACCESS_PEER, device_can_access_peer, NEEDS_INIT | LASTS)                          \
    X(GPU_FACTS, gpu_facts, OF_CLIENT)                                                             \
    X(GPU_LINK, gpu_link, OF_CLIENT)                                                               \
    X(PEER_ENABLE, peer_enable, NEEDS_CONTEXT)                                                     \
    X(PEER_DISABLE, peer_disable, NEEDS_CONTEXT)                                                   \
    X(PRIMARY_RETAIN, primary_retain, NEEDS_INIT)                                                  \
    X(PRIMARY_RELEASE, primary_release, NEEDS_INIT | CARRIES_STACK)                                \
    X(PRIMARY_RESET, primary_reset, CHANGES_STATE)                                                 \
    X(PRIMARY_STATE, primary_state, NEEDS_INIT | NO_PROGRESS)                                      \
    X(PRIMARY_SET_FLAGS, primary_set_flags, NEEDS_INIT)                                            \
    X(CONTEXT_CREATE, context_create, NEEDS_INIT)                                                  \
    X(CONTEXT_DESTROY, context_destroy, CHANGES_STATE)                                             \
    X(CONTEXT_BIND, context_bind, NEEDS_INIT | NO_PROGRESS | LASTS)                                \
    X(CONTEXT_UNBIND, context_unbind, NEEDS_INIT | NO_PROGRESS | LASTS)                            \
    X(CONTEXT_FACTS, context_facts, NEEDS_INIT | NO_PROGRESS | LASTS)                              \
    X(CONTEXT_SET_FLAGS, context_set_flags, NEEDS_CONTEXT | LASTS)                                 \
    X(CONTEXT_SYNCHRONIZE, context_synchronize, CHANGES_STATE)                                     \
    X(ALLOC, alloc, NEEDS_CONTEXT | CHANGES_STATE)                                                 \
    X(HOST_ALLOC, host_alloc, NEEDS_CONTEXT | CHANGES_STATE)                                       \
    X(HOST_REGISTER, host_register, NEEDS_CONTEXT | CHANGES_STATE)                                 \
    X(FREE, free, CHANGES_STATE)                                                                   \
    X(POOL_ALLOC, pool_alloc, CHANGES_STATE)                                                       \
    X(POOL_FREE, pool_free, CHANGES_STATE)                                                         \
    X(POOL_UPDATE, pool_update, NEEDS_INIT)                                                        \
    X(POOL_CREATE, pool_create, NEEDS_INIT)                                                        \
    X(POOL_DESTROY, pool_destroy, NEEDS_INIT)                                                      \
    X(POOL_GRANT, pool_grant, NEEDS_INIT)                                                          \
    X(POOL_EXPORT, pool_export, NEEDS_INIT)                                                        \
    X(POOL_IMPORT, pool_import, CHANGES_STATE)                                                     \
    X(POOL_EXPORT_POINTER, pool_export_pointer, NEEDS_INIT)                                        \
    X(POOL_IMPORT_POINTER, pool_import_pointer, CHANGES_STATE)                                     \
    X(HOST_FREE, host_free, CHANGES_STATE)                                                         \
    X(HOST_UNREGISTER, host_unregister, CHANGES_STATE)                                             \
    X(MEMORY_INFO, memory_info, NEEDS_CONTEXT | TAKES_TURN)                                        \
    X(POINTER_FACTS, pointer_facts, NEEDS_INIT | LASTS)                                            \
    X(SET_SYNC_MEMOPS, set_sync_memops, NEEDS_INIT | CARRIES_STACK | LASTS)                        \
    X(COPY, copy, CHANGES_STATE)                                                                   \
    X(FILL, fill, CHANGES_STATE)                                                                   \
    X(FLAG_STORE, flag_store, CHANGES_STATE)                                                       \
    X(FLAG_WAIT, flag_wait, CHANGES_STATE)                                                         \
    X(FLUSH, flush, NEEDS_CONTEXT)                                                                 \
    X(CALLBACK, callback, CHANGES_STATE)                                                           \
    X(LAUNCH, launch, CHANGES_STATE)                                                               \
    X(STREAM_CREATE, stream_create, NEEDS_CONTEXT)                                                 \
    X(STREAM_DESTROY, stream_destroy, NEEDS_INIT)                                                  \
    X(STREAM_FACTS, stream_facts, NEEDS_INIT | NO_PROGRESS)                                        \
    X(STREAM_QUERY, stream_query, NEEDS_INIT | NO_PROGRESS)                                        \
    X(STREAM_SYNCHRONIZE, stream_synchronize, CHANGES_STATE)                                       \
    X(STREAM_WAIT_EVENT, stream_wait_event, CHANGES_STATE)                                         \
    X(EVENT_CREATE, event_create, NEEDS_CONTEXT)                                                   \
    X(EVENT_DESTROY, event_destroy, NEEDS_INIT | TAKES_TURN)                                       \
    X(EVENT_RECORD, event_record, CHANGES_STATE)                                                   \
    X(EVENT_QUERY, event_query, NEEDS_INIT | NO_PROGRESS)                                          \
    X(EVENT_SYNCHRONIZE, event_synchronize, CHANGES_STATE)                                         \
    X(EVENT_ELAPSED, event_elapsed, NEEDS_INIT)                                                    \
    X(IPC_EXPORT, ipc_export, NEEDS_CONTEXT | LASTS)                                               \
    X(IPC_OPEN, ipc_open, NEEDS_CONTEXT | CHANGES_STATE)                                           \
    X(IPC_CLOSE, ipc_close, CHANGES_STATE)                                                         \
    X(IPC_EXPORT_EVENT, ipc_export_event, NEEDS_INIT)                                              \
    X(IPC_OPEN_EVENT, ipc_open_event, NEEDS_CONTEXT | CHANGES_STATE)                               \
    X(CHUNK_CREATE, chunk_create, CHANGES_STATE)                                                   \
    X(CHUNK_RELEASE, chunk_release, NEEDS_INIT)                                                    \
    X(CHUNK_RETAIN, chunk_retain, NEEDS_INIT | NO_PROGRESS | LASTS)                                \
    X(CHUNK_FACTS, chunk_facts, NEEDS_INIT)                                                        \
    X(CHUNK_EXPORT, chunk_export, NEEDS_INIT)                                                      \
    X(CHUNK_IMPORT, chunk_import, CHANGES_STATE)                                                   \
    X(CHUNK_MAP, chunk_map, NEEDS_INIT | CARRIES_STACK)                                            \
    X(CHUNK_UNMAP, chunk_unmap, CHANGES_STATE)                                                     \
    X(CHUNK_SET_ACCESS, chunk_set_access, NEEDS_INIT)                                              \
    X(CHUNK_ACCESS, chunk_access, NEEDS_INIT)                                                      \
    X(ADDRESS_RESERVE, address_reserve, NEEDS_INIT)                                                \
    X(ADDRESS_FREE, address_free, NEEDS_INIT)                                                      \
    X(MULTICAST_CREATE, multicast_create, CHANGES_STATE)                                           \
    X(MULTICAST_ADD, multicast_add, CHANGES_STATE)                                                 \
    X(MULTICAST_BIND, multicast_bind, NEEDS_INIT | CARRIES_STACK)                                  \
    X(MULTICAST_UNBIND, multicast_unbind, CHANGES_STATE)                                           \
    X(CAPTURE_BEGIN, capture_begin, NEEDS_INIT)                                                    \
    X(CAPTURE_END, capture_end, NEEDS_INIT)                                                        \
    X(CAPTURE_FACTS, capture_facts, NEEDS_INIT | NO_PROGRESS)                                      \
    X(CAPTURE_MODE, capture_mode, NEEDS_INIT)                                                      \
    X(UNSAFE_CALL, unsafe_call, NEEDS_INIT)                                                        \
    X(CAPTURE_DEPEND, capture_depend, NEEDS_INIT)                                                  \
    X(GRAPH_CREATE, graph_create, NEEDS_INIT)                                                      \
    X(GRAPH_DESTROY, graph_destroy, NEEDS_INIT)                                                    \
    X(GRAPH_EDGE, graph_edge, NEEDS_INIT)                                                          \
    X(GRAPH_MEMORY, graph_memory, NEEDS_INIT)                                                      \
    X(NODES_GIVE, nodes_give, NOT_OF_DRIVER)                                                       \
    X(NODES_LIST, nodes_list, NEEDS_INIT)                                                          \
    X(NODE_BEGIN, node_begin, NOT_OF_DRIVER)                                                       \
    X(NODE_END, node_end, NEEDS_INIT)                                                              \
    X(NODE_DESTROY, node_destroy, NEEDS_INIT)                                                      \
    X(NODE_FACTS, node_facts, NEEDS_INIT)                                                          \
    X(INSTANCE_CREATE, instance_create, NEEDS_INIT)                                                \
    X(INSTANCE_FACTS, instance_facts, NEEDS_INIT)                                                  \
    X(INSTANCE_ENABLE, instance_enable, NEEDS_INIT)                                                \
    X(INSTANCE_UPDATE, instance_update, NEEDS_INIT)                                                \
    X(INSTANCE_LAUNCH, instance_launch, CHANGES_STATE)                                             \
    X(SERVE_JOBS, serve_jobs, OF_CLIENT)                                                           \
    X(JOB_DONE, job_done, OF_JOB)                                                                  \
    X(RESOLVE, resolve, OF_JOB)                                                                    \
    X(RESOLVE_REPLICA, resolve_replica, OF_JOB)                                                    \
    X(KERNEL_ALLOC, kernel_alloc, OF_JOB)                                                          \
    X(KERNEL_FREE, kernel_free, OF_JOB)                                                            \
    X(NAME_LINE, name_line, OF_JOB)                                                                \
    X(TOUCH, touch, OF_JOB)                                                                        \
    X(REPORT, report, OF_JOB | CARRIES_STACK)                                                      \
    X(UNSUPPORTED, unsupported, OF_JOB | CARRIES_STACK)                                            \
    X(FAILED, failed, OF_CLIENT | CARRIES_STACK)                                                   \
    X(SIGNAL, signal, OF_CLIENT | CARRIES_STACK | TAKES_TURN)                                      \
    X(EXIT, exit, OF_CLIENT | CARRIES_STACK | TAKES_TURN)                                          \
    X(CPU_ACCESS, cpu_access, OF_CLIENT | CARRIES_STACK)                                           \
    X(LIFT_GUARDS, lift_guards, OF_CLIENT)                                                         \
    X(CARRY_ORDER, carry_order, NOT_OF_DRIVER)                                                     \
    X(NAME_MISUSE, name_misuse, OF_CLIENT)                                                         \
    X(ACCESS_BEGIN, access_begin, NOT_OF_DRIVER | CARRIES_STACK)                                   \
    X(ACCESS_END, access_end, NOT_OF_DRIVER | TEACHES | CARRIES_STACK)                             \
    X(ACCESS_FAIL, access_fail, NOT_OF_DRIVER | CARRIES_STACK)                                     \
    X(ACCESS_GUARD, access_guard, OF_CLIENT)                                                       \
    X(LOCK_OWN_WINDOW, lock_own_window, OF_CLIENT)                                                 \
    X(ORDER_SEND, order_send, OF_CLIENT)                                                           \
    X(ORDER_RECEIVE, order_receive, OF_CLIENT | TEACHES)                                           \
    X(WARN, warn, OF_CLIENT)                                                                       \
    X(PROVOKE, provoke, OF_CLIENT)                                                                 \
    X(TURN, turn, NOT_OF_DRIVER | TAKES_TURN)

enum wire_call {
#define WIRE_ENUMERATOR(NAME, handler, traits) WIRE_##NAME,
    WIRE_CALLS(WIRE_ENUMERATOR)
#undef WIRE_ENUMERATOR
        WIRE_CALL_COUNT
};

static inline _Bool wire_call_has(enum wire_call call, enum wire_trait trait) {
#define WIRE_TRAITS(NAME, handler, traits) traits,
    static const unsigned all_traits[] = {WIRE_CALLS(WIRE_TRAITS)};
#undef WIRE_TRAITS
    return (all_traits[call] & trait) == trait;
}

#endif
