/* A linked list of shared records. Senders swap themselves in as the newest, and then link from the
 * one before. The reader gives a record back to its sender once the next has been linked. Getting
 * and returning records costs cache misses, so both wait until no packet is held up by it. */
#include "real/rank/inbox.h"

#include <string.h>

struct carrier {
    _Atomic uint64_t next;
    uint32_t sender;
    uint32_t size;
    _Alignas(16) uint8_t packet[PACKET_MAX];
};

static struct carrier *carrier_at(const struct rank *rank, uint64_t record) {
    return node_memory_record(rank->memory, record);
}

static _Atomic uint64_t *link_after(const struct rank *rank, int reader, uint64_t record) {
    return record != 0 ? &carrier_at(rank, record)->next
                       : &rank->memory->header->inboxes[reader].first;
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
    _Atomic uint64_t *returned = &rank->memory->header->inboxes[carrier->sender].returned;
    uint64_t top = atomic_load(returned);
    do {
        atomic_store_explicit(&carrier->next, top, memory_order_relaxed);
    } while (!atomic_compare_exchange_weak(returned, &top, record));
}

static void prepare_carrier(struct rank *rank, struct inbox *inbox) {
    if (inbox->prepared == 0) {
        inbox->prepared = take_carrier(rank, inbox);
        struct carrier *carrier = carrier_at(rank, inbox->prepared);
        atomic_store_explicit(&carrier->next, 0, memory_order_relaxed);
        carrier->sender = (uint32_t)rank->context.rank;
    }
}

void inbox_tidy(struct rank *rank, struct inbox *inbox) {
    prepare_carrier(rank, inbox);
    if (inbox->spent != 0) {
        return_carrier(rank, inbox->spent);
        inbox->spent = 0;
    }
}

void inbox_send(struct rank *rank, struct inbox *inbox, int peer, const void *packet, size_t size) {
    prepare_carrier(rank, inbox);
    const uint64_t record = inbox->prepared;
    struct carrier *carrier = carrier_at(rank, record);
    inbox->prepared = 0;
    carrier->size = (uint32_t)size;
    memcpy(carrier->packet, packet, size);
    const uint64_t before = atomic_exchange(&rank->memory->header->inboxes[peer].newest, record);
    atomic_store_explicit(link_after(rank, peer, before), record, memory_order_release);
}

const void *inbox_receive(struct rank *rank, struct inbox *inbox, size_t *size) {
    const uint64_t record = atomic_load(link_after(rank, rank->context.rank, inbox->last_read));
    if (record == 0) {
        return NULL;
    }
    if (inbox->spent != 0) {
        return_carrier(rank, inbox->spent);
    }
    inbox->spent = inbox->last_read;
    inbox->last_read = record;
    *size = carrier_at(rank, record)->size;
    return carrier_at(rank, record)->packet;
}
