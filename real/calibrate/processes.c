/* Starts the testbed's two processes, and sets up their GPUs. */
#include "real/calibrate/testbed.h"

#include "real/common/backoff.h"
#include "real/common/pages.h"
#include "real/device/simulated/node.h"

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
    testbed_experiment experiment;
    void *user;
    struct testbed_state *shared;
    struct node_memory memory;
    uint64_t extents[2];
};

static _Noreturn void give_up(struct testbed_state *shared, const char *reason) {
    g_strlcpy(shared->failure, reason, sizeof shared->failure);
    _exit(EXIT_UNAVAILABLE);
}

/* The adapter's number for a GPU. Without a topology, GPUs count in the order of their bus ids. */
static int find_gpu(const struct testbed *testbed, const GArray *bus_ids, int gpu) {
    const struct topology *topology = testbed->options->topology;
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
    give_up(testbed->shared, reason);
}

static void open_gpu(struct testbed *testbed, const struct launch *launch, int role) {
    const struct adapter_setup setup = {.rank = role};
    GError *error = NULL;
    g_autoptr(GArray) bus_ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    testbed->adapter = testbed->options->backend == BACKEND_CUDA
                           ? cuda_adapter(0)
                           : host_adapter(&launch->memory, role, &error);
    if (testbed->adapter == NULL || !testbed->adapter->open(&setup, bus_ids, &error)) {
        g_assert(error != NULL);
        give_up(testbed->shared, error->message);
    }
    const int gpu = find_gpu(testbed, bus_ids, launch->gpus[role]);
    testbed_require(testbed, testbed->adapter->context_create(gpu), "creating a context");
    if (role == LEADER) {
        g_autoptr(GString) device = g_string_new(NULL);
        testbed->adapter->describe(gpu, device);
        g_strlcpy(testbed->shared->device, device->str, sizeof testbed->shared->device);
    }
}

/* Protocols stage through registered shared memory. What one process writes, the other reads. */
static void allocate(struct testbed *testbed, struct launch *launch, int role) {
    const struct adapter *adapter = testbed->adapter;
    const uint64_t bytes = testbed->options->large_bytes;
    for (size_t i = 0; i < G_N_ELEMENTS(testbed->device); i++) {
        testbed_require(testbed, adapter->allocate(CW_DEVICE, bytes, &testbed->device[i]),
                        "allocating");
        testbed->pinned[i] =
            node_memory_map(&launch->memory, launch->extents[i ^ (size_t)role], bytes, 0);
        testbed_require(testbed, testbed->pinned[i] != 0 ? CW_OK : CW_ERROR_OUT_OF_MEMORY,
                        "sharing memory");
        testbed_require(testbed, adapter->host_register(testbed->pinned[i], bytes), "pinning");
    }
    testbed_require(testbed, adapter->allocate(CW_PINNED, pages_round_up(1), &testbed->flags),
                    "pinning");
    memset(pages_pointer(testbed->flags), 0, pages_round_up(1));
    testbed->pageable = pages_address(memset(g_malloc(bytes), 1, bytes));
    testbed_require(testbed, adapter->stream_create(CW_STREAM_NON_BLOCKING, &testbed->stream),
                    "creating a stream");
    testbed_require(testbed, adapter->event_create(CW_EVENT_DISABLE_TIMING, &testbed->event),
                    "creating an event");
    testbed_require(
        testbed,
        adapter->event_create(CW_EVENT_INTERPROCESS | CW_EVENT_DISABLE_TIMING, &testbed->ipc_event),
        "creating an interprocess event");
}

static void serve(struct testbed *testbed) {
    struct testbed_state *shared = testbed->shared;
    testbed_require(testbed,
                    testbed->adapter->ipc_export(testbed->device[1], &shared->partners_memory),
                    "exporting memory");
    testbed_require(testbed,
                    testbed->adapter->ipc_export_event(testbed->ipc_event, &shared->partners_event),
                    "exporting an event");
    for (enum primitive request = PRIMITIVE_NOTHING; request != PRIMITIVE_QUIT;) {
        for (struct backoff backoff = {0}; shared->asked == shared->answered;) {
            backoff_pause(&backoff);
        }
        request = shared->request;
        if (request != PRIMITIVE_NOTHING && request != PRIMITIVE_QUIT) {
            testbed_whole_us(testbed, (struct trial){request, shared->request_bytes});
        }
        shared->answered++;
    }
}

static _Noreturn void run_process(struct launch *launch, int role) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    backoff_set_spin(launch->options->backend == BACKEND_CUDA && g_get_num_processors() > PROCESSES
                         ? SPIN_US
                         : 0);

    struct testbed testbed = {
        .options = launch->options, .shared = launch->shared, .repeats = launch->options->repeats};
    open_gpu(&testbed, launch, role);
    allocate(&testbed, launch, role);

    if (role == PARTNER) {
        serve(&testbed);
    } else {
        testbed_ask_partner(&testbed, PRIMITIVE_NOTHING, 0);
        launch->experiment(&testbed, launch->user);
        testbed_ask_partner(&testbed, PRIMITIVE_QUIT, 0);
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

bool testbed_run(const struct calibrate_options *options, const int gpus[2],
                 testbed_experiment experiment, void *user, struct testbed_state *shared,
                 GError **error) {
    struct launch launch = {
        .options = options, .gpus = gpus, .experiment = experiment, .user = user};
    if (!node_memory_create(&launch.memory, error)) {
        return false;
    }
    const struct simulated_node node = {
        .topology = options->topology, .memories = &launch.memory, .node_count = 1};
    const pid_t simulator =
        options->backend == BACKEND_HOST ? simulated_node_start(&node, error) : 0;
    if (options->backend == BACKEND_HOST && simulator == 0) {
        node_memory_close(&launch.memory);
        return false;
    }
    launch.shared = node_memory_record(
        &launch.memory, node_memory_new_record(&launch.memory, sizeof *launch.shared));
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
    simulated_node_stop(simulator);
    memcpy(shared, launch.shared, sizeof *shared);
    node_memory_close(&launch.memory);
    return ok || unavailable(error, "cannot calibrate: %s",
                             shared->failure[0] != '\0' ? shared->failure : "a process died");
}
