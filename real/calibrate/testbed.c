/* The primitives, and how they are timed. */
#include "real/calibrate/testbed.h"

#include "real/common/backoff.h"
#include "real/common/pages.h"

#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { WARM_UP_REPEATS = 3 };

void testbed_require(const struct testbed *testbed, cw_status status, const char *what) {
    if (status != CW_OK) {
        g_snprintf(testbed->shared->failure, sizeof testbed->shared->failure, "%s failed with %d",
                   what, (int)status);
        _exit(EXIT_UNAVAILABLE);
    }
}

void testbed_note_noise(struct testbed *testbed, const struct spread *spread) {
    if (spread_is_noisy(spread)) {
        testbed->noise_percent = MAX(testbed->noise_percent, spread_percent(spread));
    }
}

void testbed_record(struct testbed *testbed, enum figure figure, double value) {
    testbed->shared->figures[figure] = MAX(value, 0);
    testbed->shared->measured[figure] = true;
    testbed->shared->noise_percents[figure] = testbed->noise_percent;
    testbed->noise_percent = 0;
    testbed->is_new[figure] = true;
}

double testbed_now_us(void) {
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
struct work testbed_work(const struct testbed *testbed, enum primitive primitive, uint64_t bytes) {
    const struct buffer device_in = {testbed->device[0], CW_DEVICE};
    const struct buffer device_out = {testbed->device[1], CW_DEVICE};
    const struct buffer pinned_in = {testbed->pinned[0], CW_PINNED};
    const struct buffer pinned_out = {testbed->pinned[1], CW_PINNED};
    const struct buffer pageable = {testbed->pageable, CW_HOST};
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
        return copy_of(WORK_COPY, device_in, (struct buffer){testbed->partners_memory, CW_DEVICE},
                       bytes);
    default:
        return (struct work){
            .kind = WORK_SET_FLAG,
            .to_memory = CW_PINNED,
            .flag = {.address = testbed->flags + sizeof(uint32_t), .order = CW_RELEASE}};
    }
}

void testbed_enqueue(struct testbed *testbed, device_stream stream, enum primitive primitive,
                     uint64_t bytes) {
    const struct work work = testbed_work(testbed, primitive, bytes);
    testbed_require(testbed, testbed->adapter->enqueue(stream, &work), "queueing work on a stream");
}

void testbed_record_event(struct testbed *testbed) {
    testbed_require(testbed, testbed->adapter->event_record(testbed->event, testbed->stream),
                    "recording an event");
}

void testbed_synchronize(struct testbed *testbed, device_stream stream) {
    testbed_require(testbed, testbed->adapter->stream_synchronize(stream), "waiting for a stream");
}

static _Atomic uint32_t *gate_of(const struct testbed *testbed) {
    return pages_pointer(testbed->flags);
}

void testbed_hold_stream(struct testbed *testbed) {
    const struct work hold = {.kind = WORK_WAIT_FLAG,
                              .to_memory = CW_PINNED,
                              .flag = {.address = testbed->flags,
                                       .value = *gate_of(testbed) + 1,
                                       .compare = CW_EQUAL,
                                       .order = CW_ACQUIRE}};
    testbed_require(testbed, testbed->adapter->enqueue(testbed->stream, &hold), "holding a stream");
}

void testbed_release_stream(struct testbed *testbed) {
    ++*gate_of(testbed);
    testbed_synchronize(testbed, testbed->stream);
}

void testbed_record_ipc_event(struct testbed *testbed) {
    testbed_require(testbed, testbed->adapter->event_record(testbed->ipc_event, testbed->stream),
                    "recording an interprocess event");
}

void testbed_start_partner(struct testbed *testbed, enum primitive primitive, uint64_t bytes) {
    testbed->shared->request = primitive;
    testbed->shared->request_bytes = bytes;
    testbed->shared->asked++;
}

void testbed_await_partner(const struct testbed *testbed) {
    for (struct backoff backoff = {0}; testbed->shared->answered != testbed->shared->asked;) {
        backoff_pause(&backoff);
    }
}

void testbed_ask_partner(struct testbed *testbed, enum primitive primitive, uint64_t bytes) {
    testbed_start_partner(testbed, primitive, bytes);
    testbed_await_partner(testbed);
}

static void enqueue_window(struct testbed *testbed, enum primitive primitive, uint64_t bytes) {
    for (int i = 0; i < TESTBED_WINDOW; i++) {
        testbed_enqueue(testbed, testbed->stream, primitive, bytes);
        testbed_record_event(testbed);
    }
}

double testbed_whole_us(struct testbed *testbed, struct trial trial) {
    const double start_us = testbed_now_us();
    switch (trial.primitive) {
    case PRIMITIVE_CPU_WRITE:
        memset(pages_pointer(testbed->pinned[0]), 1, trial.bytes);
        return testbed_now_us() - start_us;
    case PRIMITIVE_HOLD_EVENT:
        testbed_hold_stream(testbed);
        testbed_record_ipc_event(testbed);
        return testbed_now_us() - start_us;
    case PRIMITIVE_RELEASE_EVENT:
        testbed_release_stream(testbed);
        break;
    case PRIMITIVE_H2D_BEHIND_COPY:
        testbed_enqueue(testbed, testbed->stream, PRIMITIVE_H2D, CW_MIB);
        testbed_enqueue(testbed, testbed->stream, PRIMITIVE_H2D, trial.bytes);
        break;
    case PRIMITIVE_D2D_TRAIN:
        for (uint64_t done = 0; done < trial.bytes; done += testbed->options->large_bytes) {
            testbed_enqueue(testbed, testbed->stream, PRIMITIVE_D2D, testbed->options->large_bytes);
        }
        break;
    case PRIMITIVE_H2D_WINDOW:
        enqueue_window(testbed, PRIMITIVE_H2D, trial.bytes);
        break;
    case PRIMITIVE_D2H_WINDOW:
        enqueue_window(testbed, PRIMITIVE_D2H, trial.bytes);
        break;
    case PRIMITIVE_OUT_AND_BACK:
        testbed_whole_us(testbed, (struct trial){PRIMITIVE_D2H, trial.bytes});
        testbed_enqueue(testbed, testbed->stream, PRIMITIVE_H2D, trial.bytes);
        break;
    default:
        testbed_enqueue(testbed, testbed->stream, trial.primitive, trial.bytes);
    }
    testbed_synchronize(testbed, testbed->stream);
    return testbed_now_us() - start_us;
}

double testbed_after_kernel_us(struct testbed *testbed, struct trial trial) {
    testbed_ask_partner(testbed, PRIMITIVE_KERNEL_H2D, sizeof(uint64_t));
    return testbed_whole_us(testbed, trial);
}

double testbed_together_us(struct testbed *testbed, struct trial own, enum primitive partners) {
    const double start_us = testbed_now_us();
    testbed_start_partner(testbed, partners, own.bytes);
    testbed_whole_us(testbed, own);
    testbed_await_partner(testbed);
    return testbed_now_us() - start_us;
}

double testbed_beside_d2h_window_us(struct testbed *testbed, struct trial trial) {
    return testbed_together_us(testbed, trial, PRIMITIVE_D2H_WINDOW);
}

struct spread testbed_spread(struct testbed *testbed, testbed_measure measure, struct trial trial) {
    const size_t repeats = (size_t)testbed->repeats;
    g_autofree double *times_us = g_new(double, repeats);
    for (int i = 0; i < WARM_UP_REPEATS; i++) {
        measure(testbed, trial);
    }
    for (size_t i = 0; i < repeats; i++) {
        times_us[i] = measure(testbed, trial);
    }
    return spread_of_middle(times_us, repeats);
}

double testbed_median_us(struct testbed *testbed, testbed_measure measure, struct trial trial) {
    const struct spread spread = testbed_spread(testbed, measure, trial);
    testbed_note_noise(testbed, &spread);
    return spread.median_us;
}

double testbed_gbs(uint64_t bytes, double time_us) {
    return (double)bytes / time_us / 1000;
}

void testbed_record_line(struct testbed *testbed, enum primitive primitive, enum figure rate,
                         enum figure latency) {
    const uint64_t small = TESTBED_SMALL_BYTES;
    const uint64_t large = testbed->options->large_bytes;
    const double small_us =
        testbed_median_us(testbed, testbed_whole_us, (struct trial){primitive, small});
    const double large_us =
        testbed_median_us(testbed, testbed_whole_us, (struct trial){primitive, large});
    if (large_us <= small_us) {
        /* Lost in noise, so the figures stay assumed. */
        testbed->shared->noise_percents[MIN(rate, latency)] = INFINITY;
        testbed->noise_percent = 0;
        return;
    }
    const double noise_percent = testbed->noise_percent;
    const double us_per_byte = (large_us - small_us) / (double)(large - small);
    if (rate != FIGURE_COUNT) {
        testbed_record(testbed, rate, 1e-3 / us_per_byte);
    }
    if (latency != FIGURE_COUNT) {
        testbed->noise_percent = noise_percent;
        testbed_record(testbed, latency, small_us - us_per_byte * (double)small);
    }
}
