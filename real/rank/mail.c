#include "real/rank/mail.h"

#include "real/rank/collectives.h"
#include "real/rank/sources.h"

#include <string.h>

G_STATIC_ASSERT(sizeof(struct packet) <= PACKET_MAX);
G_STATIC_ASSERT(sizeof(struct envelope) <= LANE_MESSAGE_MAX);

struct mail {
    struct inbox inbox;
    uint32_t *unhandled; /* on each lane with a depth, by peer, path and lane */
    int64_t balance;
};

void mail_open(struct rank *rank) {
    rank->mail = g_new0(struct mail, 1);
    rank->mail->unhandled =
        g_new0(uint32_t, (size_t)rank->context.run->rank_count * CW_PATHS_MAX * CW_LANES);
}

static uint32_t *unhandled_on(const struct rank *rank, int peer, int path, uint32_t lane) {
    return &rank->mail->unhandled[((size_t)peer * CW_PATHS_MAX + (size_t)path) * CW_LANES + lane];
}

void mail_send(struct rank *rank, int peer, struct packet *packet) {
    packet->source = rank->context.rank;
    const size_t size = offsetof(struct packet, data) + packet->size;
    if (rank_shares_node(rank, peer)) {
        inbox_send(rank, &rank->mail->inbox, peer, packet, size);
    } else {
        rank->network->send(rank->network, peer, packet, size);
    }
}

static bool is_for_handler(const struct packet *packet) {
    return packet->kind == PACKET_MESSAGE || packet->kind == PACKET_ANNOUNCEMENT;
}

static void count_arrival(struct rank *rank) {
    rank->mail->balance--;
    rank->activity++;
}

static struct packet *copy_packet(const void *packet, size_t size) {
    struct packet *copy = g_new(struct packet, 1);
    memcpy(copy, packet, MIN(size, sizeof *copy));
    return copy;
}

void mail_deliver(struct rank *rank, const void *packet, size_t size) {
    struct packet *copy = copy_packet(packet, size);
    switch (copy->kind) {
    case PACKET_MESSAGE:
    case PACKET_ANNOUNCEMENT:
        count_arrival(rank);
        sources_add_packet(rank, copy);
        break;
    case PACKET_CREDIT:
        (*unhandled_on(rank, copy->source, copy->path, copy->lane))--;
        g_free(copy);
        break;
    case PACKET_SHARE:
        collectives_add_share(rank, copy);
        break;
    }
}

const struct packet *mail_next(struct rank *rank) {
    rank->network->poll(rank->network);
    size_t size = 0;
    const struct packet *packet = NULL;
    while ((packet = inbox_receive(rank, &rank->mail->inbox, &size)) != NULL) {
        if (is_for_handler(packet)) {
            count_arrival(rank);
            return packet;
        }
        mail_deliver(rank, packet, size);
    }
    inbox_tidy(rank, &rank->mail->inbox);
    return NULL;
}

struct packet *mail_keep(const struct packet *packet) {
    return copy_packet(packet, offsetof(struct packet, data) + packet->size);
}

void mail_collect(struct rank *rank) {
    size_t size = 0;
    const void *packet = inbox_receive(rank, &rank->mail->inbox, &size);
    if (packet == NULL) {
        inbox_tidy(rank, &rank->mail->inbox);
    }
    for (; packet != NULL; packet = inbox_receive(rank, &rank->mail->inbox, &size)) {
        mail_deliver(rank, packet, size);
    }
    rank->network->poll(rank->network);
}

static void send_counted(struct rank *rank, int peer, struct packet *packet, const void *data,
                         size_t size) {
    packet->size = (uint32_t)size;
    if (size > 0) {
        memcpy(packet->data, data, size);
    }
    rank->mail->balance++;
    rank->activity++;
    mail_send(rank, peer, packet);
}

G_GNUC_NO_INLINE static cw_status send_message(struct rank *rank, const struct call *call) {
    const int peer = call->message.peer;
    struct packet packet = {.kind = PACKET_MESSAGE,
                            .path = call->message.path,
                            .lane = call->message.lane,
                            .id = call->message.id,
                            .wants_credit = call->message.depth > 0};
    if (packet.wants_credit) {
        uint32_t *unhandled = unhandled_on(rank, peer, packet.path, packet.lane);
        mail_collect(rank);
        if (*unhandled >= call->message.depth) {
            return context_refuse(&rank->context, CW_AGAIN, "lane %u to rank %d holds %u messages",
                                  packet.lane, peer, *unhandled);
        }
        (*unhandled)++;
    }
    send_counted(rank, peer, &packet, call->message.data, call->message.size);
    return CW_OK;
}

cw_status mail_perform(struct rank *rank, struct call *call) {
    if (call->kind == CALL_SEND_MESSAGE) {
        return send_message(rank, call);
    }
    struct packet packet;
    memset(&packet, 0, offsetof(struct packet, data));
    packet.kind = PACKET_ANNOUNCEMENT;
    send_counted(rank, call->announce.peer, &packet, call->announce.envelope,
                 envelope_size(call->announce.envelope));
    return CW_OK;
}

void mail_acknowledge(struct rank *rank, const struct packet *message) {
    if (message->wants_credit) {
        struct packet credit = {
            .kind = PACKET_CREDIT, .path = message->path, .lane = message->lane};
        mail_send(rank, message->source, &credit);
    }
}

int64_t mail_balance(const struct rank *rank) {
    return rank->mail->balance;
}
