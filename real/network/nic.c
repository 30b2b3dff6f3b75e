#include "real/network/nic.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>

/* Nothing wakes the thread for an operation that could not be posted, so it never sleeps long. */
enum { LONGEST_SLEEP_MS = 2, BLIND_SLEEP_US = 100 };

struct nic {
    struct endpoint_setup setup;
    void (*enter_context)(void);
    GMutex starting;
    struct endpoint *_Atomic endpoint; /* null until it is started */
    int doorbell;                      /* an eventfd, by which a block wakes the thread */
    struct packets *packets;
    struct regions regions;
    struct connections connections;
};

struct nic *nic_new(const struct endpoint_setup *setup, void (*enter_context)(void)) {
    struct nic *nic = g_new0(struct nic, 1);
    nic->setup = *setup;
    nic->enter_context = enter_context;
    return nic;
}

static void advance(struct nic *nic) {
    struct endpoint *endpoint = nic->endpoint;
    bool got_on = true;
    while (got_on) {
        got_on = endpoint->calls->progress(endpoint->port, endpoint->problem);
        connections_advance(&nic->connections);
        packets_advance(nic->packets);
    }
}

/* Under FI_PROGRESS_MANUAL nothing moves, at either end, unless somebody asks. A NIC works whatever
 * its host is blocked in, so this thread keeps asking. It is also the proxy that posts what blocks
 * have queued. */
static void *run_nic(void *data) {
    struct nic *nic = data;
    struct endpoint *endpoint = nic->endpoint;
    bool entered_context = false;
    for (;;) {
        struct pollfd news[] = {{.events = POLLIN}, {.fd = nic->doorbell, .events = POLLIN}};
        g_mutex_lock(&endpoint->lock);
        if (nic->regions.has_device_memory && !entered_context) {
            nic->enter_context();
            entered_context = true;
        }
        advance(nic);
        const bool may_sleep = endpoint->calls->may_sleep(endpoint->port, &news[0].fd);
        g_mutex_unlock(&endpoint->lock);
        if (!may_sleep) {
            g_thread_yield();
        } else if (news[0].fd >= 0) {
            poll(news, G_N_ELEMENTS(news), LONGEST_SLEEP_MS);
            if (news[1].revents != 0) {
                eventfd_read(nic->doorbell, &(eventfd_t){0});
            }
        } else {
            g_usleep(BLIND_SLEEP_US);
        }
    }
    return NULL;
}

bool nic_is_started(const struct nic *nic) {
    return nic->endpoint != NULL;
}

bool nic_start(struct nic *nic, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->starting);
    if (nic_is_started(nic)) {
        return true;
    }
    nic->doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (nic->doorbell < 0) {
        return unavailable(error, "cannot make the NIC's doorbell: %s", g_strerror(errno));
    }
    struct endpoint *endpoint = endpoint_open(&nic->setup, error);
    if (endpoint == NULL) {
        return false;
    }
    nic->packets = packets_new(endpoint);
    nic->regions.endpoint = endpoint;
    connections_init(&nic->connections, endpoint);
    nic->endpoint = endpoint;
    g_thread_unref(g_thread_new("nic", run_nic, nic));
    return true;
}

void nic_send(struct nic *nic, int peer, const void *packet, size_t size) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    packets_send(nic->packets, peer, packet, size);
}

cw_status nic_register(struct nic *nic, const struct registration *registration, cw_region *name,
                       struct refusal *why) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    return regions_add(&nic->regions, registration, name, why);
}

cw_status nic_deregister(struct nic *nic, const cw_region *name, struct registration *ended,
                         struct refusal *why) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    struct region *region = regions_find(&nic->regions, name);
    if (region != NULL) {
        *ended = region->registration;
        regions_remove(&nic->regions, region);
    }
    return rule_nic_deregister(region != NULL, why);
}

cw_status nic_transfer(struct nic *nic, const struct transfer_request *request,
                       struct refusal *why) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    CW_TRY(connections_queue(&nic->connections, &nic->regions, request, why));
    if (request->block != 0) {
        eventfd_write(nic->doorbell, 1);
    } else {
        connections_advance(&nic->connections);
    }
    return CW_OK;
}

bool nic_try_quiet(struct nic *nic, uint64_t block, struct block_quiet *quiet) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    return connections_try_quiet(&nic->connections, block, quiet);
}

/* Asking the port is a system call, which a rank whose one registration was refused would make
 * between any two handlers. */
static bool can_have_news(const struct nic *nic) {
    return nic->setup.run->node_count > 1 || nic->regions.all.length > 0 ||
           !connections_are_idle(&nic->connections);
}

void nic_poll(struct nic *nic, const struct nic_listener *listener, void *user) {
    if (nic->endpoint == NULL) {
        return;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    if (!can_have_news(nic)) {
        return;
    }
    advance(nic);
    for (GBytes *packet = NULL; (packet = packets_take(nic->packets)) != NULL;) {
        listener->on_packet(user, g_bytes_get_data(packet, NULL), g_bytes_get_size(packet));
        g_bytes_unref(packet);
    }
    connections_deliver(&nic->connections, listener->on_transfer, user);
}

bool nic_revoke(struct nic *nic, cw_ptr base, uint64_t size) {
    if (nic->endpoint == NULL) {
        return false;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    return regions_revoke(&nic->regions, base, size);
}

bool nic_is_idle(struct nic *nic) {
    if (nic->endpoint == NULL) {
        return true;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&nic->endpoint->lock);
    return connections_are_idle(&nic->connections);
}

bool nic_has_had_device_memory(const struct nic *nic) {
    return nic->regions.has_device_memory;
}

const struct registration *nic_oldest_registration(const struct nic *nic) {
    const GList *oldest = nic->regions.all.tail;
    return oldest != NULL ? &((const struct region *)oldest->data)->registration : NULL;
}
