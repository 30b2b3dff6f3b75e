/* Modules, launches, and kernels with and without faults. Cases that start with `right_` pass. */
#include "tests/exec/programs/cases.h"

#include <stdint.h>

/* Each kernel takes `to`, `from` and `flag`. `i` counts its threads. */
#define KERNEL(name, body)                                                                         \
    ".visible .entry " name "(.param .u64 p0, .param .u64 p1, .param .u64 p2) {"                   \
    ".reg .b64 to, from, flag, d; .reg .b32 i, a, b; .reg .pred p;"                                \
    "ld.param.u64 to, [p0]; ld.param.u64 from, [p1]; ld.param.u64 flag, [p2];"                     \
    "mov.u32 a, %ctaid.x; mov.u32 b, %ntid.x; mov.u32 i, %tid.x; mad.lo.u32 i, a, b, i;" body      \
    "}\n"

#define COPY_EVERY(bytes)                                                                          \
    "mad.wide.u32 from, i, " bytes ", from; mad.wide.u32 to, i, " bytes ", to;"                    \
    "\n.loc 1 10 0\nld.u32 a, [from];\n.loc 1 11 0\nst.u32 [to], a;"
#define SIGNAL "\n.loc 1 20 0\nbar.sync 0; membar.sys; st.volatile.u32 [flag], 1;"
#define AWAIT                                                                                      \
    "\n.loc 1 30 0\nagain: ld.acquire.sys.u32 b, [flag]; setp.eq.u32 p, b, 0; @p bra again;"

/* clang-format off */
static const char module_text[] =
    ".version 8.3\n.target sm_80\n.address_size 64\n"
    ".extern .func vprintf(.reg .b64 format, .reg .b64 values);\n"
    ".extern .func (.reg .b64 block) malloc(.reg .b64 size);\n"
    ".extern .func __assertfail(.reg .b64 condition, .reg .b64 file, .reg .b32 line);\n"
    ".visible .global .u32 counter = 40;\n"
    ".visible .global .attribute(.managed) .u32 managed = 7;\n"
    ".global .b8 greeting[4] = {104, 105, 10};\n"
    KERNEL("copy", COPY_EVERY("4"))
    KERNEL("copy_every_other", COPY_EVERY("8"))
    KERNEL("copy_indirectly", "ld.u64 to, [to];" COPY_EVERY("4"))
    KERNEL("copy_then_signal", COPY_EVERY("4") SIGNAL)
    KERNEL("signal_then_copy", SIGNAL COPY_EVERY("4"))
    KERNEL("await_then_copy", AWAIT COPY_EVERY("4"))
    KERNEL("copy_then_await", COPY_EVERY("4") AWAIT)
    KERNEL("copy_and_count", ".reg .b32 unread<2>; atom.add.u32 unread0, [flag], 1;"
                             COPY_EVERY("4") "atom.add.u32 unread1, [flag], 1;")
    KERNEL("count", "red.global.add.u32 [counter], 1; red.global.add.u32 [managed], 1;")
    KERNEL("greet", "call vprintf, (greeting, 0);")
    KERNEL("allocate", "call (d), malloc, (from); st.u64 [to], d;")
    KERNEL("meet", "mov.u32 a, %envreg2; mov.u32 b, %envreg1; mov.b64 d, {a, b};"
                   "red.add.u32 [d], 1; mov.u32 b, %nctaid.x;"
                   "again: ld.volatile.u32 a, [d]; setp.lt.u32 p, a, b; @p bra again;")
    KERNEL("fail", "\n.loc 1 40 0\ncall __assertfail, (greeting, greeting, 1);")
    KERNEL("deadlock", "\n.loc 1 50 0\nshr.u32 a, i, 5; bar.sync a;")
    KERNEL("unknown", "wgmma.fence.sync.aligned;")
    ".file 1 \"kernel.cu\"\n";
/* clang-format on */

enum { THREADS = 64, BYTES = THREADS * 4 };

static CUmodule module;
static CUdeviceptr first;
static CUdeviceptr second;
static CUdeviceptr third;
static CUdeviceptr flag;

static void start(void) {
    use_device(0);
    OK(cuModuleLoadData(&module, module_text));
    first = new_filled(PAGE, 1);
    second = new_filled(PAGE, 2);
    third = new_filled(PAGE, 3);
    flag = new_filled(sizeof(uint32_t), 0);
}

static CUfunction function_named(const char *name) {
    CUfunction function = NULL;
    OK(cuModuleGetFunction(&function, module, name));
    return function;
}

static CUresult launch_as(CUfunction function, unsigned threads, unsigned shared_bytes,
                          CUstream stream, CUdeviceptr to, CUdeviceptr from) {
    return cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, shared_bytes, stream,
                          (void *[]){&to, &from, &flag}, NULL);
}

/* In a stream of its own, so that only flags order it. */
static void launch(const char *name, CUdeviceptr to, CUdeviceptr from) {
    OK(launch_as(function_named(name), THREADS, 0, new_stream(CU_STREAM_NON_BLOCKING), to, from));
}

static void right_results(void) {
    start();
    launch("copy", second, first);
    launch("greet", 0, 0);
    OK(cuCtxSynchronize());
    EXPECT(byte_at(second + BYTES - 1) == 1 && byte_at(second + BYTES) == 2);
}

static void right_interleaved_bytes_do_not_race(void) {
    start();
    launch("copy_every_other", second, first);
    launch("copy_every_other", second + 4, third);
    OK(cuCtxSynchronize());
    EXPECT(byte_at(second + 8) == 1 && byte_at(second + 12) == 3);
}

static void right_a_flag_orders_two_kernels(void) {
    start();
    launch("await_then_copy", third, second);
    launch("copy_then_signal", second, first);
    OK(cuCtxSynchronize());
    GIVES(byte_at(third), 1);
}

static void right_a_kernel_and_the_cpu_wait_for_each_other(void) {
    start();
    volatile uint32_t *words = new_pinned(PAGE);
    words[0] = words[1] = 0;
    flag = (uintptr_t)&words[0];
    OK(launch_as(function_named("await_then_copy"), THREADS, 0, NULL, second, first));
    flag = (uintptr_t)&words[1];
    OK(launch_as(function_named("copy_then_signal"), THREADS, 0, NULL, third, second));
    words[0] = 1;
    while (words[1] == 0) {
    }
    GIVES(byte_at(third), 1);
}

/* The kernel finds the address of the pinned memory in device memory. */
static void read_after_indirect_copies(int waits) {
    start();
    volatile char *bytes = new_pinned(PAGE);
    OK(cuMemcpyHtoD_v2(third, (const void *)&bytes, sizeof bytes));
    OK(cuCtxSynchronize());
    for (int round = 0; round < 2; round++) {
        launch("copy_indirectly", third, first);
        if (round < waits) {
            OK(cuCtxSynchronize());
        }
        GIVES(bytes[0], 1);
    }
}

static void right_pinned_memory_behind_a_pointer(void) {
    read_after_indirect_copies(2);
}

static void an_early_read_behind_a_pointer(void) {
    read_after_indirect_copies(1);
}

static void right_variables(void) {
    start();
    CUdeviceptr counter = 0;
    CUdeviceptr managed = 0;
    size_t size = 0;
    launch("count", 0, 0);
    OK(cuCtxSynchronize());
    OK(cuModuleGetGlobal_v2(&counter, &size, module, "counter"));
    OK(cuModuleGetGlobal_v2(&managed, NULL, module, "managed"));
    EXPECT(size == 4 && byte_at(counter) == 40 + THREADS);
    GIVES(*(uint32_t *)(uintptr_t)managed, 7 + THREADS);
    GIVES(cuModuleGetGlobal_v2(&counter, NULL, module, "copy"), CUDA_ERROR_NOT_FOUND);
}

static void right_the_heap_has_its_limit(void) {
    start();
    uint64_t *block = new_pinned(sizeof *block);
    OK(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, MIB));
    for (int tried = 0; tried < 2; tried++) {
        OK(launch_as(function_named("allocate"), 1, 0, NULL, (uintptr_t)block, MIB * 2 / 3));
        OK(cuCtxSynchronize());
        GIVES(*block == 0, tried);
    }
}

static void right_a_cooperative_launch(void) {
    start();
    void *arguments[] = {&first, &second, &flag};
    OK(cuLaunchCooperativeKernel(function_named("meet"), 100, 1, 1, 1, 1, 1, 0, NULL, arguments));
    GIVES(cuLaunchCooperativeKernel(function_named("meet"), 100000, 1, 1, 1, 1, 1, 0, NULL,
                                    arguments),
          CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
    OK(cuCtxSynchronize());
}

static void right_other_ways_to_launch(void) {
    start();
    CUdeviceptr buffer[] = {second, first, flag};
    void *extra[] = {(void *)1, buffer, (void *)2, &(size_t){sizeof buffer}, NULL};
    OK(cuLaunchKernel(function_named("copy"), 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    const CUlaunchConfig config = {1, 1, 1, 2, 1, 1, .hStream = NULL};
    OK(cuLaunchKernelEx(&config, function_named("copy"), (void *[]){&third, &second, &flag}, NULL));
    OK(cuModuleUnload(module));
    EXPECT(byte_at(third) == 1 && byte_at(third + 4) == 2);
}

static void a_launch_that_may_overlap_the_last(void) {
    start();
    CUlaunchAttribute attribute = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                   .value.programmaticStreamSerializationAllowed = 1};
    const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, .attrs = &attribute, .numAttrs = 1};
    OK(cuLaunchKernelEx(&config, function_named("copy"), (void *[]){&third, &second, &flag}, NULL));
}

static void right_a_library_serves_each_context(void) {
    CUlibrary library = NULL;
    CUkernel kernel = NULL;
    OK(cuInit(0));
    OK(cuLibraryLoadData(&library, module_text, NULL, NULL, 0, NULL, NULL, 0));
    OK(cuLibraryGetKernel(&kernel, library, "count"));
    OK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100000, kernel, 1));
    for (int device = 0; device < 2; device++) {
        CUdeviceptr counter = 0;
        CUdeviceptr managed = 0;
        use_device(device);
        GIVES(launch_as((CUfunction)kernel, 1, 100000, NULL, 0, 0) == CUDA_SUCCESS, device);
        OK(launch_as((CUfunction)kernel, 2, 0, NULL, 0, 0));
        OK(cuLibraryGetGlobal(&counter, NULL, library, "counter"));
        OK(cuLibraryGetManaged(&managed, NULL, library, "managed"));
        GIVES(byte_at(counter), 42 + device);
        GIVES(byte_at(managed), 9 + 3 * device);
    }
    OK(cuLibraryUnload(library));
    GIVES(launch_as((CUfunction)kernel, 1, 0, NULL, 0, 0), CUDA_ERROR_INVALID_HANDLE);
}

static void right_what_is_known_of_a_function(void) {
    start();
    CUfunction copy = function_named("copy");
    size_t offset = 0;
    size_t size = 0;
    int blocks = 0;
    int threads = 0;
    OK(cuFuncGetParamInfo(copy, 2, &offset, &size));
    EXPECT(offset == 16 && size == 8);
    GIVES(cuFuncGetParamInfo(copy, 3, &offset, &size), CUDA_ERROR_INVALID_VALUE);
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, copy, 256, 0));
    GIVES(blocks, 8);
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, copy, 32, 40000));
    GIVES(blocks, 5);
    OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, copy, NULL, 0, 600));
    GIVES(threads, 512);
}

static void right_refusals(void) {
    start();
    CUfunction copy = function_named("copy");
    CUmodule other = NULL;
    GIVES(cuModuleLoadData(&other, "no PTX at all"), CUDA_ERROR_INVALID_PTX);
    GIVES(cuModuleLoad(&other, "missing.ptx"), CUDA_ERROR_FILE_NOT_FOUND);
    GIVES(cuModuleGetFunction(&(CUfunction){NULL}, module, "missing"), CUDA_ERROR_NOT_FOUND);
    GIVES(cuModuleUnload((CUmodule)copy), CUDA_ERROR_INVALID_HANDLE);
    GIVES(launch_as((CUfunction)&other, 1, 0, NULL, 0, 0), CUDA_ERROR_INVALID_HANDLE);
    GIVES(launch_as(copy, 0, 0, NULL, 0, 0), CUDA_ERROR_INVALID_VALUE);
    GIVES(launch_as(copy, 1025, 0, NULL, 0, 0), CUDA_ERROR_INVALID_VALUE);
    GIVES(launch_as(copy, 1, 50000, NULL, 0, 0), CUDA_ERROR_INVALID_VALUE);
    GIVES(cuLaunchKernel(copy, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL), CUDA_ERROR_INVALID_VALUE);
    use_device(1);
    GIVES(launch_as(copy, 1, 0, NULL, 0, 0), CUDA_ERROR_INVALID_HANDLE);
}

static void right_a_peer_is_written_to(void) {
    CUcontext peer = use_device(1);
    const CUdeviceptr far = new_filled(PAGE, 9);
    start();
    OK(cuCtxEnablePeerAccess(peer, 0));
    launch("copy", far, first);
    OK(cuCtxSynchronize());
    GIVES(byte_at(far), 1);
}

static void two_kernels(const char *one, const char *other) {
    start();
    launch(one, second, first);
    launch(other, third, second);
    OK(cuCtxSynchronize());
}

static void unordered_kernels(void) {
    two_kernels("copy", "copy");
}

static void a_signal_before_the_data(void) {
    two_kernels("signal_then_copy", "await_then_copy");
}

static void a_wait_after_the_data(void) {
    two_kernels("copy_then_signal", "copy_then_await");
}

static void a_shared_counter_orders_nothing(void) {
    two_kernels("copy_and_count", "copy_and_count");
}

static void one_kernel(const char *name, CUdeviceptr to) {
    launch(name, to, first);
    OK(cuCtxSynchronize());
}

/* Captures a kernel, replaces the memory at `*replaced`, and launches the graph. */
static void launch_after_replacing(const char *name, const CUdeviceptr *replaced) {
    start();
    const CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    CUgraph graph = NULL;
    CUgraphExec instance = NULL;
    OK(cuStreamBeginCapture_v2(stream, 0));
    OK(launch_as(function_named(name), THREADS, 0, stream, second, first));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiateWithFlags(&instance, graph, 0));
    OK(cuMemFree_v2(*replaced));
    EXPECT(new_filled(PAGE, 0) == *replaced);
    OK(cuGraphLaunch(instance, stream));
    OK(cuStreamSynchronize(stream));
}

static void right_an_unused_argument_may_be_stale(void) {
    launch_after_replacing("count", &second);
}

static void a_captured_kernel_whose_memory_was_replaced(void) {
    launch_after_replacing("copy", &second);
}

/* As an H200 answered. */
static void right_a_capture_refuses_to_unload_a_module(void) {
    start();
    const CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    OK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    GIVES(cuModuleUnload(module), 900);
    GIVES(cuStreamEndCapture(stream, &(CUgraph){NULL}), 901);
    OK(cuModuleUnload(module));
}

static void right_a_pool_reuses_what_a_queued_kernel_writes(void) {
    start();
    const CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    CUdeviceptr before = 0, after = 0;
    OK(cuMemAllocAsync(&before, PAGE, stream));
    OK(launch_as(function_named("copy"), THREADS, 0, stream, before, first));
    OK(cuMemFreeAsync(before, stream));
    OK(cuMemAllocAsync(&after, PAGE, stream));
    EXPECT(after == before);
    OK(cuStreamSynchronize(stream));
}

static void a_write_past_the_end(void) {
    start();
    one_kernel("copy", new_filled(BYTES - 4, 0));
}

static void a_write_to_pageable_memory(void) {
    static uint32_t words[THREADS];
    start();
    one_kernel("copy", (uintptr_t)words);
}

static void a_write_to_a_peer_without_access(void) {
    use_device(1);
    const CUdeviceptr far = new_filled(PAGE, 9);
    start();
    one_kernel("copy", far);
}

#define ALONE(name, kernel)                                                                        \
    static void name(void) {                                                                       \
        start();                                                                                   \
        one_kernel(kernel, second);                                                                \
    }

ALONE(a_flag_that_nobody_sets, "await_then_copy")
ALONE(a_failed_assertion, "fail")
ALONE(a_barrier_that_half_reach, "deadlock")
ALONE(an_unknown_instruction, "unknown")

static void machine_code_alone(void) {
    use_device(0);
    cuModuleLoadData(&module, "\177ELF");
}

const struct test_case cases[] = {CASE(right_results),
                                  CASE(right_interleaved_bytes_do_not_race),
                                  CASE(right_a_flag_orders_two_kernels),
                                  CASE(right_a_kernel_and_the_cpu_wait_for_each_other),
                                  CASE(right_variables),
                                  CASE(right_pinned_memory_behind_a_pointer),
                                  CASE(an_early_read_behind_a_pointer),
                                  CASE(right_the_heap_has_its_limit),
                                  CASE(right_a_cooperative_launch),
                                  CASE(right_other_ways_to_launch),
                                  CASE(right_a_library_serves_each_context),
                                  CASE(right_what_is_known_of_a_function),
                                  CASE(right_refusals),
                                  CASE(right_a_peer_is_written_to),
                                  CASE(right_an_unused_argument_may_be_stale),
                                  CASE(right_a_capture_refuses_to_unload_a_module),
                                  CASE(right_a_pool_reuses_what_a_queued_kernel_writes),
                                  CASE(a_captured_kernel_whose_memory_was_replaced),
                                  CASE(unordered_kernels),
                                  CASE(a_signal_before_the_data),
                                  CASE(a_wait_after_the_data),
                                  CASE(a_shared_counter_orders_nothing),
                                  CASE(a_write_past_the_end),
                                  CASE(a_write_to_pageable_memory),
                                  CASE(a_write_to_a_peer_without_access),
                                  CASE(a_flag_that_nobody_sets),
                                  CASE(a_failed_assertion),
                                  CASE(a_barrier_that_half_reach),
                                  CASE(an_unknown_instruction),
                                  CASE(machine_code_alone),
                                  CASE(a_launch_that_may_overlap_the_last),
                                  {0}};
