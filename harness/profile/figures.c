#include "harness/profile/profile.h"

#include <jansson.h>

const char *const figure_names[] = {
    [FIGURE_H2D_GBS] = "h2d_gbs",
    [FIGURE_H2D_US] = "h2d_us",
    [FIGURE_D2H_GBS] = "d2h_gbs",
    [FIGURE_D2H_US] = "d2h_us",
    [FIGURE_D2D_GBS] = "d2d_gbs",
    [FIGURE_D2D_US] = "d2d_us",
    [FIGURE_PAGEABLE_H2D_GBS] = "pageable_h2d_gbs",
    [FIGURE_PAGEABLE_D2H_GBS] = "pageable_d2h_gbs",
    [FIGURE_PCIE_GBS] = "pcie_gbs",
    [FIGURE_PCIE_BOTH_WAYS_GBS] = "pcie_both_ways_gbs",
    [FIGURE_SWITCH_PEER_US] = "switch_peer_us",
    [FIGURE_BRIDGE_PEER_GBS] = "bridge_peer_gbs",
    [FIGURE_BRIDGE_PEER_US] = "bridge_peer_us",
    [FIGURE_SOCKET_LINK_GBS] = "socket_link_gbs",
    [FIGURE_SOCKET_PEER_GBS] = "socket_peer_gbs",
    [FIGURE_SOCKET_PEER_US] = "socket_peer_us",
    [FIGURE_NVLINK_GBS] = "nvlink_gbs",
    [FIGURE_NVLINK_US] = "nvlink_us",
    [FIGURE_MEMORY_GBS] = "memory_gbs",
    [FIGURE_CPU_COPY_GBS] = "cpu_copy_gbs",
    [FIGURE_NIC_GBS] = "nic_gbs",
    [FIGURE_NIC_US] = "nic_us",
    [FIGURE_NIC_READ_GPU_GBS] = "nic_read_gpu_gbs",
    [FIGURE_NIC_SOCKET_GPU_GBS] = "nic_socket_gpu_gbs",
    [FIGURE_KERNEL_US] = "kernel_us",
    [FIGURE_KERNEL_HOST_GBS] = "kernel_host_gbs",
    [FIGURE_STREAM_FLAG_US] = "stream_flag_us",
    [FIGURE_ENQUEUE_US] = "enqueue_us",
    [FIGURE_LAUNCH_US] = "launch_us",
    [FIGURE_EVENT_US] = "event_us",
    [FIGURE_NOTICE_US] = "notice_us",
    [FIGURE_QUERY_US] = "query_us",
    [FIGURE_MESSAGE_US] = "message_us",
    [FIGURE_STEP_US] = "step_us",
    [FIGURE_CREATE_US] = "create_us",
    [FIGURE_ALLOCATE_US] = "allocate_us",
    [FIGURE_REGISTER_US] = "register_us",
    [FIGURE_IPC_EXPORT_US] = "ipc_export_us",
    [FIGURE_IPC_OPEN_US] = "ipc_open_us",
    [FIGURE_IPC_CLOSE_US] = "ipc_close_us",
    [FIGURE_CONTEXT_SWITCH_US] = "context_switch_us",
    [FIGURE_INLINE_H2D_BYTES] = "inline_h2d_bytes",
    [FIGURE_INLINE_D2H_BYTES] = "inline_d2h_bytes",
    [FIGURE_INLINE_US] = "inline_us",
    [FIGURE_INLINE_GBS] = "inline_gbs",
    [FIGURE_INLINE_BUSY_BYTES] = "inline_busy_bytes",
    [FIGURE_BOTH_WAYS_US] = "both_ways_us",
    [FIGURE_IPC_RECORD_US] = "ipc_record_us",
    [FIGURE_IPC_WAIT_US] = "ipc_wait_us",
    [FIGURE_STREAM_RECORD_US] = "stream_record_us",
    [FIGURE_TIME_SLICE_US] = "time_slice_us",
    [FIGURE_CACHED_BYTES] = "cached_bytes",
    [FIGURE_CPU_CACHED_GBS] = "cpu_cached_gbs",
    [FIGURE_H2D_CACHED_GBS] = "h2d_cached_gbs",
    [FIGURE_JITTER_PERCENT] = "jitter_percent",
    [FIGURE_COUNT] = NULL,
};

bool figure_is_rate(enum figure figure) {
    return g_str_has_suffix(figure_names[figure], "_gbs");
}

double profile_time_us(const struct profile *profile, enum figure rate, uint64_t bytes) {
    return (double)bytes / profile->figures[rate] / 1000;
}

double profile_latency_on_gpu_us(const struct profile *profile, enum figure latency) {
    const double *figures = profile->figures;
    const enum figure call = latency == FIGURE_KERNEL_US || latency == FIGURE_D2D_US
                                 ? FIGURE_LAUNCH_US
                                 : FIGURE_ENQUEUE_US;
    return MAX(0, figures[latency] - figures[call] - figures[FIGURE_NOTICE_US]);
}

static void write_section(GString *text, const struct profile *profile, bool measured) {
    bool is_open = false;
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        if (profile->measured[figure] != measured) {
            continue;
        }
        if (!is_open) {
            g_string_append(text, measured ? "measured:\n" : "assumed:\n");
            is_open = true;
        }
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        const char *format = g_str_has_suffix(figure_names[figure], "_bytes") ? "%.0f" : "%.4g";
        g_string_append_printf(
            text, "  %s: %s\n", figure_names[figure],
            g_ascii_formatd(number, sizeof number, format, profile->figures[figure]));
    }
}

char *profile_text(const struct profile *profile) {
    /* A JSON string is a YAML one. */
    json_t *string = json_string(profile->summary);
    char *summary = json_dumps(string, JSON_ENCODE_ANY);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "version: %d\nsummary: %s\n", PROFILE_VERSION,
                           summary != NULL ? summary : "\"\"");
    free(summary);
    json_decref(string);
    write_section(text, profile, true);
    write_section(text, profile, false);
    return g_string_free(text, FALSE);
}
