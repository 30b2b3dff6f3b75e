/* Two processes with a GPU each, perhaps the same one. The leader measures; its partner does what
 * it is asked to. A call that fails ends the process, and leaves the reason on the board. */
#ifndef REAL_CALIBRATE_RIG_H
#define REAL_CALIBRATE_RIG_H

#include "real/calibrate/calibrate.h"
#include "real/device/adapter.h"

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
    PRIMITIVE_QUIT,
};

/* What the two processes and their parent share. */
struct board {
    _Alignas(64) _Atomic uint64_t asked;
    enum primitive request;
    uint64_t request_bytes;
    _Alignas(64) _Atomic uint64_t answered;
    _Alignas(64) cw_ipc_handle partners_memory;
    double figures[FIGURE_COUNT];
    bool measured[FIGURE_COUNT];
    char device[160];
    char failure[256];
};

struct rig {
    const struct calibrate_options *options;
    const struct adapter *adapter;
    struct board *board;
    device_stream stream;
    device_event event;
    cw_ptr device[2]; /* each buffer has `large_bytes` */
    cw_ptr pinned[2];
    cw_ptr pageable;
    cw_ptr flags; /* two pinned words */
    cw_ptr partners_memory;
};

typedef void (*rig_experiment)(struct rig *rig, void *user);

/* Runs the experiment in the leader, and waits for both processes. `gpus` are theirs. */
bool rig_run(const struct calibrate_options *options, const int gpus[2], rig_experiment experiment,
             void *user, struct board *board, GError **error);

void rig_require(const struct rig *rig, cw_status status, const char *what);
void rig_record(struct rig *rig, enum figure figure, double value);
double rig_now_us(void);

void rig_enqueue(struct rig *rig, device_stream stream, enum primitive primitive, uint64_t bytes);
void rig_synchronize(struct rig *rig, device_stream stream);

/* Returns when the partner has done it, and seen it finish. */
void rig_ask_partner(struct rig *rig, enum primitive primitive, uint64_t bytes);

struct trial {
    enum primitive primitive;
    uint64_t bytes;
};

/* The median of what `measure` returns, after a warm-up. */
typedef double (*rig_measure)(struct rig *rig, struct trial trial);
double rig_median_us(struct rig *rig, rig_measure measure, struct trial trial);

/* From the call until the host has seen the end. */
double rig_whole_us(struct rig *rig, struct trial trial);

/* The figures of a line through a small and a large copy. FIGURE_COUNT leaves one out. */
void rig_record_line(struct rig *rig, enum primitive primitive, enum figure rate,
                     enum figure latency);

void measure_one_process(struct rig *rig);
void measure_two_processes(struct rig *rig);

#endif
