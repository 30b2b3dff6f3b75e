#include "real/rank/gpus.h"

#include "real/force/forcing.h"

#include <inttypes.h>

enum { PEERS_WITHOUT_NVSWITCH = 8 };

/* One for each GPU of the topology. */
struct gpu {
    int native;     /* the adapter's number, or -1 if it is hidden from this process */
    bool enabled;   /* by cw_peer_enable */
    uint32_t links; /* that, and mappings */
};

struct gpus {
    struct gpu *all;
    int count;
    int own;
    GArray *visible; /* of int: the topology's GPU for each device number */
    int peer_count;
};

static int index_of_bus_id(const GArray *bus_ids, uint64_t bus_id) {
    for (guint i = 0; i < bus_ids->len; i++) {
        if (g_array_index(bus_ids, uint64_t, i) == bus_id) {
            return (int)i;
        }
    }
    return -1;
}

static int by_native_number(const void *left, const void *right, void *all) {
    const struct gpu *gpus = all;
    return gpus[*(const int *)left].native - gpus[*(const int *)right].native;
}

static void match_gpus(struct rank *rank, const GArray *bus_ids) {
    struct gpus *gpus = rank->gpus;
    const bool by_bus_id = rank->options->this_machine;
    for (int gpu = 0; gpu < gpus->count; gpu++) {
        const uint64_t bus_id = topology_gpu_bus_id(rank->context.run->topology, gpu);
        gpus->all[gpu].native =
            by_bus_id ? index_of_bus_id(bus_ids, bus_id) : gpu % (int)bus_ids->len;
        if (gpus->all[gpu].native >= 0 && (gpu == gpus->own || !rank->settings->isolate_devices)) {
            g_array_append_val(gpus->visible, gpu);
        }
    }
    if (by_bus_id) {
        g_array_sort_with_data(gpus->visible, by_native_number, gpus->all);
    }
}

bool gpus_open(struct rank *rank, GError **error) {
    const struct run *run = rank->context.run;
    const struct adapter_setup setup = {.run = run,
                                        .rank = rank->context.rank,
                                        .memory = rank->memory,
                                        .seed = rank->options->seed,
                                        .delays = rank->delays,
                                        .must_block = &rank->schedule_blocks,
                                        .progress = &rank->whereabouts.progress};
    g_autoptr(GArray) bus_ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    if (!rank->adapter->open(&setup, bus_ids, error)) {
        return false;
    }
    struct gpus *gpus = g_new0(struct gpus, 1);
    rank->gpus = gpus;
    gpus->count = topology_gpu_count(run->topology);
    gpus->all = g_new0(struct gpu, (size_t)gpus->count);
    gpus->own = rank_place_of(rank, rank->context.rank)->gpu;
    gpus->visible = g_array_new(FALSE, FALSE, sizeof(int));
    match_gpus(rank, bus_ids);
    if (gpus->all[gpus->own].native < 0) {
        const uint64_t bus_id = topology_gpu_bus_id(run->topology, gpus->own);
        return unavailable(error,
                           "the CUDA driver does not show GPU %d, at bus id %04" PRIx64
                           ":%02x:%02x; CUDA_VISIBLE_DEVICES or the job's limits may hide it",
                           gpus->own, bus_id >> 16U, (unsigned)(bus_id >> 8U) & 0xffU,
                           (unsigned)(bus_id >> 3U) & 0x1fU);
    }
    g_autoptr(GString) description = g_string_new(NULL);
    rank->adapter->describe(gpus->all[gpus->own].native, description);
    report_text(REPORT_DEVICE, "%s", description->str);
    return true;
}

int gpus_own_native_number(const struct rank *rank) {
    return rank->gpus->all[rank->gpus->own].native;
}

void gpus_create_context(struct rank *rank) {
    if (rank->has_context) {
        return;
    }
    rank->whereabouts.setting_up = true;
    const cw_status status = rank->adapter->context_create(rank->gpus->all[rank->gpus->own].native);
    if (status != CW_OK) {
        const struct rank_report report =
            report_new(REPORT_UNAVAILABLE, "cannot set up a context on GPU %d: CUDA error %d",
                       rank->gpus->own, (int)status);
        report_last(&report);
    }
    rank->whereabouts.setting_up = false;
    rank->has_context = true;
    forcing_context_created(rank);
}

/* Null if they are peers. */
static const char *why_not_peers(const struct rank *rank, int gpu, int other) {
    const struct run *run = rank->context.run;
    if (rank->settings->peer_access == PEER_ACCESS_NONE) {
        return "peer_access is none";
    }
    const bool on_own_hardware =
        rank->options->this_machine && rank->options->backend == BACKEND_CUDA;
    if (!on_own_hardware &&
        !run_gpus_are_peers(run, rank_place_of(rank, rank->context.rank)->node, gpu, other)) {
        return topology_peer_reason(run->topology, gpu, other);
    }
    const int native = rank->gpus->all[gpu].native;
    const int other_native = rank->gpus->all[other].native;
    if (native != other_native &&
        (other_native < 0 || !rank->adapter->can_access_peer(native, other_native))) {
        return "the driver reports no peer access";
    }
    return NULL;
}

static cw_status link_gpu(struct rank *rank, int gpu) {
    struct gpus *gpus = rank->gpus;
    if (gpu == gpus->own) {
        return CW_OK;
    }
    const char *why = why_not_peers(rank, gpus->own, gpu);
    if (why != NULL) {
        return context_refuse(&rank->context, CW_ERROR_PEER_ACCESS_UNSUPPORTED,
                              "GPUs %d and %d are not peers: %s", gpus->own, gpu, why);
    }
    if (gpus->all[gpu].links == 0) {
        if (gpus->peer_count == PEERS_WITHOUT_NVSWITCH &&
            !topology_has_nvswitch(rank->context.run->topology)) {
            return context_refuse(&rank->context, CW_ERROR_TOO_MANY_PEERS,
                                  "GPU %d has eight peers already", gpus->own);
        }
        gpus->peer_count++;
    }
    gpus->all[gpu].links++;
    return CW_OK;
}

static void unlink_gpu(struct gpus *gpus, int gpu) {
    if (gpu != gpus->own && --gpus->all[gpu].links == 0) {
        gpus->peer_count--;
    }
}

cw_status gpus_link(struct rank *rank, int other_rank) {
    return link_gpu(rank, rank_place_of(rank, other_rank)->gpu);
}

void gpus_unlink(struct rank *rank, int other_rank) {
    unlink_gpu(rank->gpus, rank_place_of(rank, other_rank)->gpu);
}

/* Whether the hardware needs no telling: the GPU shares a real one with another that is in use. */
static bool shares_hardware(const struct gpus *gpus, int gpu) {
    for (int other = 0; other < gpus->count; other++) {
        if (other != gpu && gpus->all[other].native == gpus->all[gpu].native &&
            (other == gpus->own || gpus->all[other].enabled)) {
            return true;
        }
    }
    return false;
}

static cw_status set_peer(struct rank *rank, int gpu, bool enabled) {
    struct gpus *gpus = rank->gpus;
    if (gpus->all[gpu].enabled == enabled) {
        return enabled ? CW_ERROR_PEER_ACCESS_ALREADY_ENABLED : CW_ERROR_PEER_ACCESS_NOT_ENABLED;
    }
    if (gpu == gpus->own) {
        return context_refuse(&rank->context, CW_ERROR_PEER_ACCESS_UNSUPPORTED,
                              "a GPU is not its own peer");
    }
    if (enabled) {
        CW_TRY(link_gpu(rank, gpu));
    }
    const cw_status status = shares_hardware(gpus, gpu)
                                 ? CW_OK
                                 : rank->adapter->peer_set(gpus->all[gpu].native, enabled);
    gpus->all[gpu].enabled = enabled && status == CW_OK;
    if (!gpus->all[gpu].enabled) {
        unlink_gpu(gpus, gpu);
    }
    return status;
}

static cw_status gpu_of_device(struct rank *rank, int device, int *gpu) {
    const GArray *visible = rank->gpus->visible;
    if (device < 0 || (guint)device >= visible->len) {
        return context_refuse(&rank->context, CW_ERROR_INVALID_DEVICE,
                              "this rank sees %u devices, and none numbered %d", visible->len,
                              device);
    }
    *gpu = g_array_index(visible, int, device);
    return CW_OK;
}

static cw_status device_of_bus_id(struct rank *rank, uint64_t bus_id, int *device) {
    const GArray *visible = rank->gpus->visible;
    for (guint i = 0; i < visible->len; i++) {
        if (topology_gpu_bus_id(rank->context.run->topology, g_array_index(visible, int, i)) ==
            bus_id) {
            *device = (int)i;
            return CW_OK;
        }
    }
    return context_refuse(&rank->context, CW_ERROR_INVALID_DEVICE,
                          "this rank sees no GPU with that bus id");
}

cw_status gpus_perform(struct rank *rank, struct call *call) {
    const struct topology *topology = rank->context.run->topology;
    int gpu = 0;
    int peer = 0;
    switch (call->kind) {
    case CALL_DEVICE_GET:
        return device_of_bus_id(rank, topology_gpu_bus_id(topology, rank->gpus->own),
                                &call->answer.number);
    case CALL_DEVICE_COUNT:
        call->answer.number = (int)rank->gpus->visible->len;
        return CW_OK;
    case CALL_DEVICE_BUS_ID:
        CW_TRY(gpu_of_device(rank, call->device.number, &gpu));
        call->answer.bus_id = topology_gpu_bus_id(topology, gpu);
        return CW_OK;
    case CALL_DEVICE_BY_BUS_ID:
        return device_of_bus_id(rank, call->device.bus_id, &call->answer.number);
    case CALL_CAN_ACCESS_PEER:
        CW_TRY(gpu_of_device(rank, call->device.number, &gpu));
        CW_TRY(gpu_of_device(rank, call->device.peer, &peer));
        call->answer.yes = gpu != peer && why_not_peers(rank, gpu, peer) == NULL;
        return CW_OK;
    default:
        CW_TRY(gpu_of_device(rank, call->device.peer, &peer));
        return set_peer(rank, peer, call->kind == CALL_PEER_ENABLE);
    }
}
