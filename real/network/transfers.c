#include "real/network/transfers.h"

#include "harness/driver/dispatch.h"
#include "real/rank/sources.h"

#include <inttypes.h>

/* So that the watchdog sees a long transfer getting on. */
#define PIECE_BYTES_MAX (4 * CW_MIB)

struct transfer {
    struct port_operation piece;
    uint64_t bytes_left;
    int target;
    struct region *local; /* null if it is empty */
    struct completion completion;
    struct site site;
    int path;
    enum call_kind kind;
};

static void require_within(cw_context *me, const struct call *call, const cw_region *region,
                           cw_ptr address, const char *side) {
    const uint64_t offset = address - region->address;
    const uint64_t size = call->nic->size;
    if (region->key == 0) {
        context_fail(me, FINDING_BAD_ACCESS, "%s: the %s region is not registered, or no longer",
                     call_name(call->kind), side);
    }
    if (offset > region->size || size > region->size - offset) {
        context_fail(me, FINDING_BAD_ACCESS,
                     "%s: the %s range of %" PRIu64 " bytes at offset %" PRId64
                     " leaves its region of %" PRIu64,
                     call_name(call->kind), side, size, (int64_t)offset, region->size);
    }
}

static struct region *require_own(cw_context *me, const struct regions *regions,
                                  const struct call *call, const cw_region *name, cw_ptr address,
                                  const char *side) {
    struct region *region = regions_find(regions, name);
    require_within(me, call, region != NULL ? &region->name : &(cw_region){0}, address, side);
    if (region != NULL && region->ended != NULL) {
        context_fail(me, FINDING_BAD_ACCESS, "%s: the memory of the %s region has been freed",
                     call_name(call->kind), side);
    }
    return region;
}

/* A remote region that has ended is for the target's port to refuse. */
static struct region *require_regions(struct rank *rank, const struct regions *regions,
                                      const struct call *call) {
    cw_context *me = &rank->context;
    const cw_nic_transfer *ask = call->nic;
    struct region *local = require_own(me, regions, call, &ask->local_region, ask->local, "local");
    if (ask->remote_region.rank == me->rank) {
        require_own(me, regions, call, &ask->remote_region, ask->remote, "remote");
    } else {
        require_within(me, call, &ask->remote_region, ask->remote, "remote");
    }
    regions_require_interop(rank, &ask->local_region);
    regions_require_interop(rank, &ask->remote_region);
    return local;
}

static _Noreturn void fail(const struct wire *wire, const struct transfer *transfer,
                           const char *what, const char *why) {
    struct rank_report report =
        report_new(REPORT_FINDING, "%s %s: %s", call_name(transfer->kind), what, why);
    report.kind = FINDING_BAD_ACCESS;
    report.peer = transfer->target;
    report_locate(&report, &transfer->site);
    g_strlcpy(report.path, protocol_path_name(wire->rank->context.run->protocol, transfer->path),
              sizeof report.path);
    wire_fail(&report);
}

/* True once all of it is in place. */
static bool advance(struct wire *wire, struct transfer *transfer) {
    struct port_operation *piece = &transfer->piece;
    if (piece->state == PORT_DONE) {
        transfer->bytes_left -= piece->size;
        piece->local += piece->size;
        piece->remote += piece->size;
        piece->state = PORT_UNPOSTED;
        rank_note_progress(wire->rank);
    }
    if (transfer->bytes_left > 0 && piece->state == PORT_UNPOSTED) {
        if (transfer->local->ended != NULL) {
            fail(wire, transfer, "had not finished", transfer->local->ended);
        }
        piece->size = MIN(transfer->bytes_left, MIN(wire->facts.largest_transfer, PIECE_BYTES_MAX));
        wire_post(wire, transfer->target, piece);
    }
    if (piece->state == PORT_FAILED) {
        fail(wire, transfer,
             "was refused, as it is when a region has been deregistered or its memory freed",
             wire->problem);
    }
    return transfer->bytes_left == 0;
}

static void advance_target(struct transfers *transfers, int target) {
    GQueue *queued = &transfers->queued[target];
    while (!g_queue_is_empty(queued) && advance(transfers->wire, g_queue_peek_head(queued))) {
        struct transfer *transfer = g_queue_pop_head(queued);
        g_clear_pointer(&transfer->local, region_release);
        g_queue_push_tail(&transfers->finished, transfer);
        transfers->queued_count--;
    }
}

void transfers_queue(struct transfers *transfers, const struct regions *regions,
                     const struct call *call) {
    struct rank *rank = transfers->wire->rank;
    const cw_nic_transfer *ask = call->nic;
    struct transfer *transfer = g_new(struct transfer, 1);
    *transfer = (struct transfer){
        .piece = {.verb = call->kind == CALL_NIC_PUT ? PORT_PUT : PORT_GET,
                  .local = ask->local,
                  .remote = ask->remote,
                  .remote_base = ask->remote_region.address,
                  .remote_key = region_native_key(&ask->remote_region)},
        .bytes_left = ask->size,
        .target = (int)ask->remote_region.rank,
        .completion = call->completion,
        .site = rank->context.site,
        .path = rank->context.path,
        .kind = call->kind,
    };
    transfer->completion.note = g_memdup2(call->completion.note, call->completion.note_size);
    if (ask->size > 0) {
        transfer->local = g_rc_box_acquire(require_regions(rank, regions, call));
        transfer->piece.local_region = &transfer->local->native;
        rank_note_payload(rank);
    }
    g_queue_push_tail(&transfers->queued[transfer->target], transfer);
    transfers->queued_count++;
    advance_target(transfers, transfer->target);
}

void transfers_advance(struct transfers *transfers) {
    const int rank_count = transfers->wire->rank->context.run->rank_count;
    for (int target = 0; transfers->queued_count > 0 && target < rank_count; target++) {
        advance_target(transfers, target);
    }
}

void transfers_deliver(struct transfers *transfers) {
    while (!g_queue_is_empty(&transfers->finished)) {
        g_autofree struct transfer *transfer = g_queue_pop_head(&transfers->finished);
        sources_add_nic_completion(transfers->wire->rank, transfer->target, &transfer->completion);
        g_free((void *)transfer->completion.note);
    }
}

bool transfers_are_idle(const struct transfers *transfers) {
    return transfers->queued_count == 0 && transfers->finished.length == 0;
}
