/* Two processes with a GPU each, perhaps the same one. The leader measures; its partner does what
 * it is asked to. A call that fails ends the process, and leaves the reason in their shared state.
 */
#ifndef REAL_CALIBRATE_TESTBED_H
#define REAL_CALIBRATE_TESTBED_H

#include "harness/profile/profile.h"
#include "real/calibrate/options.h"
#include "real/device/adapter.h"

enum { TESTBED_WINDOW = 32 };

enum primitive {
    PRIMITIVE_NOTHING,
    PRIMITIVE_H2D,
    PRIMITIVE_D2H,
    PRIMITIVE_D2D,
    PRIMITIVE_PAGEABLE_H2D,
    PRIMITIVE_PAGEABLE_D2H,
    PRIMITIVE_KERNEL_H2D,
    PRIMITIVE_KERNEL_D2H,
    PRIMITIVE_SET_FLAG,
    PRIMITIVE_PULL, /* from the partner's device memory */
    /* Only testbed_whole_us does the rest. */
    PRIMITIVE_HOLD_EVENT, /* records the interprocess event, and keeps that pending */
    PRIMITIVE_RELEASE_EVENT,
    PRIMITIVE_H2D_BEHIND_COPY, /* one that is still running */
    PRIMITIVE_D2D_TRAIN,       /* copies of `large_bytes`, until `bytes` have been copied */
    PRIMITIVE_H2D_WINDOW,      /* in a row, with an event after each */
    PRIMITIVE_D2H_WINDOW,
    PRIMITIVE_OUT_AND_BACK,
    PRIMITIVE_CPU_WRITE, /* to the pinned buffer that the other process reads */
    PRIMITIVE_QUIT,
};

/* What the two processes and their parent share. */
struct testbed_state {
    _Alignas(64) _Atomic uint64_t asked;
    enum primitive request;
    uint64_t request_bytes;
    _Alignas(64) _Atomic uint64_t answered;
    _Alignas(64) cw_ipc_handle partners_memory;
    cw_ipc_handle partners_event;
    double figures[FIGURE_COUNT];
    bool measured[FIGURE_COUNT];
    double noise_percents[FIGURE_COUNT]; /* of the noisiest time behind each; 0 if none is noisy */
    struct probe probes[PROBES_MAX];
    size_t probe_count;
    char device[160];
    char failure[256];
};

struct testbed {
    const struct calibrate_options *options;
    const struct adapter *adapter;
    struct testbed_state *shared;
    device_stream stream;
    device_event event;
    device_event ipc_event;
    device_event partners_event; /* null until it is needed */
    cw_ptr device[2];            /* each buffer has `large_bytes` */
    cw_ptr pinned[2];
    cw_ptr pageable;
    cw_ptr flags; /* two pinned words */
    cw_ptr partners_memory;
    int repeats;
    int slot;                  /* of the staging ring */
    bool is_new[FIGURE_COUNT]; /* recorded in this pass */
    double noise_percent;      /* of the times since the last figure */
};

typedef void (*testbed_experiment)(struct testbed *testbed, void *user);

/* Runs the experiment in the leader, and waits for both processes. `gpus` are theirs. */
bool testbed_run(const struct calibrate_options *options, const int gpus[2],
                 testbed_experiment experiment, void *user, struct testbed_state *shared,
                 GError **error);

void testbed_require(const struct testbed *testbed, cw_status status, const char *what);
void testbed_note_noise(struct testbed *testbed, const struct spread *spread);
void testbed_record(struct testbed *testbed, enum figure figure, double value);
double testbed_now_us(void);

struct work testbed_work(const struct testbed *testbed, enum primitive primitive, uint64_t bytes);
void testbed_enqueue(struct testbed *testbed, device_stream stream, enum primitive primitive,
                     uint64_t bytes);
void testbed_record_event(struct testbed *testbed);
void testbed_record_ipc_event(struct testbed *testbed);
void testbed_synchronize(struct testbed *testbed, device_stream stream);

/* Work that is queued between these two starts only with the second, which waits for it. */
void testbed_hold_stream(struct testbed *testbed);
void testbed_release_stream(struct testbed *testbed);

/* Returns when the partner has done it, and seen it finish. */
void testbed_ask_partner(struct testbed *testbed, enum primitive primitive, uint64_t bytes);

/* The same in two halves. */
void testbed_start_partner(struct testbed *testbed, enum primitive primitive, uint64_t bytes);
void testbed_await_partner(const struct testbed *testbed);

struct trial {
    enum primitive primitive;
    uint64_t bytes;
};

/* The median of what `measure` returns, after a warm-up. */
typedef double (*testbed_measure)(struct testbed *testbed, struct trial trial);
double testbed_median_us(struct testbed *testbed, testbed_measure measure, struct trial trial);

/* The same with its quartiles. */
struct spread testbed_spread(struct testbed *testbed, testbed_measure measure, struct trial trial);

/* From the call until the host has seen the end. */
double testbed_whole_us(struct testbed *testbed, struct trial trial);
/* The same, right after the partner has run a kernel, and so has the GPU's multiprocessors. */
double testbed_after_kernel_us(struct testbed *testbed, struct trial trial);

/* Until both processes have done theirs, with as many bytes. */
double testbed_together_us(struct testbed *testbed, struct trial own, enum primitive partners);
double testbed_beside_d2h_window_us(struct testbed *testbed, struct trial trial);

/* Past the sizes that a driver sends along with the command. */
enum { TESTBED_SMALL_BYTES = 64 << 10 };

double testbed_gbs(uint64_t bytes, double time_us);

/* The figures of a line through a small and a large copy. FIGURE_COUNT leaves one out. */
void testbed_record_line(struct testbed *testbed, enum primitive primitive, enum figure rate,
                         enum figure latency);

/* Each figure that `measure_once` records becomes its mean over the passes, with their noise. */
void testbed_measure_in_passes(struct testbed *testbed, void (*measure_once)(struct testbed *));

/* In this order, as each uses figures from those before it. */
void measure_rates(struct testbed *testbed);
void measure_resources(struct testbed *testbed);
void measure_sharing(struct testbed *testbed);
void measure_calls(struct testbed *testbed);
void measure_ipc_events(struct testbed *testbed); /* in each pass of that */
void measure_staging(struct testbed *testbed);
void measure_probes(struct testbed *testbed);

#endif
