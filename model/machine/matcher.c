/* Feeds a rank's backlog from its queues of receives and announcements. */
#include "harness/driver/matching.h"
#include "model/machine/actors.h"

struct matcher {
    struct world *world;
    slot_id backlog_slot;
    slot_id posted;
    slot_id arrivals;
    uint32_t backlog;
};

static bool has_wildcard(const struct world *world) {
    return world->study->run->program->ranks[world->source.key.rank].has_wildcard_source;
}

static slot_id slot_for_peer(struct world *world, enum key_kind kind, int peer) {
    return world_slot(world, kind, world->source.key.rank,
                      (uint64_t)(has_wildcard(world) ? CW_ANY_SOURCE : peer), 0);
}

slot_id actor_posted_queue(struct world *world, int peer) {
    return slot_for_peer(world, KEY_POSTED, peer);
}

static struct backlog *load_backlog(const struct matcher *matcher) {
    const struct world *world = matcher->world;
    const struct blob saved = blobs_get(&world->study->blobs, matcher->backlog);
    struct backlog *backlog = backlog_new(world->study->run->program, world->source.key.rank);
    backlog_load(backlog, saved.bytes, saved.size);
    return backlog;
}

static _Noreturn void wait_for_queues(const struct matcher *matcher, bool wants_receive,
                                      bool wants_arrival, bool wants_both) {
    struct world *world = matcher->world;
    world->waits.count = 0;
    /* With a wildcard, another peer's source can change what this one needs. */
    world->waits_for_all = wants_both && !has_wildcard(world);
    if (has_wildcard(world)) {
        LIST_ADD(world->waits, matcher->backlog_slot);
    }
    if (wants_arrival) {
        LIST_ADD(world->waits, matcher->arrivals);
    }
    if (wants_receive) {
        LIST_ADD(world->waits, matcher->posted);
    }
    world_stop(world);
}

static void decide(const struct matcher *matcher, bool *takes_receive, bool *takes_arrival) {
    struct world *world = matcher->world;
    struct backlog *backlog = load_backlog(matcher);
    const bool has_receives = backlog_has_receives(backlog);
    const bool has_arrivals = backlog_has_arrivals(backlog);
    backlog_free(backlog);

    if (has_receives && has_arrivals) {
        *takes_receive = world_length(world, matcher->posted) > 0;
        *takes_arrival = world_length(world, matcher->arrivals) > 0;
        if (!*takes_receive && !*takes_arrival) {
            wait_for_queues(matcher, true, true, false);
        }
        if (*takes_receive && *takes_arrival) {
            *takes_receive = world_choose(world, 2) == 0;
            *takes_arrival = !*takes_receive;
        }
        return;
    }
    *takes_receive = !has_receives;
    *takes_arrival = !has_arrivals;
    if ((*takes_arrival && world_head(world, matcher->arrivals) == 0) ||
        (*takes_receive && world_head(world, matcher->posted) == 0)) {
        wait_for_queues(matcher, *takes_receive, *takes_arrival, *takes_receive && *takes_arrival);
    }
}

static void save_backlog(const struct matcher *matcher, struct backlog *backlog) {
    struct world *world = matcher->world;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    backlog_save(backlog, bytes);
    backlog_free(backlog);
    world_write(world, matcher->backlog_slot,
                blobs_intern(&world->study->blobs, bytes->data, bytes->len));
    world_order(world, ORDER_PUBLISH, KNOWER_HOST, matcher->backlog_slot, 0);
}

uint32_t actor_take_pairing(struct host *host) {
    struct world *world = host->world;
    struct blobs *blobs = &world->study->blobs;
    const int peer = (int)world->source.key.a;
    struct matcher matcher = {world, slot_for_peer(world, KEY_BACKLOG, peer),
                              actor_posted_queue(world, peer), world->source.slot, 0};
    matcher.backlog = world_read(world, matcher.backlog_slot);
    bool takes_receive = false;
    bool takes_arrival = false;
    decide(&matcher, &takes_receive, &takes_arrival);
    world_order(world, ORDER_ACQUIRE, KNOWER_HOST, matcher.backlog_slot, 0);

    struct backlog *backlog = load_backlog(&matcher);
    struct pairing pairing = {0};
    bool paired = false;
    if (takes_receive) {
        const uint32_t operation = world_pop(world, KNOWER_HOST, matcher.posted) - 1;
        paired = backlog_add_receive(backlog, operation, &pairing);
    }
    if (takes_arrival) {
        struct envelope envelope;
        blobs_unpack(blobs, world_pop(world, KNOWER_HOST, matcher.arrivals), sizeof envelope,
                     &envelope);
        paired = backlog_add_arrival(backlog, &envelope, &pairing);
    }
    save_backlog(&matcher, backlog);
    if (!paired) {
        return 0;
    }
    const struct run *run = world->study->run;
    world->origin.peer = pairing.envelope.source;
    WORLD_SAY(world, STORY_STEP, "matches %s with rank %d's %s",
              phrase_of_request(run, host_rank(host), pairing.receive).text,
              pairing.envelope.source,
              phrase_of_request(run, pairing.envelope.source, pairing.envelope.send).text);
    return 1 + blobs_pack(blobs, &pairing,
                          offsetof(struct pairing, envelope) + envelope_size(&pairing.envelope));
}
