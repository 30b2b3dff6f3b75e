/* What a machine's primitives cost. docs/timing.md describes the file and each figure. */
#ifndef HARNESS_PROFILE_PROFILE_H
#define HARNESS_PROFILE_PROFILE_H

#include "harness/topology/topology.h"

enum { PROFILE_VERSION = 1 };

/* Rates are 10^9 bytes a second, one way. A copy's latency is that of a whole small copy, from the
 * call until the host has seen it finish. */
enum figure {
    FIGURE_H2D_GBS,
    FIGURE_H2D_US,
    FIGURE_D2H_GBS,
    FIGURE_D2H_US,
    FIGURE_D2D_GBS,
    FIGURE_D2D_US,
    FIGURE_PAGEABLE_H2D_GBS,
    FIGURE_PAGEABLE_D2H_GBS,
    FIGURE_PCIE_GBS,
    FIGURE_PCIE_BOTH_WAYS_GBS,
    FIGURE_SWITCH_PEER_US,
    FIGURE_BRIDGE_PEER_GBS,
    FIGURE_BRIDGE_PEER_US,
    FIGURE_SOCKET_LINK_GBS,
    FIGURE_SOCKET_PEER_GBS,
    FIGURE_SOCKET_PEER_US,
    FIGURE_NVLINK_GBS,
    FIGURE_NVLINK_US,
    FIGURE_MEMORY_GBS,
    FIGURE_CPU_COPY_GBS,
    FIGURE_NIC_GBS,
    FIGURE_NIC_US,
    FIGURE_NIC_READ_GPU_GBS,
    FIGURE_NIC_SOCKET_GPU_GBS,
    FIGURE_KERNEL_US,
    FIGURE_KERNEL_HOST_GBS,
    FIGURE_STREAM_FLAG_US,
    FIGURE_ENQUEUE_US,
    FIGURE_LAUNCH_US,
    FIGURE_EVENT_US,
    FIGURE_NOTICE_US,
    FIGURE_QUERY_US,
    FIGURE_MESSAGE_US,
    FIGURE_STEP_US,
    FIGURE_CREATE_US,
    FIGURE_ALLOCATE_US,
    FIGURE_REGISTER_US,
    FIGURE_IPC_EXPORT_US,
    FIGURE_IPC_OPEN_US,
    FIGURE_IPC_CLOSE_US,
    FIGURE_CONTEXT_SWITCH_US,
    FIGURE_INLINE_H2D_BYTES,
    FIGURE_INLINE_D2H_BYTES,
    /* A file may leave these out. */
    FIGURE_INLINE_US,
    FIGURE_INLINE_GBS,
    FIGURE_INLINE_BUSY_BYTES,
    FIGURE_BOTH_WAYS_US,
    FIGURE_IPC_RECORD_US,
    FIGURE_IPC_WAIT_US,
    FIGURE_STREAM_RECORD_US,
    FIGURE_TIME_SLICE_US,
    FIGURE_CACHED_BYTES,
    FIGURE_CPU_CACHED_GBS,
    FIGURE_H2D_CACHED_GBS,
    FIGURE_JITTER_PERCENT,
    FIGURE_COUNT
};

/* Indexed by the enum, and null-terminated. */
extern const char *const figure_names[];

bool figure_is_rate(enum figure figure);

struct profile {
    char *name;
    char *summary;
    double figures[FIGURE_COUNT];
    bool measured[FIGURE_COUNT]; /* or else assumed */
};

/* A shipped name or a file. */
struct profile *profile_load(const char *name_or_path, GError **error);

/* The name of the shipped profile that is nearest to the machine's chipset and GPUs. */
const char *profile_default_name(const struct topology *topology);

/* `name_or_path`, or the default if that is null. */
struct profile *profile_choose(const char *name_or_path, const struct topology *topology,
                               GError **error);

void profile_free(struct profile *profile);

/* Sorted. The caller frees them with g_strfreev. */
char **profile_shipped_names(void);

/* How long the bytes take at that rate. */
double profile_time_us(const struct profile *profile, enum figure rate, uint64_t bytes);

/* A latency without the host's parts: the call, and noticing the end. */
double profile_latency_on_gpu_us(const struct profile *profile, enum figure latency);

/* As a file that `profile_load` reads. The caller frees it. */
char *profile_text(const struct profile *profile);

#endif
