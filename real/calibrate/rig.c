/* The primitives, and how they are timed. */
#include "real/calibrate/rig.h"

#include "real/common/backoff.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { WARM_UP_REPEATS = 3 };

void rig_require(const struct rig *rig, cw_status status, const char *what) {
    if (status != CW_OK) {
        g_snprintf(rig->board->failure, sizeof rig->board->failure, "%s failed with %d", what,
                   (int)status);
        _exit(EXIT_UNAVAILABLE);
    }
}

void rig_record(struct rig *rig, enum figure figure, double value) {
    rig->board->figures[figure] = MAX(value, 0);
    rig->board->measured[figure] = true;
}

double rig_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

struct buffer {
    cw_ptr address;
    cw_memory memory;
};

static struct work copy_of(enum work_kind kind, struct buffer to, struct buffer from,
                           uint64_t bytes) {
    return (struct work){
        .kind = kind,
        .to_memory = to.memory,
        .from_memory = from.memory,
        .copy = {.to = to.address, .from = from.address, .width = bytes, .rows = 1},
    };
}

/* Copies in the two directions use different buffers, so that they can run together. */
static struct work work_of(const struct rig *rig, enum primitive primitive, uint64_t bytes) {
    const struct buffer device_in = {rig->device[0], CW_DEVICE};
    const struct buffer device_out = {rig->device[1], CW_DEVICE};
    const struct buffer pinned_in = {rig->pinned[0], CW_PINNED};
    const struct buffer pinned_out = {rig->pinned[1], CW_PINNED};
    const struct buffer pageable = {rig->pageable, CW_HOST};
    switch (primitive) {
    case PRIMITIVE_H2D:
        return copy_of(WORK_COPY, device_in, pinned_out, bytes);
    case PRIMITIVE_D2H:
        return copy_of(WORK_COPY, pinned_in, device_out, bytes);
    case PRIMITIVE_D2D:
        return copy_of(WORK_COPY, device_in, device_out, bytes);
    case PRIMITIVE_PAGEABLE_H2D:
        return copy_of(WORK_COPY, device_in, pageable, bytes);
    case PRIMITIVE_PAGEABLE_D2H:
        return copy_of(WORK_COPY, pageable, device_out, bytes);
    case PRIMITIVE_KERNEL_H2D:
        return copy_of(WORK_KERNEL_COPY, device_in, pinned_out, bytes);
    case PRIMITIVE_KERNEL_D2H:
        return copy_of(WORK_KERNEL_COPY, pinned_in, device_out, bytes);
    case PRIMITIVE_PULL:
        return copy_of(WORK_COPY, device_in, (struct buffer){rig->partners_memory, CW_DEVICE},
                       bytes);
    default:
        return (struct work){
            .kind = WORK_SET_FLAG,
            .to_memory = CW_PINNED,
            .flag = {.address = rig->flags + sizeof(uint32_t), .order = CW_RELEASE}};
    }
}

void rig_enqueue(struct rig *rig, device_stream stream, enum primitive primitive, uint64_t bytes) {
    const struct work work = work_of(rig, primitive, bytes);
    rig_require(rig, rig->adapter->enqueue(stream, &work), "queueing work on a stream");
}

void rig_synchronize(struct rig *rig, device_stream stream) {
    rig_require(rig, rig->adapter->stream_synchronize(stream), "waiting for a stream");
}

void rig_ask_partner(struct rig *rig, enum primitive primitive, uint64_t bytes) {
    struct board *board = rig->board;
    board->request = primitive;
    board->request_bytes = bytes;
    const uint64_t number = ++board->asked;
    for (struct backoff backoff = {0}; board->answered != number;) {
        backoff_pause(&backoff);
    }
}

double rig_whole_us(struct rig *rig, struct trial trial) {
    const double start_us = rig_now_us();
    rig_enqueue(rig, rig->stream, trial.primitive, trial.bytes);
    rig_synchronize(rig, rig->stream);
    return rig_now_us() - start_us;
}

static int compare_times(const void *left, const void *right) {
    const double first = *(const double *)left;
    const double second = *(const double *)right;
    return (first > second) - (first < second);
}

double rig_median_us(struct rig *rig, rig_measure measure, struct trial trial) {
    const size_t repeats = (size_t)rig->options->repeats;
    g_autofree double *times_us = g_new(double, repeats);
    for (int i = 0; i < WARM_UP_REPEATS; i++) {
        measure(rig, trial);
    }
    for (size_t i = 0; i < repeats; i++) {
        times_us[i] = measure(rig, trial);
    }
    qsort(times_us, repeats, sizeof *times_us, compare_times);
    return times_us[repeats / 2];
}

void rig_record_line(struct rig *rig, enum primitive primitive, enum figure rate,
                     enum figure latency) {
    /* Past the sizes that a driver sends along with the command. */
    const uint64_t small = 64 * CW_KIB;
    const uint64_t large = rig->options->large_bytes;
    const double small_us = rig_median_us(rig, rig_whole_us, (struct trial){primitive, small});
    const double large_us = rig_median_us(rig, rig_whole_us, (struct trial){primitive, large});
    if (large_us <= small_us) {
        return; /* lost in noise, so the figures stay assumed */
    }
    const double us_per_byte = (large_us - small_us) / (double)(large - small);
    if (rate != FIGURE_COUNT) {
        rig_record(rig, rate, 1e-3 / us_per_byte);
    }
    if (latency != FIGURE_COUNT) {
        rig_record(rig, latency, small_us - us_per_byte * (double)small);
    }
}
