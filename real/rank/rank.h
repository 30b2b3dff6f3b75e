/* One rank's progress engine. Each part keeps its own state behind one of these pointers. All of it
 * is guarded by `lock`, except where a part says otherwise. */
#ifndef REAL_RANK_RANK_H
#define REAL_RANK_RANK_H

#include "real/common/backoff.h"
#include "real/common/report.h"
#include "real/device/adapter.h"
#include "real/network/network.h"
#include "real/real.h"

/* What the rank is doing, for the monitor's thread and for signal handlers to read. */
struct whereabouts {
    _Atomic uint64_t progress;
    _Atomic uint32_t operation;
    _Atomic int call; /* the enum call_kind in progress, or -1 */
    _Atomic int peer; /* whom a collective waits for, or -1 */
    _Atomic int path;
    const char *_Atomic file;
    _Atomic int line;
    _Atomic bool in_handler;
    _Atomic bool polling;
    _Atomic bool setting_up; /* the harness is at something slow that does end */
    _Atomic bool done;
    _Atomic bool stopping; /* the monitor is to abandon the device and exit */
};

struct rank;
typedef cw_status (*call_performer)(struct rank *rank, struct call *call);

struct rank {
    cw_context context;
    struct backend backend;
    const struct real_options *options;
    const struct rank_program *program;
    const struct node_settings *settings;
    const struct adapter *adapter;
    struct node_memory *memory;
    struct network *network;
    GMutex lock;
    GRand *random;
    bool delays;
    bool has_context;
    bool finalizing;
    bool schedule_blocks; /* a forced schedule has the call in progress block, where it need not */
    uint64_t activity;    /* counts what may lead to more handlers */
    uint32_t paths_reported;
    GHashTable *marks;
    _Atomic bool *completed; /* by operation */
    cw_stream *app_streams;
    struct backoff poll_backoff;
    struct whereabouts whereabouts;

    struct address_map *addresses;
    struct buffers *buffers;
    struct collectives *collectives;
    struct forcing *forcing; /* null unless the run has a schedule */
    struct gpus *gpus;
    struct mail *mail;
    struct sources *sources;
    struct streams *streams;
    struct cell_store *cells;
    GHashTable *segments;
    call_performer performers[CALL_KIND_COUNT];
};

static inline struct rank *rank_of(cw_context *me) {
    return (struct rank *)me;
}

static inline const struct rank_place *rank_place_of(const struct rank *rank, int other) {
    return &rank->context.run->places[other];
}

static inline bool rank_shares_node(const struct rank *rank, int other) {
    return rank_place_of(rank, other)->node == rank_place_of(rank, rank->context.rank)->node;
}

/* Tells the watchdog that the application, or its data, got further. */
static inline void rank_note_progress(struct rank *rank) {
    /* Only a change counts, so an addition that another thread overwrites does no harm. */
    _Atomic uint64_t *progress = &rank->whereabouts.progress;
    atomic_store_explicit(progress, atomic_load_explicit(progress, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

/* Bracket every call into the protocol. */
void rank_enter_protocol(struct rank *rank);
void rank_leave_protocol(struct rank *rank);

/* Records that the running path moved bytes. */
void rank_note_payload(struct rank *rank);

/* A report of a finding, located at the protocol's last call if a handler is running. */
struct rank_report rank_finding(const struct rank *rank, enum finding_kind kind, const char *format,
                                ...) G_GNUC_PRINTF(3, 4);

/* Ends the run unless `status`, which the harness's own `action` gave, is CW_OK. */
void rank_require(struct rank *rank, cw_status status, const char *action);

/* Whether to fail this call, out of the scenario's budget of faults. */
bool rank_injects_fault(struct rank *rank, enum fault_call call);

/* A shared record; ends the run if there is no room for it. */
uint64_t rank_new_record(struct rank *rank, size_t size);

#endif
