/* A ping-pong between two processes on one GPU, written straight against the driver API.
 *
 *     by_hand staged|ipc BYTES
 *
 * It prints the one-way latency in microseconds. as_protocol.c makes the same driver calls. */
#include <cuda.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The counts that `causeway run` uses, which are OSU's. */
enum { LARGE_BYTES = 8192, SMALL_ROUNDS = 10000, LARGE_ROUNDS = 1000, ROUNDS_PER_WARMUP = 100 };
enum { TIME_LIMIT_SECONDS = 120 };

struct side {
    _Alignas(64) _Atomic unsigned ready;
    _Alignas(64) _Atomic unsigned taken;
    CUipcMemHandle handle;
};

struct player {
    bool staged;
    size_t size;
    struct side *mine;
    struct side *theirs;
    CUdeviceptr my_slot;
    CUdeviceptr source; /* the other side's slot, or its buffer */
    CUdeviceptr outgoing;
    CUdeviceptr incoming;
    CUstream stream;
};

static void check(CUresult result, const char *call) {
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "%s failed with error %d\n", call, (int)result);
        exit(EXIT_FAILURE);
    }
}

#define CHECK(call) check(call, #call)

static void await(_Atomic unsigned *counter, unsigned value) {
    while (atomic_load(counter) < value) {
    }
}

static void copy(const struct player *player, CUdeviceptr to, CUdeviceptr from) {
    CHECK(cuMemcpyAsync(to, from, player->size, player->stream));
    CHECK(cuStreamSynchronize(player->stream));
}

static void send_one(const struct player *player, unsigned turn) {
    if (player->staged) {
        copy(player, player->my_slot, player->outgoing);
    }
    atomic_store(&player->mine->ready, turn);
    if (!player->staged) {
        await(&player->theirs->taken, turn);
    }
}

static void receive_one(const struct player *player, unsigned turn) {
    await(&player->theirs->ready, turn);
    copy(player, player->incoming, player->source);
    atomic_store(&player->mine->taken, turn);
}

static void set_up(struct player *player, int rank, char *slots) {
    CUdevice device = 0;
    CUcontext context = NULL;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuStreamCreate(&player->stream, CU_STREAM_NON_BLOCKING));
    CHECK(cuMemAlloc(&player->outgoing, player->size));
    CHECK(cuMemAlloc(&player->incoming, player->size));
    CHECK(cuMemHostRegister(slots, 2 * player->size, CU_MEMHOSTREGISTER_DEVICEMAP));
    CHECK(cuIpcGetMemHandle(&player->mine->handle, player->outgoing));
    atomic_store(&player->mine->ready, 1);
    await(&player->theirs->ready, 1);
    player->my_slot = (CUdeviceptr)(slots + (size_t)rank * player->size);
    player->source = (CUdeviceptr)(slots + (size_t)(1 - rank) * player->size);
    if (!player->staged) {
        CHECK(cuIpcOpenMemHandle(&player->source, player->theirs->handle,
                                 CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    }
}

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double play(const struct player *player, int rank) {
    const unsigned rounds = player->size > LARGE_BYTES ? LARGE_ROUNDS : SMALL_ROUNDS;
    const unsigned warmup = rounds / ROUNDS_PER_WARMUP;
    double start_us = 0;
    for (unsigned round = 0; round < warmup + rounds; round++) {
        const unsigned turn = round + 2;
        if (round == warmup) {
            start_us = now_us();
        }
        if (rank == 0) {
            send_one(player, turn);
            receive_one(player, turn);
        } else {
            receive_one(player, turn);
            send_one(player, turn);
        }
    }
    return (now_us() - start_us) / (2.0 * rounds);
}

static void *map_shared(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        perror("mmap");
        exit(EXIT_FAILURE);
    }
    return pages;
}

int main(int argc, char **argv) {
    const size_t size = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;
    if (size == 0 || (strcmp(argv[1], "staged") != 0 && strcmp(argv[1], "ipc") != 0)) {
        fprintf(stderr, "usage: %s staged|ipc BYTES\n", argv[0]);
        return EXIT_FAILURE;
    }
    struct side *sides = map_shared(2 * sizeof *sides);
    char *slots = map_shared(2 * size);
    const pid_t child = fork();
    if (child < 0) {
        perror("fork");
        return EXIT_FAILURE;
    }
    const int rank = child == 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(TIME_LIMIT_SECONDS);
    struct player player = {.staged = strcmp(argv[1], "staged") == 0,
                            .size = size,
                            .mine = &sides[rank],
                            .theirs = &sides[1 - rank]};
    set_up(&player, rank, slots);
    const double latency_us = play(&player, rank);
    if (rank == 0) {
        printf("%.2f\n", latency_us);
        waitpid(child, NULL, 0);
    }
    return EXIT_SUCCESS;
}
