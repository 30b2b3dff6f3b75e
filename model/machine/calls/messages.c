#include "harness/driver/dispatch.h"
#include "model/machine/calls/calls.h"
#include "model/machine/oracle.h"

#include <inttypes.h>

/* Follows the remark that tells of the message. */
static void note_message(struct world *world, int peer, size_t size) {
    world->origin.peer = peer;
    if (world_is_narrated(world)) {
        struct remark *told = &world->narration->remarks.items[world->narration->remarks.count - 1];
        told->origin.peer = peer;
        told->is_message = true;
    }
    world_note_fact(world,
                    (struct fact){.kind = FACT_MESSAGE, .to = {peer, CW_HOST}, .bytes = size});
}

struct phrase phrase_of_message(const struct run *run, const struct message_item *item) {
    if (item->id != MESSAGE_ID_GUEST) {
        return phrase_of("message %" PRIu32, item->id);
    }
    struct guest_message guest;
    memcpy(&guest, item->data, sizeof guest);
    return phrase_of("the %s path's message %" PRIu32,
                     protocol_path_name(run->protocol, guest.path), guest.id);
}

cw_status rule_send_message(struct host *host, struct call *call) {
    struct world *world = host->world;
    const slot_id lane = machine_source(
        world->machine, (struct key){KEY_LANE, call->message.peer, (uint64_t)host_rank(host),
                                     (uint64_t)call->message.path, call->message.lane});
    if (call->message.depth > 0) {
        host_be_visible(host);
        if (world_length(world, lane) >= call->message.depth) {
            return context_refuse(&host->context, CW_AGAIN, "lane %" PRIu32 " to rank %d is full",
                                  call->message.lane, call->message.peer);
        }
        world_acquire(world, KNOWER_HOST, world_slot(world, KEY_LANE_ROOM, 0, lane, 0),
                      TRAIT_INCIDENTAL);
    }
    struct message_item item = {(uint32_t)call->message.size + 1, call->message.id, {0}};
    if (call->message.size > 0) {
        memcpy(item.data, call->message.data, call->message.size);
    }
    cells_check_pointers(host, item.data, call->message.size, "a message");
    world_push(world, KNOWER_HOST, lane, blobs_pack(&world->study->blobs, &item, sizeof item));
    if (call->message.path == PATH_HARNESS) {
        WORLD_SAY(world, STORY_STEP, "tells rank %d that a send changes paths", call->message.peer);
    } else {
        WORLD_SAY(world, STORY_STEP, "sends %s to rank %d on lane %" PRIu32,
                  phrase_of_message(host->context.run, &item).text, call->message.peer,
                  call->message.lane);
    }
    note_message(world, call->message.peer, call->message.size);
    return CW_OK;
}

cw_status rule_announce(struct host *host, struct call *call) {
    struct world *world = host->world;
    const struct envelope *envelope = call->announce.envelope;
    const slot_id queue =
        machine_source(world->machine, (struct key){KEY_ANNOUNCEMENTS, call->announce.peer,
                                                    (uint64_t)host_rank(host), 0, 0});
    cells_check_pointers(host, envelope->header, envelope->header_size, "an announcement");
    world_push(world, KNOWER_HOST, queue,
               blobs_intern(&world->study->blobs, envelope, envelope_size(envelope)));
    WORLD_SAY(world, STORY_STEP, "announces %s on the %s path",
              phrase_of_request(host->context.run, host_rank(host), envelope->send).text,
              protocol_path_name(host->context.run->protocol, envelope->path));
    note_message(world, call->announce.peer, envelope_size(envelope));
    return CW_OK;
}

cw_status rule_complete(struct host *host, struct call *call) {
    const struct accessor accessor = accessor_of_host(host);
    oracle_complete(&accessor, &call->request);
    return CW_OK;
}

cw_status rule_complete_on_stream(struct host *host, struct call *call) {
    struct stream stream;
    CW_TRY(stream_find(host, call->stream, &stream));
    stream_submit(host, &stream, (struct work){.kind = WORK_COMPLETE, .request = call->request});
    return CW_OK;
}

static slot_id share_slot(struct world *world, int rank, cw_scope scope, uint32_t ordinal) {
    return world_slot(world, KEY_GATHERED, rank, scope, ordinal);
}

static void enter_gather(struct host *host, const struct call *call) {
    struct world *world = host->world;
    const slot_id counter = world_slot(world, KEY_GATHERS, host_rank(host), call->gather.scope, 0);
    const uint32_t ordinal = world_read(world, counter);
    struct message_item item = {.size_plus_one = (uint32_t)call->gather.size + 1};
    if (call->gather.size > 0) {
        memcpy(item.data, call->gather.mine, call->gather.size);
    }
    const slot_id share = share_slot(world, host_rank(host), call->gather.scope, ordinal);
    world_write(world, counter, ordinal + 1);
    world_store(world, share, &item, sizeof item);
    world_order(world, ORDER_PUBLISH, KNOWER_HOST, share, 0);
    world->committed = true;
    host->pause.carry = ordinal;
    WORLD_SAY(world, STORY_STEP, "enters %s %" PRIu32 " of its %s",
              call->gather.size == 0 ? "a barrier, collective" : "collective", ordinal + 1,
              call->gather.scope == CW_NODE ? "node" : "job");
}

cw_status rule_allgather(struct host *host, struct call *call) {
    struct world *world = host->world;
    const struct run *run = host->context.run;
    if (host_phase(host)) {
        enter_gather(host, call);
    }
    host_phase(host);
    host_may_block(host);
    uint8_t *next = call->gather.all;
    for (int rank = 0; rank < run->rank_count; rank++) {
        if (call->gather.scope == CW_NODE &&
            run->places[rank].node != run->places[host_rank(host)].node) {
            continue;
        }
        const slot_id share =
            share_slot(world, rank, call->gather.scope, (uint32_t)host->pause.carry);
        struct message_item item;
        blobs_unpack(&world->study->blobs, world_peek(world, share), sizeof item, &item);
        if (item.size_plus_one == 0) {
            world->origin.peer = rank;
            WORLD_SAY(world, STORY_WAIT, "waits in %s for rank %d",
                      call->gather.size == 0 ? "a barrier" : "a collective", rank);
            host_block(host, share);
        }
        if (item.size_plus_one != call->gather.size + 1) {
            world_fail(world, FINDING_MISUSE,
                       "this collective of %zu bytes a rank meets one of %" PRIu32 " from rank %d",
                       call->gather.size, item.size_plus_one - 1, rank);
        }
        world_order(world, ORDER_ACQUIRE, KNOWER_HOST, share, 0);
        if (call->gather.size > 0) {
            next = mempcpy(next, item.data, call->gather.size);
        }
    }
    return CW_OK;
}
