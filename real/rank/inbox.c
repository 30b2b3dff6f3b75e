/* A linked list of shared records that ends in an empty one, which the reader watches. A sender
 * swaps in a new empty end, fills the old one, and then links the two. So a short packet and the
 * news of it cross between cores as one cache line. Getting records and giving them back costs
 * cache misses, so both wait until no packet is held up by it. */
#include "real/rank/inbox.h"

#include <string.h>

struct carrier {
    _Atomic uint64_t next;
    uint32_t owner;
    uint32_t size;
    _Alignas(16) uint8_t packet[PACKET_MAX];
};

static struct carrier *carrier_at(const struct rank *rank, uint64_t record) {
    return node_memory_record(rank->memory, record);
}

static uint64_t take_carrier(struct rank *rank, struct inbox *inbox) {
    if (inbox->spare == 0) {
        inbox->spare =
            atomic_exchange(&rank->memory->header->inboxes[rank->context.rank].returned, 0);
    }
    const uint64_t record = inbox->spare;
    if (record == 0) {
        return rank_new_record(rank, sizeof(struct carrier));
    }
    inbox->spare = carrier_at(rank, record)->next;
    return record;
}

static void return_carrier(struct rank *rank, uint64_t record) {
    struct carrier *carrier = carrier_at(rank, record);
    _Atomic uint64_t *returned = &rank->memory->header->inboxes[carrier->owner].returned;
    uint64_t top = atomic_load(returned);
    do {
        atomic_store_explicit(&carrier->next, top, memory_order_relaxed);
    } while (!atomic_compare_exchange_weak(returned, &top, record));
}

static uint64_t new_empty_carrier(struct rank *rank, struct inbox *inbox) {
    const uint64_t record = take_carrier(rank, inbox);
    struct carrier *carrier = carrier_at(rank, record);
    atomic_store_explicit(&carrier->next, 0, memory_order_relaxed);
    carrier->owner = (uint32_t)rank->context.rank;
    return record;
}

void inbox_tidy(struct rank *rank, struct inbox *inbox) {
    if (inbox->prepared == 0) {
        inbox->prepared = new_empty_carrier(rank, inbox);
    }
    if (inbox->spent != 0) {
        return_carrier(rank, inbox->spent);
        inbox->spent = 0;
    }
}

void inbox_send(struct rank *rank, struct inbox *inbox, int peer, const void *packet, size_t size) {
    struct node_inbox *theirs = &rank->memory->header->inboxes[peer];
    const uint64_t end = inbox->prepared != 0 ? inbox->prepared : new_empty_carrier(rank, inbox);
    inbox->prepared = 0;
    uint64_t record = atomic_exchange(&theirs->newest, end);
    if (record == 0) {
        record = new_empty_carrier(rank, inbox);
        atomic_store(&theirs->first, record);
    }
    struct carrier *carrier = carrier_at(rank, record);
    memcpy(carrier->packet, packet, size);
    carrier->size = (uint32_t)size;
    atomic_store_explicit(&carrier->next, end, memory_order_release);
}

const void *inbox_receive(struct rank *rank, struct inbox *inbox, size_t *size) {
    if (inbox->watched == 0) {
        inbox->watched = atomic_load(&rank->memory->header->inboxes[rank->context.rank].first);
    }
    const struct carrier *carrier = carrier_at(rank, inbox->watched);
    const uint64_t next = inbox->watched != 0 ? atomic_load(&carrier->next) : 0;
    if (next == 0) {
        return NULL;
    }
    if (inbox->spent != 0) {
        return_carrier(rank, inbox->spent);
    }
    inbox->spent = inbox->watched;
    inbox->watched = next;
    *size = carrier->size;
    return carrier->packet;
}
