/* Messages, IPC, and what it costs when two processes take turns on one GPU. */
#include "real/calibrate/rig.h"

static double message_us(struct rig *rig, struct trial trial) {
    (void)trial;
    const double start_us = rig_now_us();
    rig_ask_partner(rig, PRIMITIVE_NOTHING, 0);
    return (rig_now_us() - start_us) / 2;
}

static double export_us(struct rig *rig, struct trial trial) {
    (void)trial;
    cw_ipc_handle handle;
    const double start_us = rig_now_us();
    rig_require(rig, rig->adapter->ipc_export(rig->device[0], &handle), "exporting memory");
    return rig_now_us() - start_us;
}

static double open_and_close_us(struct rig *rig, bool time_the_open) {
    cw_ptr address = 0;
    const double start_us = rig_now_us();
    rig_require(rig, rig->adapter->ipc_open(&rig->board->partners_memory, &address),
                "opening the other process's memory");
    const double opened_us = rig_now_us();
    rig_require(rig, rig->adapter->ipc_close(address), "closing the other process's memory");
    return time_the_open ? opened_us - start_us : rig_now_us() - opened_us;
}

static double open_us(struct rig *rig, struct trial trial) {
    (void)trial;
    return open_and_close_us(rig, true);
}

static double close_us(struct rig *rig, struct trial trial) {
    (void)trial;
    return open_and_close_us(rig, false);
}

/* Right after the partner has run a kernel, and so has the GPU's multiprocessors. */
static double after_partner_us(struct rig *rig, struct trial trial) {
    rig_ask_partner(rig, PRIMITIVE_KERNEL_H2D, sizeof(uint64_t));
    return rig_whole_us(rig, trial);
}

static double switch_us(struct rig *rig, struct trial trial) {
    return rig_median_us(rig, after_partner_us, trial) - rig_median_us(rig, rig_whole_us, trial);
}

/* The driver does small copies without a copy engine, so they wait for the GPU as kernels do. */
static uint64_t largest_inline_bytes(struct rig *rig, enum primitive primitive,
                                     double context_switch_us) {
    uint64_t waits = 0;
    uint64_t does_not = CW_MIB;
    while (does_not - waits > 1) {
        const uint64_t bytes = (waits + does_not) / 2;
        if (switch_us(rig, (struct trial){primitive, bytes}) > context_switch_us / 2) {
            waits = bytes;
        } else {
            does_not = bytes;
        }
    }
    return waits;
}

void measure_two_processes(struct rig *rig) {
    const struct trial small = {PRIMITIVE_D2D, sizeof(uint64_t)};
    rig_record(rig, FIGURE_MESSAGE_US, rig_median_us(rig, message_us, small));
    rig_record(rig, FIGURE_IPC_EXPORT_US, rig_median_us(rig, export_us, small));
    rig_record(rig, FIGURE_IPC_OPEN_US, rig_median_us(rig, open_us, small));
    rig_record(rig, FIGURE_IPC_CLOSE_US, rig_median_us(rig, close_us, small));

    const double context_switch_us = switch_us(rig, small);
    rig_record(rig, FIGURE_CONTEXT_SWITCH_US, context_switch_us);
    if (context_switch_us > rig->board->figures[FIGURE_D2D_US]) {
        rig_record(rig, FIGURE_INLINE_H2D_BYTES,
                   (double)largest_inline_bytes(rig, PRIMITIVE_H2D, context_switch_us));
        rig_record(rig, FIGURE_INLINE_D2H_BYTES,
                   (double)largest_inline_bytes(rig, PRIMITIVE_D2H, context_switch_us));
    }
}
