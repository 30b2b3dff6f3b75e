#include "real/rank/collectives.h"

#include <string.h>

struct collectives {
    struct {
        bool member;
        GQueue shares;
    } peers[CHANNEL_COUNT][CW_RANKS_MAX];
};

static bool has_rounds(const struct rank_program *program) {
    for (uint32_t i = 0; i < program->operation_count; i++) {
        if (program->operations[i].kind == OP_ROUND_BEGIN) {
            return true;
        }
    }
    return false;
}

void collectives_open(struct rank *rank) {
    const struct run *run = rank->context.run;
    struct collectives *collectives = g_new0(struct collectives, 1);
    for (int peer = 0; peer < run->rank_count; peer++) {
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            collectives->peers[channel][peer].member = true;
        }
        collectives->peers[CHANNEL_NODE][peer].member = rank_shares_node(rank, peer);
        collectives->peers[CHANNEL_TIMING][peer].member = has_rounds(&run->program->ranks[peer]);
    }
    rank->collectives = collectives;
}

void collectives_add_share(struct rank *rank, struct packet *share) {
    g_queue_push_tail(&rank->collectives->peers[share->lane][share->source].shares, share);
}

void collectives_begin(struct rank *rank, enum channel channel, const void *mine, size_t size) {
    struct packet share = {.kind = PACKET_SHARE, .lane = channel, .size = (uint32_t)size};
    if (size > 0) {
        memcpy(share.data, mine, size);
    }
    for (int peer = 0; peer < rank->context.run->rank_count; peer++) {
        if (rank->collectives->peers[channel][peer].member) {
            mail_send(rank, peer, &share);
        }
    }
}

static int first_missing(struct rank *rank, enum channel channel) {
    for (int peer = 0; peer < rank->context.run->rank_count; peer++) {
        if (rank->collectives->peers[channel][peer].member &&
            g_queue_is_empty(&rank->collectives->peers[channel][peer].shares)) {
            return peer;
        }
    }
    return -1;
}

bool collectives_try_end(struct rank *rank, enum channel channel, size_t size, void *all) {
    const int missing = first_missing(rank, channel);
    atomic_store_explicit(&rank->whereabouts.peer, missing, memory_order_relaxed);
    if (missing >= 0) {
        return false;
    }
    size_t filled = 0;
    for (int peer = 0; peer < rank->context.run->rank_count; peer++) {
        g_autofree struct packet *share =
            g_queue_pop_head(&rank->collectives->peers[channel][peer].shares);
        if (share != NULL && share->size != size) {
            context_fail(&rank->context, FINDING_MISUSE,
                         "this collective has shares of %zu bytes, but the matching call of rank "
                         "%d has %u",
                         size, peer, share->size);
        }
        if (share != NULL && size > 0) {
            memcpy((char *)all + filled, share->data, size);
            filled += size;
        }
    }
    return true;
}

cw_status collectives_perform(struct rank *rank, struct call *call) {
    const enum channel channel = call->gather.scope == CW_NODE ? CHANNEL_NODE : CHANNEL_WORLD;
    collectives_begin(rank, channel, call->gather.mine, call->gather.size);
    struct backoff backoff = {0};
    mail_collect(rank);
    while (!collectives_try_end(rank, channel, call->gather.size, call->gather.all)) {
        backoff_pause(&backoff);
        mail_collect(rank);
    }
    return CW_OK;
}
