/* What copies, kernels and calls cost a process that has the GPU to itself. */
#include "real/calibrate/rig.h"

#include "real/common/pages.h"

#include <string.h>

enum { TRAIN_LENGTH = 32 };

static const uint64_t chunk_bytes = 64 * CW_KIB;

static _Atomic uint32_t *gate_of(const struct rig *rig) {
    return pages_pointer(rig->flags);
}

static void record_event(struct rig *rig) {
    rig_require(rig, rig->adapter->event_record(rig->event, rig->stream), "recording an event");
}

/* The host's time for each of several calls in a row; with an event after each, if asked. */
static double queue_train_us(struct rig *rig, struct trial trial, bool with_events) {
    const double start_us = rig_now_us();
    for (int i = 0; i < TRAIN_LENGTH; i++) {
        rig_enqueue(rig, rig->stream, trial.primitive, trial.bytes);
        if (with_events) {
            record_event(rig);
        }
    }
    return (rig_now_us() - start_us) / TRAIN_LENGTH;
}

static double enqueue_us(struct rig *rig, struct trial trial) {
    const double each_us = queue_train_us(rig, trial, false);
    rig_synchronize(rig, rig->stream);
    return each_us;
}

static double enqueue_and_record_us(struct rig *rig, struct trial trial) {
    const double each_us = queue_train_us(rig, trial, true);
    rig_synchronize(rig, rig->stream);
    return each_us;
}

/* The stream's time for each, without the host's: it is held at a flag until all are queued. */
static double stream_turn_us(struct rig *rig, struct trial trial) {
    const uint32_t open = *gate_of(rig) + 1;
    const struct work hold = {
        .kind = WORK_WAIT_FLAG,
        .to_memory = CW_PINNED,
        .flag = {.address = rig->flags, .value = open, .compare = CW_EQUAL, .order = CW_ACQUIRE}};
    rig_require(rig, rig->adapter->enqueue(rig->stream, &hold), "holding a stream");
    queue_train_us(rig, trial, trial.primitive != PRIMITIVE_SET_FLAG);
    const double start_us = rig_now_us();
    *gate_of(rig) = open;
    rig_synchronize(rig, rig->stream);
    return (rig_now_us() - start_us) / TRAIN_LENGTH;
}

static double query_us(struct rig *rig, struct trial trial) {
    (void)trial;
    const double start_us = rig_now_us();
    rig_require(rig, rig->adapter->event_query(rig->event), "querying an event");
    return rig_now_us() - start_us;
}

static double both_ways_us(struct rig *rig, struct trial trial) {
    device_stream second = NULL;
    rig_require(rig, rig->adapter->stream_create(CW_STREAM_NON_BLOCKING, &second),
                "creating a stream");
    const double start_us = rig_now_us();
    rig_enqueue(rig, rig->stream, PRIMITIVE_H2D, trial.bytes);
    rig_enqueue(rig, second, PRIMITIVE_D2H, trial.bytes);
    rig_synchronize(rig, rig->stream);
    rig_synchronize(rig, second);
    const double elapsed_us = rig_now_us() - start_us;
    rig_require(rig, rig->adapter->stream_destroy(second), "destroying a stream");
    return elapsed_us;
}

static double cpu_copy_us(struct rig *rig, struct trial trial) {
    const double start_us = rig_now_us();
    memcpy(pages_pointer(rig->pinned[0]), pages_pointer(rig->pageable), trial.bytes);
    return rig_now_us() - start_us;
}

/* These three give the mean of making a thing and giving it back. */

static double create_us(struct rig *rig, struct trial trial) {
    (void)trial;
    device_event event = NULL;
    const double start_us = rig_now_us();
    rig_require(rig, rig->adapter->event_create(CW_EVENT_DISABLE_TIMING, &event),
                "creating an event");
    rig_require(rig, rig->adapter->event_destroy(event), "destroying an event");
    return (rig_now_us() - start_us) / 2;
}

static double allocate_us(struct rig *rig, struct trial trial) {
    cw_ptr address = 0;
    const double start_us = rig_now_us();
    rig_require(rig, rig->adapter->allocate(CW_DEVICE, trial.bytes, &address), "allocating");
    rig_require(rig, rig->adapter->release(CW_DEVICE, address, trial.bytes), "freeing");
    return (rig_now_us() - start_us) / 2;
}

static double register_us(struct rig *rig, struct trial trial) {
    const cw_ptr address = pages_round_up(rig->pageable);
    const double start_us = rig_now_us();
    rig_require(rig, rig->adapter->host_register(address, trial.bytes), "registering");
    rig_require(rig, rig->adapter->host_unregister(address), "unregistering");
    return (rig_now_us() - start_us) / 2;
}

static double gbs_of(uint64_t bytes, double time_us) {
    return (double)bytes / time_us / 1000;
}

static void measure_rates(struct rig *rig) {
    const double *figures = rig->board->figures;
    const struct trial large = {PRIMITIVE_NOTHING, rig->options->large_bytes};
    rig_record_line(rig, PRIMITIVE_H2D, FIGURE_H2D_GBS, FIGURE_H2D_US);
    rig_record_line(rig, PRIMITIVE_D2H, FIGURE_D2H_GBS, FIGURE_D2H_US);
    rig_record_line(rig, PRIMITIVE_D2D, FIGURE_D2D_GBS, FIGURE_D2D_US);
    rig_record_line(rig, PRIMITIVE_PAGEABLE_H2D, FIGURE_PAGEABLE_H2D_GBS, FIGURE_COUNT);
    rig_record_line(rig, PRIMITIVE_PAGEABLE_D2H, FIGURE_PAGEABLE_D2H_GBS, FIGURE_COUNT);
    rig_record_line(rig, PRIMITIVE_KERNEL_H2D, FIGURE_KERNEL_HOST_GBS, FIGURE_KERNEL_US);
    rig_record(rig, FIGURE_CPU_COPY_GBS,
               gbs_of(large.bytes, rig_median_us(rig, cpu_copy_us, large)));

    const double one_way_gbs = MAX(figures[FIGURE_H2D_GBS], figures[FIGURE_D2H_GBS]);
    const double both_gbs = gbs_of(2 * large.bytes, rig_median_us(rig, both_ways_us, large));
    rig_record(rig, FIGURE_PCIE_BOTH_WAYS_GBS, MAX(both_gbs, one_way_gbs));
    if (one_way_gbs > 0) {
        rig_record(rig, FIGURE_PCIE_GBS, one_way_gbs);
    }
}

/* A copy's latency is the call, its turn on the stream, and the time until the host notices. */
static void measure_calls(struct rig *rig) {
    const struct trial chunk = {PRIMITIVE_D2H, chunk_bytes};
    const double call_us = rig_median_us(rig, enqueue_us, chunk);
    rig_record(rig, FIGURE_ENQUEUE_US, call_us);
    rig_record(rig, FIGURE_LAUNCH_US,
               rig_median_us(rig, enqueue_us, (struct trial){PRIMITIVE_KERNEL_D2H, chunk_bytes}));
    rig_record(rig, FIGURE_EVENT_US, rig_median_us(rig, enqueue_and_record_us, chunk) - call_us);
    rig_record(rig, FIGURE_NOTICE_US,
               rig_median_us(rig, rig_whole_us, chunk) - call_us -
                   rig_median_us(rig, stream_turn_us, chunk));
    rig_record(rig, FIGURE_STREAM_FLAG_US,
               rig_median_us(rig, stream_turn_us, (struct trial){PRIMITIVE_SET_FLAG, 0}));
    rig_record(rig, FIGURE_QUERY_US, rig_median_us(rig, query_us, chunk));
    rig_record(rig, FIGURE_CREATE_US, rig_median_us(rig, create_us, chunk));
    rig_record(rig, FIGURE_REGISTER_US, rig_median_us(rig, register_us, chunk));
    rig_record(rig, FIGURE_ALLOCATE_US,
               rig_median_us(rig, allocate_us, (struct trial){PRIMITIVE_NOTHING, 4 * CW_MIB}));
}

void measure_one_process(struct rig *rig) {
    measure_rates(rig);
    measure_calls(rig);
}
