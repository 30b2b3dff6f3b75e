/* Starts the rig's two processes, and sets up their GPUs. */
#include "real/calibrate/rig.h"

#include "real/common/backoff.h"
#include "real/common/pages.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEADER, PARTNER, PROCESSES };
enum { SPIN_US = 100000, REAP_INTERVAL_US = 2000 };

struct launch {
    const struct calibrate_options *options;
    const int *gpus;
    rig_experiment experiment;
    void *user;
    struct board *board;
    struct node_memory memory;
    uint64_t extents[2];
};

static _Noreturn void give_up(struct board *board, const char *reason) {
    g_strlcpy(board->failure, reason, sizeof board->failure);
    _exit(EXIT_UNAVAILABLE);
}

/* The adapter's number for a GPU. Without a topology, GPUs count in the order of their bus ids. */
static int find_gpu(const struct rig *rig, const GArray *bus_ids, int gpu) {
    const struct topology *topology = rig->options->topology;
    for (guint i = 0; i < bus_ids->len; i++) {
        const uint64_t bus_id = g_array_index(bus_ids, uint64_t, i);
        int position = 0;
        for (guint j = 0; j < bus_ids->len; j++) {
            position += g_array_index(bus_ids, uint64_t, j) < bus_id;
        }
        const bool sees_all = topology == NULL || topology_gpu_count(topology) == (int)bus_ids->len;
        if (sees_all ? position == gpu : topology_gpu_bus_id(topology, gpu) == bus_id) {
            return (int)i;
        }
    }
    g_autofree char *reason = g_strdup_printf("GPU %d is not visible to this process", gpu);
    give_up(rig->board, reason);
}

static void open_gpu(struct rig *rig, struct adapter_setup *setup) {
    GError *error = NULL;
    g_autoptr(GArray) bus_ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    rig->adapter = rig->options->backend == BACKEND_CUDA ? cuda_adapter(0, &error) : host_adapter();
    if (rig->adapter == NULL || !rig->adapter->open(setup, bus_ids, &error)) {
        g_assert(error != NULL);
        give_up(rig->board, error->message);
    }
    const int gpu = find_gpu(rig, bus_ids, setup->run->places[setup->rank].gpu);
    rig_require(rig, rig->adapter->context_create(gpu), "creating a context");
    if (setup->rank == LEADER) {
        g_autoptr(GString) device = g_string_new(NULL);
        rig->adapter->describe(gpu, device);
        g_strlcpy(rig->board->device, device->str, sizeof rig->board->device);
    }
}

/* Protocols stage through registered shared memory. What one process writes, the other reads. */
static void allocate(struct rig *rig, struct launch *launch, int role) {
    const struct adapter *adapter = rig->adapter;
    const uint64_t bytes = rig->options->large_bytes;
    for (size_t i = 0; i < G_N_ELEMENTS(rig->device); i++) {
        rig_require(rig, adapter->allocate(CW_DEVICE, bytes, &rig->device[i]), "allocating");
        rig->pinned[i] =
            node_memory_map(&launch->memory, launch->extents[i ^ (size_t)role], bytes, 0);
        rig_require(rig, rig->pinned[i] != 0 ? CW_OK : CW_ERROR_OUT_OF_MEMORY, "sharing memory");
        rig_require(rig, adapter->host_register(rig->pinned[i], bytes), "pinning");
    }
    rig_require(rig, adapter->allocate(CW_PINNED, pages_round_up(1), &rig->flags), "pinning");
    memset(pages_pointer(rig->flags), 0, pages_round_up(1));
    rig->pageable = pages_address(memset(g_malloc(bytes), 1, bytes));
    rig_require(rig, adapter->stream_create(CW_STREAM_NON_BLOCKING, &rig->stream),
                "creating a stream");
    rig_require(rig, adapter->event_create(CW_EVENT_DISABLE_TIMING, &rig->event),
                "creating an event");
}

static void serve(struct rig *rig) {
    struct board *board = rig->board;
    rig_require(rig, rig->adapter->ipc_export(rig->device[1], &board->partners_memory),
                "exporting memory");
    for (enum primitive request = PRIMITIVE_NOTHING; request != PRIMITIVE_QUIT;) {
        for (struct backoff backoff = {0}; board->asked == board->answered;) {
            backoff_pause(&backoff);
        }
        request = board->request;
        if (request != PRIMITIVE_NOTHING && request != PRIMITIVE_QUIT) {
            rig_whole_us(rig, (struct trial){request, board->request_bytes});
        }
        board->answered++;
    }
}

static _Noreturn void run_process(struct launch *launch, int role) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    backoff_set_spin(launch->options->backend == BACKEND_CUDA ? SPIN_US : 0);

    struct node_settings settings = {.device_memory = UINT64_MAX};
    struct rank_place places[PROCESSES] = {{0, launch->gpus[LEADER]}, {0, launch->gpus[PARTNER]}};
    const struct run run = {.topology = launch->options->topology,
                            .rank_count = PROCESSES,
                            .places = places,
                            .node_count = 1,
                            .nodes = &settings};
    _Atomic uint64_t progress = 0;
    struct adapter_setup setup = {
        .run = &run, .rank = role, .memory = &launch->memory, .progress = &progress};
    struct rig rig = {.options = launch->options, .board = launch->board};
    open_gpu(&rig, &setup);
    allocate(&rig, launch, role);

    if (role == PARTNER) {
        serve(&rig);
    } else {
        rig_ask_partner(&rig, PRIMITIVE_NOTHING, 0);
        launch->experiment(&rig, launch->user);
        rig_ask_partner(&rig, PRIMITIVE_QUIT, 0);
    }
    _exit(EXIT_PASS);
}

/* One that fails would leave the other waiting, so that one is ended too. */
static bool wait_for_both(pid_t children[PROCESSES]) {
    bool ok = children[LEADER] > 0 && children[PARTNER] > 0;
    while (children[LEADER] > 0 || children[PARTNER] > 0) {
        for (int role = 0; role < PROCESSES; role++) {
            int status = 0;
            if (children[role] > 0 && !ok) {
                kill(children[role], SIGKILL);
            }
            if (children[role] > 0 && waitpid(children[role], &status, WNOHANG) != 0) {
                ok &= status == 0;
                children[role] = 0;
            }
        }
        g_usleep(REAP_INTERVAL_US);
    }
    return ok;
}

bool rig_run(const struct calibrate_options *options, const int gpus[2], rig_experiment experiment,
             void *user, struct board *board, GError **error) {
    struct launch launch = {
        .options = options, .gpus = gpus, .experiment = experiment, .user = user};
    if (!node_memory_create(&launch.memory, error)) {
        return false;
    }
    launch.board = node_memory_record(&launch.memory,
                                      node_memory_new_record(&launch.memory, sizeof *launch.board));
    for (size_t i = 0; i < G_N_ELEMENTS(launch.extents); i++) {
        launch.extents[i] = node_memory_new_extent(&launch.memory, options->large_bytes);
    }
    pid_t children[PROCESSES];
    for (int role = 0; role < PROCESSES; role++) {
        children[role] = fork();
        if (children[role] == 0) {
            run_process(&launch, role);
        }
    }
    const bool ok = wait_for_both(children);
    memcpy(board, launch.board, sizeof *board);
    node_memory_close(&launch.memory);
    return ok || unavailable(error, "cannot calibrate: %s",
                             board->failure[0] != '\0' ? board->failure : "a process died");
}
