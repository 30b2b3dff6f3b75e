#include "real/rank/rank.h"

#include "harness/driver/dispatch.h"
#include "real/force/forcing.h"
#include "real/rank/cells.h"

void rank_enter_protocol(struct rank *rank) {
    atomic_store_explicit(&rank->whereabouts.file, NULL, memory_order_relaxed);
    atomic_store_explicit(&rank->whereabouts.in_handler, true, memory_order_relaxed);
}

void rank_leave_protocol(struct rank *rank) {
    forcing_after_handler(rank);
    cell_store_sweep(rank->cells);
    atomic_store_explicit(&rank->whereabouts.in_handler, false, memory_order_relaxed);
    atomic_store_explicit(&rank->whereabouts.polling, false, memory_order_relaxed);
}

void rank_note_payload(struct rank *rank) {
    const int path = rank->context.path;
    rank_note_progress(rank);
    if (path >= 0 && (rank->paths_reported & 1U << (unsigned)path) == 0) {
        rank->paths_reported |= 1U << (unsigned)path;
        report_text(REPORT_PATH, "%s", protocol_path_name(rank->context.run->protocol, path));
    }
}

struct rank_report rank_finding(const struct rank *rank, enum finding_kind kind, const char *format,
                                ...) {
    struct rank_report report = report_new(REPORT_FINDING, "%s", "");
    report.kind = kind;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(report.text, sizeof report.text, format, arguments);
    va_end(arguments);
    const cw_context *me = &rank->context;
    if (rank->whereabouts.in_handler) {
        report_locate(&report, &me->site);
        if (me->path >= 0) {
            g_strlcpy(report.path, protocol_path_name(me->run->protocol, me->path),
                      sizeof report.path);
        }
    }
    return report;
}

void rank_require(struct rank *rank, cw_status status, const char *action) {
    enum { CUDA_ILLEGAL_ADDRESS = 700 };
    if (status == CW_OK) {
        return;
    }
    enum finding_kind kind = FINDING_API_ERROR;
    const char *reason = rank->context.reason;
    if (status == CW_ERROR_OUT_OF_MEMORY) {
        kind = FINDING_EXHAUSTED;
    } else if ((int)status == CUDA_ILLEGAL_ADDRESS) {
        kind = FINDING_BAD_ACCESS;
        reason = "queued work touched memory that is not mapped";
    }
    struct rank_report report = rank_finding(rank, kind, "%s failed with error %d%s%s", action,
                                             (int)status, reason[0] != '\0' ? ": " : "", reason);
    report.code = (int32_t)status;
    report_last(&report);
}

bool rank_injects_fault(struct rank *rank, enum fault_call call) {
    const struct run *run = rank->context.run;
    return run->faults > 0 && (run->fault_calls & call) != 0 && g_rand_boolean(rank->random) &&
           node_memory_charge(&rank->memory->header->faults, 1, run->faults);
}

uint64_t rank_new_record(struct rank *rank, size_t size) {
    const uint64_t record = node_memory_new_record(rank->memory, size);
    if (record == 0) {
        const struct rank_report report =
            rank_finding(rank, FINDING_EXHAUSTED,
                         "unread messages, events and handles fill the %d MiB kept for them",
                         (int)(NODE_RECORDS_BYTES / CW_MIB));
        report_last(&report);
    }
    return record;
}
