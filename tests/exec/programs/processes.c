/* Correct programs of several processes. */
#include "tests/exec/programs/cases.h"

#include <sys/mman.h>

static void export_with_event(int socket) {
    CUipcMemHandle memory;
    CUipcEventHandle event_handle;
    CUdeviceptr own = 0;
    use_device(0);
    const CUdeviceptr buffer = new_filled(PAGE, 0);
    CUevent event = new_event(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    OK(cuIpcGetMemHandle(&memory, buffer + 16));
    OK(cuIpcGetEventHandle(&event_handle, event));
    GIVES(cuIpcOpenMemHandle_v2(&own, memory, 1), CUDA_ERROR_INVALID_CONTEXT);
    OK(cuMemsetD8Async(buffer, 3, 8, NULL));
    OK(cuEventRecord(event, NULL));
    tell(socket, &memory, sizeof memory);
    tell(socket, &event_handle, sizeof event_handle);
    meet(socket);
}

static void import_with_event(int socket) {
    CUipcMemHandle memory;
    CUipcEventHandle event_handle;
    CUdeviceptr mapped = 0;
    CUdeviceptr again = 0;
    CUevent event = NULL;
    use_device(1);
    hear(socket, &memory, sizeof memory);
    hear(socket, &event_handle, sizeof event_handle);
    OK(cuIpcOpenMemHandle_v2(&mapped, memory, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    OK(cuIpcOpenMemHandle_v2(&again, memory, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    OK(cuIpcOpenEventHandle(&event, event_handle));
    OK(cuStreamWaitEvent(NULL, event, 0));
    OK(cuIpcCloseMemHandle(again));
    EXPECT(again == mapped && byte_at(mapped) == 3);

    /* An H200 allows this during a capture. */
    const CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    OK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuIpcCloseMemHandle(mapped));
    OK(cuStreamEndCapture(stream, &(CUgraph){NULL}));
    meet(socket);
}

static void an_event_orders_two_processes(void) {
    run_pair(export_with_event, import_with_event);
}

static unsigned char *segment;

static void stage_out(int socket) {
    use_device(0);
    OK(cuMemHostRegister_v2(segment, PAGE, 0));
    OK(cuMemcpyDtoHAsync_v2(segment, new_filled(PAGE, 5), PAGE, NULL));
    OK(cuStreamSynchronize(NULL));
    meet(socket);
}

static void stage_in(int socket) {
    use_device(1);
    const CUdeviceptr buffer = new_filled(PAGE, 0);
    OK(cuMemHostRegister_v2(segment, PAGE, 0));
    meet(socket);
    OK(cuMemcpyHtoDAsync_v2(buffer, segment, PAGE, NULL));
    EXPECT(segment[1] == 5 && byte_at(buffer) == 5);
}

static void staging_through_a_shared_segment(void) {
    segment = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    run_pair(stage_out, stage_in);
}

static void go_on_after_fork(int socket) {
    meet(socket);
    OK(cuStreamSynchronize(NULL));
    GIVES(segment[0], 6);
}

static void find_no_driver(int socket) {
    GIVES(cuStreamSynchronize(NULL), CUDA_ERROR_NOT_INITIALIZED);
    GIVES(cuInit(0), CUDA_ERROR_NOT_INITIALIZED);
    meet(socket);
}

static void a_fork_leaves_the_parent_its_work(void) {
    use_device(0);
    segment = new_pinned(PAGE);
    OK(cuMemcpyDtoHAsync_v2(segment, new_filled(PAGE, 6), PAGE, NULL));
    run_pair(go_on_after_fork, find_no_driver);
}

static CUdeviceptr map_chunk(CUmemGenericAllocationHandle chunk, int device) {
    const size_t size = 2 * (size_t)MIB;
    const CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, device},
                                    CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUdeviceptr address = 0;
    OK(cuMemAddressReserve(&address, size, 0, 0, 0));
    OK(cuMemMap(address, size, 0, chunk, 0));
    OK(cuMemSetAccess(address, size, &access, 1));
    return address;
}

/* The descriptor is inherited here, where another program would send it. */
static void a_chunk_is_shared_by_descriptor(void) {
    const int type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    const int inherited = 100;
    const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                            .requestedHandleTypes = type,
                                            .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemGenericAllocationHandle chunk = 0;
    int file = -1;
    if (getenv("IS_IMPORTER") != NULL) {
        use_device(1);
        OK(cuMemImportFromShareableHandle(&chunk, (void *)(intptr_t)inherited, type));
        OK(cuMemsetD8_v2(map_chunk(chunk, 1), 7, 1));
        OK(cuCtxSynchronize());
        return;
    }
    use_device(0);
    OK(cuMemCreate(&chunk, 2 * (size_t)MIB, &properties, 0));
    OK(cuMemExportToShareableHandle(&file, chunk, type, 0));
    if (fork() == 0) {
        dup2(file, inherited);
        setenv("IS_IMPORTER", "1", 1);
        execl("/proc/self/exe", "importer", __func__, NULL);
    }
    wait(NULL);
    GIVES(byte_at(map_chunk(chunk, 0)), 7);
}

const struct test_case cases[] = {CASE(an_event_orders_two_processes),
                                  CASE(staging_through_a_shared_segment),
                                  CASE(a_fork_leaves_the_parent_its_work),
                                  CASE(a_chunk_is_shared_by_descriptor),
                                  {0}};
