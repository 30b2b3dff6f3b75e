#include "real/network/nic.h"

#include "harness/scenario/place.h"
#include "real/network/packets.h"
#include "real/network/transfers.h"

#include <poll.h>

/* Nothing wakes the thread for an operation that could not be posted, so it never sleeps long. */
enum { LONGEST_SLEEP_MS = 2, BLIND_SLEEP_US = 100 };

struct nic {
    struct network network;
    struct rank *rank;
    const struct directory *directory;
    enum port_reach reach;
    struct wire *wire; /* null until it is needed */
    struct packets *packets;
    struct regions regions;
    struct transfers transfers;
};

static struct nic *nic_of(struct network *network) {
    return (struct nic *)network;
}

static void advance(struct nic *nic) {
    struct wire *wire = nic->wire;
    bool got_on = true;
    while (got_on) {
        got_on = wire->calls->progress(wire->port, wire->problem);
        transfers_advance(&nic->transfers);
        packets_advance(nic->packets);
    }
}

/* Under FI_PROGRESS_MANUAL nothing moves, at either end, unless somebody asks. A NIC works whatever
 * its host is blocked in, so this thread keeps asking. */
static void *run_nic(void *data) {
    struct nic *nic = data;
    struct wire *wire = nic->wire;
    bool entered_context = false;
    for (;;) {
        struct pollfd news = {.events = POLLIN};
        g_mutex_lock(&wire->lock);
        if (nic->regions.has_device_memory && !entered_context) {
            nic->rank->adapter->context_enter();
            entered_context = true;
        }
        advance(nic);
        const bool may_sleep = wire->calls->may_sleep(wire->port, &news.fd);
        g_mutex_unlock(&wire->lock);
        if (!may_sleep) {
            g_thread_yield();
        } else if (news.fd >= 0) {
            poll(&news, 1, LONGEST_SLEEP_MS);
        } else {
            g_usleep(BLIND_SLEEP_US);
        }
    }
    return NULL;
}

static bool start(struct nic *nic, GError **error) {
    nic->wire = wire_open(nic->rank, nic->directory, nic->reach, error);
    if (nic->wire == NULL) {
        return false;
    }
    nic->packets = packets_new(nic->wire);
    nic->regions.wire = nic->wire;
    nic->transfers.wire = nic->wire;
    g_thread_unref(g_thread_new("nic", run_nic, nic));
    return true;
}

static void start_late(struct nic *nic) {
    g_autoptr(GError) error = NULL;
    nic->rank->whereabouts.setting_up = true;
    if (!start(nic, &error)) {
        const struct rank_report report = report_new(REPORT_UNAVAILABLE, "%s", error->message);
        report_last(&report);
    }
    nic->rank->whereabouts.setting_up = false;
}

static bool open_nic(struct network *network, struct rank *rank, GError **error) {
    nic_of(network)->rank = rank;
    if (place_used_node_count(rank->context.run) == 1) {
        return true;
    }
    /* The port decides, and not whether hwloc could see a card. */
    rank->context.has_nic |= rank->options->this_machine;
    return start(nic_of(network), error);
}

static void send_packet(struct network *network, int peer, const void *packet, size_t size) {
    struct nic *nic = nic_of(network);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->wire->lock);
    packets_send(nic->packets, peer, packet, size);
}

static void poll_nic(struct network *network) {
    struct nic *nic = nic_of(network);
    if (nic->wire != NULL) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->wire->lock);
        advance(nic);
        packets_deliver(nic->packets);
        transfers_deliver(&nic->transfers);
    }
}

static cw_status flush(const struct nic *nic) {
    const struct adapter *adapter = nic->rank->adapter;
    return nic->regions.has_device_memory && adapter->flush_nic_writes != NULL
               ? adapter->flush_nic_writes()
               : CW_OK;
}

static cw_status perform(struct network *network, struct call *call) {
    struct nic *nic = nic_of(network);
    if (call->kind == CALL_NIC_FLUSH) {
        return flush(nic);
    }
    if (nic->wire == NULL) {
        start_late(nic);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->wire->lock);
    switch (call->kind) {
    case CALL_NIC_REGISTER:
        return regions_register(&nic->regions, call->memory.address, call->memory.size,
                                &call->answer.region);
    case CALL_NIC_DEREGISTER:
        return regions_deregister(&nic->regions, call->region);
    default:
        transfers_queue(&nic->transfers, &nic->regions, call);
        return CW_OK;
    }
}

static void revoke_range(struct network *network, cw_ptr base, uint64_t size) {
    struct nic *nic = nic_of(network);
    if (nic->wire != NULL) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->wire->lock);
        regions_revoke(&nic->regions, base, size);
    }
}

static bool is_idle(struct network *network) {
    struct nic *nic = nic_of(network);
    if (nic->wire == NULL) {
        return true;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->wire->lock);
    return transfers_are_idle(&nic->transfers);
}

static void check_leaks(struct network *network) {
    regions_check_leaks(&nic_of(network)->regions);
}

struct network *nic_new(const struct directory *directory, enum port_reach reach) {
    struct nic *nic = g_new0(struct nic, 1);
    nic->network = (struct network){.open = open_nic,
                                    .send = send_packet,
                                    .poll = poll_nic,
                                    .perform = perform,
                                    .revoke = revoke_range,
                                    .is_idle = is_idle,
                                    .check_leaks = check_leaks};
    nic->directory = directory;
    nic->reach = reach;
    return &nic->network;
}
