/* Captures, and graphs that are built node by node. The litmus tests have a capture's statuses. */
#include "tests/exec/programs/cases.h"

#include <pthread.h>

enum { NON_BLOCKING = 1, GLOBAL = 0, THREAD_LOCAL = 1, MEMSET_NODE = 2, TOPOLOGY_CHANGED = 2 };

static CUgraph new_graph(void) {
    CUgraph graph = NULL;
    OK(cuGraphCreate(&graph, 0));
    return graph;
}

static CUDA_MEMSET_NODE_PARAMS fill_of(CUdeviceptr buffer, unsigned byte) {
    return (CUDA_MEMSET_NODE_PARAMS){buffer, 0, byte, 1, PAGE, 1};
}

static CUgraphNode add_fill(CUgraph graph, CUgraphNode after, CUdeviceptr buffer, unsigned byte) {
    const CUDA_MEMSET_NODE_PARAMS fill = fill_of(buffer, byte);
    CUgraphNode node = NULL;
    OK(cuGraphAddMemsetNode(&node, graph, &after, after != NULL, &fill, NULL));
    return node;
}

static CUgraphExec instantiate(CUgraph graph) {
    CUgraphExec instance = NULL;
    OK(cuGraphInstantiateWithFlags(&instance, graph, 0));
    return instance;
}

static unsigned char byte_after(CUgraphExec instance, CUdeviceptr buffer) {
    OK(cuGraphLaunch(instance, NULL));
    return byte_at(buffer);
}

static void count_call(void *calls) {
    ++*(int *)calls;
}

static void a_capture_runs_at_each_launch(void) {
    use_device(0);
    const CUstream stream = new_stream(NON_BLOCKING);
    const CUdeviceptr buffer = new_filled(PAGE, 0);
    unsigned char *source = new_pinned(PAGE);
    CUgraph graph = NULL;
    int calls = 0;
    OK(cuStreamBeginCapture_v2(stream, GLOBAL));
    OK(cuMemcpyHtoDAsync_v2(buffer, source, PAGE, stream));
    OK(cuLaunchHostFunc(stream, count_call, &calls));
    OK(cuStreamEndCapture(stream, &graph));
    const CUgraphExec instance = instantiate(graph);
    OK(cuGraphDestroy(graph));
    for (int launch = 1; launch <= 3; launch++) {
        source[0] = (unsigned char)launch;
        GIVES(byte_after(instance, buffer), launch);
        GIVES(calls, launch);
    }
    OK(cuGraphLaunch(instance, stream));
    OK(cuGraphExecDestroy(instance));
    OK(cuStreamSynchronize(stream));
    GIVES(calls, 4);
}

static void a_capture_lists_its_nodes_and_edges(void) {
    use_device(0);
    const CUstream one = new_stream(0), other = new_stream(0);
    const CUevent event = new_event(0);
    const CUdeviceptr left = new_filled(PAGE, 0), right = new_filled(PAGE, 0);
    CUgraph graph = NULL;
    OK(cuStreamBeginCapture_v2(one, GLOBAL));
    OK(cuEventRecord(event, one));
    OK(cuStreamWaitEvent(other, event, 0));
    OK(cuMemsetD8Async(left, 1, PAGE, one));
    OK(cuMemsetD8Async(right, 2, PAGE, other));
    OK(cuEventRecord(event, other));
    OK(cuStreamWaitEvent(one, event, 0));
    OK(cuMemcpyDtoDAsync_v2(left, right, PAGE, one));
    OK(cuStreamEndCapture(one, &graph));

    CUgraphNode roots[3];
    CUgraphNodeType type = 0;
    size_t nodes = 0, edges = 0, root_count = 3;
    OK(cuGraphGetNodes(graph, NULL, &nodes));
    OK(cuGraphGetEdges(graph, NULL, NULL, &edges));
    OK(cuGraphGetRootNodes(graph, roots, &root_count));
    EXPECT(nodes == 3 && edges == 2 && root_count == 2 && roots[2] == NULL);
    OK(cuGraphNodeGetType(roots[1], &type));
    GIVES(type, MEMSET_NODE);
    GIVES(byte_after(instantiate(graph), left), 2);
}

static void an_instance_changes_only_when_it_is_told_to(void) {
    use_device(0);
    const CUdeviceptr buffer = new_filled(PAGE, 0);
    const CUgraph graph = new_graph();
    const CUgraphNode node = add_fill(graph, NULL, buffer, 1);
    const CUgraphExec instance = instantiate(graph);
    const CUDA_MEMSET_NODE_PARAMS twos = fill_of(buffer, 2), threes = fill_of(buffer, 3);
    CUgraphExecUpdateResultInfo update;

    OK(cuGraphMemsetNodeSetParams(node, &twos));
    GIVES(byte_after(instance, buffer), 1);
    OK(cuGraphExecUpdate_v2(instance, graph, &update));
    GIVES(byte_after(instance, buffer), 2);
    OK(cuGraphExecMemsetNodeSetParams(instance, node, &threes, NULL));
    OK(cuGraphNodeSetEnabled(instance, node, 0));
    GIVES(byte_after(instance, buffer), 2);
    OK(cuGraphNodeSetEnabled(instance, node, 1));
    GIVES(byte_after(instance, buffer), 3);

    add_fill(graph, node, buffer, 4);
    GIVES(cuGraphExecUpdate_v2(instance, graph, &update), 910);
    GIVES(update.result, TOPOLOGY_CHANGED);
    GIVES(byte_after(instance, buffer), 3);
}

static void a_child_is_a_copy_that_runs_as_one_node(void) {
    use_device(0);
    const CUdeviceptr buffer = new_filled(PAGE, 0);
    const CUgraph parent = new_graph(), child = new_graph();
    const CUgraphNode inner = add_fill(child, NULL, buffer, 2);
    CUgraphNode node = add_fill(parent, NULL, buffer, 1);
    OK(cuGraphAddEmptyNode(&node, parent, &node, 1));
    OK(cuGraphAddChildGraphNode(&node, parent, &node, 1, child));
    add_fill(child, inner, buffer, 3);
    GIVES(byte_after(instantiate(parent), buffer), 2);
}

static void a_graph_allocates_and_frees(void) {
    use_device(0);
    const CUstream stream = new_stream(NON_BLOCKING);
    const CUdeviceptr result = new_filled(PAGE, 0);
    CUdeviceptr scratch = 0;
    CUgraph graph = NULL, clone = NULL;
    OK(cuStreamBeginCapture_v2(stream, GLOBAL));
    OK(cuMemAllocAsync(&scratch, PAGE, stream));
    OK(cuMemsetD8Async(scratch, 5, PAGE, stream));
    OK(cuMemcpyDtoDAsync_v2(result, scratch, PAGE, stream));
    OK(cuMemFreeAsync(scratch, stream));
    OK(cuStreamEndCapture(stream, &graph));
    EXPECT(cuGraphClone(&clone, graph) != 0);
    const CUgraphExec instance = instantiate(graph);
    OK(cuGraphLaunch(instance, stream));
    GIVES(byte_after(instance, result), 5);
}

static void an_allocation_outlives_its_launch_until_it_is_freed(void) {
    use_device(0);
    const CUstream stream = new_stream(0);
    CUdeviceptr kept = 0;
    CUgraph graph = NULL;
    OK(cuStreamBeginCapture_v2(stream, GLOBAL));
    OK(cuMemAllocAsync(&kept, PAGE, stream));
    OK(cuMemsetD8Async(kept, 6, PAGE, stream));
    OK(cuStreamEndCapture(stream, &graph));
    const CUgraphExec instance = instantiate(graph);
    GIVES(byte_after(instance, kept), 6);
    GIVES(cuGraphLaunch(instance, NULL), 1);
    OK(cuMemFreeAsync(kept, NULL));
    GIVES(byte_after(instance, kept), 6);
    OK(cuMemFree_v2(kept));
}

static void wrong_arguments_give_1(void) {
    use_device(0);
    const CUgraph graph = new_graph(), other = new_graph();
    const CUdeviceptr buffer = new_filled(PAGE, 0);
    CUgraphNode first = add_fill(graph, NULL, buffer, 1),
                second = add_fill(graph, first, buffer, 2);
    CUgraphNode made = NULL, twice[] = {first, first};
    CUgraphExec instance = NULL;
    CUgraph unmade = NULL;
    GIVES(cuGraphCreate(NULL, 0), 1);
    GIVES(cuGraphCreate(&unmade, 1), 1);
    GIVES(cuGraphAddEmptyNode(&made, other, &first, 1), 1);
    GIVES(cuGraphAddEmptyNode(&made, graph, twice, 2), 1);
    GIVES(cuGraphAddEmptyNode(&made, graph, NULL, 1), 1);
    GIVES(cuGraphAddDependencies(graph, &first, &second, 1), 1);
    GIVES(cuGraphRemoveDependencies(graph, &second, &first, 1), 1);
    GIVES(cuGraphLaunch(NULL, NULL), 1);
    OK(cuGraphAddDependencies(graph, &second, &first, 1));
    GIVES(cuGraphInstantiateWithFlags(&instance, graph, 0), 1);
}

struct intruder {
    CUstream stream;
    CUresult allocation, end;
};

static void *intrude(void *argument) {
    struct intruder *intruder = argument;
    CUdeviceptr buffer = 0;
    CUgraph graph = NULL;
    use_device(0);
    intruder->allocation = cuMemAlloc_v2(&buffer, PAGE);
    if (intruder->stream != NULL) {
        intruder->end = cuStreamEndCapture(intruder->stream, &graph);
    }
    return NULL;
}

static struct intruder run_intruder(CUstream stream) {
    struct intruder intruder = {.stream = stream};
    pthread_t thread;
    OK(pthread_create(&thread, NULL, intrude, &intruder));
    OK(pthread_join(thread, NULL));
    return intruder;
}

static void only_a_global_capture_binds_other_threads(void) {
    use_device(0);
    const CUstream stream = new_stream(NON_BLOCKING);
    CUgraph graph = NULL;
    OK(cuStreamBeginCapture_v2(stream, GLOBAL));
    GIVES(run_intruder(NULL).allocation, 900);
    GIVES(cuStreamEndCapture(stream, &graph), 901);

    OK(cuStreamBeginCapture_v2(stream, THREAD_LOCAL));
    const struct intruder intruder = run_intruder(stream);
    GIVES(intruder.allocation, 0);
    GIVES(intruder.end, 908);
}

#define INVALIDATES(stream, call)                                                                  \
    do {                                                                                           \
        OK(cuStreamBeginCapture_v2(stream, GLOBAL));                                               \
        GIVES(call, 900);                                                                          \
        GIVES(cuStreamEndCapture(stream, &(CUgraph){NULL}), 901);                                  \
    } while (0)

/* As an H200 answered. */
static void pools_and_instances_are_unsafe_in_a_capture(void) {
    use_device(0);
    const CUstream stream = new_stream(NON_BLOCKING);
    const CUstream other = new_stream(NON_BLOCKING);
    const CUgraph graph = new_graph();
    CUgraphExec instance = instantiate(graph);
    CUmemoryPool pool = NULL;
    CUdeviceptr buffer = 0;
    uint64_t threshold = 0;
    OK(cuDeviceGetDefaultMemPool(&pool, 0));
    OK(cuMemAllocAsync(&buffer, PAGE, other));
    INVALIDATES(stream, cuMemFreeAsync(buffer, other));
    INVALIDATES(stream, cuMemAllocAsync(&buffer, PAGE, other));
    INVALIDATES(stream, cuMemPoolTrimTo(pool, 0));
    INVALIDATES(stream, cuDeviceSetMemPool(0, pool));
    INVALIDATES(stream, cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
    INVALIDATES(stream, cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
    INVALIDATES(stream, cuGraphExecDestroy(instance));
    INVALIDATES(stream, cuGraphInstantiateWithFlags(&instance, graph, 0));
}

const struct test_case cases[] = {
    CASE(a_capture_runs_at_each_launch),
    CASE(a_capture_lists_its_nodes_and_edges),
    CASE(an_instance_changes_only_when_it_is_told_to),
    CASE(a_child_is_a_copy_that_runs_as_one_node),
    CASE(a_graph_allocates_and_frees),
    CASE(an_allocation_outlives_its_launch_until_it_is_freed),
    CASE(wrong_arguments_give_1),
    CASE(only_a_global_capture_binds_other_threads),
    CASE(pools_and_instances_are_unsafe_in_a_capture),
    {0},
};
