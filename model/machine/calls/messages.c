#include "model/machine/calls/messages.h"

#include "harness/driver/dispatch.h"
#include "harness/driver/route.h"
#include "harness/rules/captures.h"
#include "harness/rules/messages.h"
#include "harness/scenario/descriptors.h"
#include "model/machine/calls/functions.h"
#include "model/machine/oracle/oracle.h"
#include "model/machine/streams/streams.h"

#include <inttypes.h>

/* Follows the remark that tells of the message. */
static void note_message(struct step *step, int peer, size_t size) {
    step->origin.peer = peer;
    if (step_is_narrated(step)) {
        struct remark *told = &step->narration->remarks.items[step->narration->remarks.count - 1];
        told->origin.peer = peer;
        told->is_message = true;
    }
    step_note_fact(step, (struct fact){.kind = FACT_MESSAGE, .to.rank = peer, .bytes = size});
}

static struct phrase phrase_of_id(const struct run *run, int path, uint32_t id) {
    const char *name = path >= 0 ? path_message_name(run->protocol->paths[path], id) : NULL;
    return name != NULL ? phrase_of("message %s", name) : phrase_of("message %" PRIu32, id);
}

struct phrase phrase_of_message(const struct run *run, int path, const struct message_item *item) {
    if (item->id != MESSAGE_ID_GUEST) {
        return phrase_of_id(run, path, item->id);
    }
    struct guest_message guest;
    memcpy(&guest, item->data, sizeof guest);
    return phrase_of("the %s path's %s", protocol_path_name(run->protocol, guest.path),
                     phrase_of_id(run, guest.path, guest.id).text);
}

static void check_sent(struct host *host, const void *bytes, size_t size, const char *what) {
    const struct handler_memory memory = cells_memory(&host->cells);
    pointers_check_sent(host->step, &memory, bytes, size, what);
}

static struct message_item item_of(struct host *host, uint32_t id, const void *data, size_t size,
                                   const char *what) {
    struct message_item item = {(uint32_t)size + 1, id, {0}};
    memcpy(item.data, data, size);
    check_sent(host, item.data, size, what);
    return item;
}

cw_status simulate_send_on_lane(cw_context *me, const struct lane_message *message) {
    struct host *host = host_of(me);
    struct step *step = host->step;
    const slot_id lane = step_source(step, (struct key){KEY_LANE, message->peer, (uint64_t)me->rank,
                                                        (uint64_t)message->path, message->lane});
    if (message->depth > 0) {
        CW_TRY(rule_lane_room(message->depth, step_length(step, lane), message->lane, message->peer,
                              &me->refusal));
        step_acquire(step, SIDE_HOST, step_slot(step, KEY_LANE_ROOM, 0, lane, 0), TRAIT_INCIDENTAL);
    }
    const struct message_item item =
        item_of(host, message->id, message->data, message->size, "a message");
    step_push(step, SIDE_HOST, lane,
              blobs_pack(&step->model->blobs, &item,
                         offsetof(struct message_item, data) + message->size));
    if (message->path == PATH_HARNESS) {
        STEP_SAY(step, STORY_STEP, "tells rank %d that a send changes paths", message->peer);
    } else {
        STEP_SAY(step, STORY_STEP, "sends %s to rank %d on lane %" PRIu32,
                 phrase_of_message(me->run, message->path, &item).text, message->peer,
                 message->lane);
    }
    note_message(step, message->peer, message->size);
    return CW_OK;
}

static slot_id paused_slot_of(struct step *step, struct key lane) {
    lane.kind = KEY_LANE_PAUSED;
    return step_slot_of(step, lane);
}

cw_status simulate_set_lane_paused(cw_context *me, int peer, uint32_t lane, bool is_paused) {
    struct step *step = host_of(me)->step;
    const slot_id paused = paused_slot_of(
        step, (struct key){KEY_LANE, me->rank, (uint64_t)peer, (uint64_t)me->path, lane});
    if (step_read(step, paused) != is_paused) {
        step_write(step, paused, is_paused);
        step_release(step, SIDE_HOST, paused, 0);
        STEP_SAY(step, STORY_STEP, "%s lane %" PRIu32 " from rank %d",
                 is_paused ? "pauses" : "resumes", lane, peer);
    }
    return CW_OK;
}

uint32_t lane_take_message(struct step *step) {
    const struct key lane = step->source.key;
    const int path = (int)lane.b;
    if (path == PATH_HARNESS) {
        return step_pop(step, SIDE_HOST, step->source.slot);
    }
    const slot_id paused = paused_slot_of(step, lane);
    if (step_read(step, paused) != 0) {
        step->origin.path = path;
        STEP_SAY(step, STORY_WAIT,
                 "has a message from rank %d in lane %" PRIu64 ", which is paused", (int)lane.a,
                 lane.c);
        step_stop_until(step, paused);
    }
    step_acquire(step, SIDE_HOST, paused, 0);
    const uint32_t item = step_pop(step, SIDE_HOST, step->source.slot);
    if (step->model->run->protocol->paths[path]->lane_depth[lane.c] > 0) {
        step_release(step, SIDE_HOST, step_slot(step, KEY_LANE_ROOM, 0, step->source.slot, 0),
                     TRAIT_INCIDENTAL);
    }
    return item;
}

cw_status simulate_send_envelope(cw_context *me, int peer, const struct envelope *envelope) {
    struct host *host = host_of(me);
    struct step *step = host->step;
    const slot_id queue =
        step_source(step, (struct key){KEY_ANNOUNCEMENTS, peer, (uint64_t)me->rank, 0, 0});
    check_sent(host, envelope->header, envelope->header_size, "an announcement");
    step_push(step, SIDE_HOST, queue,
              blobs_intern(&step->model->blobs, envelope, envelope_size(envelope)));
    STEP_SAY(step, STORY_STEP, "announces %s on the %s path",
             phrase_of_request(me->run, me->rank, envelope->send).text,
             protocol_path_name(me->run->protocol, envelope->path));
    step_tag_remark(step, (struct request_tag){.own = envelope->send + 1});
    note_message(step, peer, envelope_size(envelope));
    return CW_OK;
}

cw_status simulate_finish(cw_context *me, const struct finished_request *request) {
    const struct accessor cpu = accessor_of_cpu(host_of(me)->step);
    oracle_complete(&cpu, request);
    return CW_OK;
}

cw_status simulate_finish_with_error(cw_context *me, const struct finished_request *request,
                                     cw_status error) {
    const struct accessor cpu = accessor_of_cpu(host_of(me)->step);
    oracle_complete_with_error(&cpu, request, error);
    return CW_OK;
}

cw_status simulate_finish_on_stream(cw_context *me, const struct finished_request *request,
                                    cw_stream stream) {
    struct stream found;
    CW_TRY(stream_find(host_of(me), stream, &found));
    CW_TRY(rule_captured_completion(run_operation(me->run, me->rank, request->operation)->when ==
                                        TIME_CAPTURED,
                                    stream_is_capturing(host_of(me), &found), &me->refusal));
    stream_submit(host_of(me), &found, (struct work){.kind = WORK_COMPLETE, .request = *request});
    return CW_OK;
}

static void enter_gather(struct host *host, cw_scope scope, const void *mine, size_t size) {
    struct step *step = host->step;
    const slot_id counter = host_slot(host, KEY_GATHERS, scope, 0);
    const uint32_t ordinal = step_read(step, counter);
    const struct message_item item = item_of(host, 0, mine, size, "a collective's share");
    const slot_id share = host_slot(host, KEY_GATHERED, scope, ordinal);
    step_write(step, counter, ordinal + 1);
    step_store(step, share, &item, sizeof item);
    step_release(step, SIDE_HOST, share, 0);
    host->pause.carry.value = ordinal;
    STEP_SAY(step, STORY_STEP, "enters %s %" PRIu32 " of its %s",
             size == 0 ? "a barrier, collective" : "collective", ordinal + 1,
             scope == CW_NODE ? "node" : "job");
}

static bool takes_part(const struct host *host, int rank, cw_scope scope) {
    const struct rank_place *places = host->context.run->places;
    return scope == CW_WORLD || places[rank].node == places[host_rank(host)].node;
}

static slot_id share_of(struct host *host, int rank, cw_scope scope) {
    return step_slot(host->step, KEY_GATHERED, rank, scope, host->pause.carry.value);
}

static bool is_missing(struct host *host, int rank, cw_scope scope) {
    return takes_part(host, rank, scope) &&
           step_await(host->step, share_of(host, rank, scope)) == 0;
}

/* Ranks tend to come in order, so asking for the last first saves waking for each of them. */
static void await_shares(struct host *host, cw_scope scope, size_t size) {
    struct step *step = host->step;
    int missing = host->context.run->rank_count - 1;
    while (missing >= 0 && !is_missing(host, missing, scope)) {
        missing--;
    }
    if (missing >= 0 && step_is_narrated(step)) {
        for (missing = 0; !is_missing(host, missing, scope);) {
            missing++;
        }
        step->origin.peer = missing;
        step_remark(step, STORY_WAIT, "waits in %s for rank %d",
                    size == 0 ? "a barrier" : "a collective", missing);
    }
    host_wait_for_release(host, missing < 0);
}

static cw_status take_share(struct host *host, int rank, cw_scope scope, size_t size, void *into) {
    struct step *step = host->step;
    const slot_id share = share_of(host, rank, scope);
    const uint32_t value = step_await(step, share);
    struct message_item item;
    blobs_unpack(&step->model->blobs, value, sizeof item, &item);
    CW_TRY(rule_share_size(size, item.size_plus_one - 1, rank, host_why(host)));
    step_acquire(step, SIDE_HOST, share, 0);
    memcpy(into, item.data, size);
    return CW_OK;
}

cw_status simulate_gather(cw_context *me, cw_scope scope, const void *mine, size_t size, void *all,
                          size_t all_size) {
    (void)all_size;
    struct host *host = host_of(me);
    if (host_phase(host)) {
        enter_gather(host, scope, mine, size);
    }
    host_phase(host);
    await_shares(host, scope, size);
    uint8_t *next = all;
    for (int rank = 0; rank < me->run->rank_count; rank++) {
        if (takes_part(host, rank, scope)) {
            CW_TRY(take_share(host, rank, scope, size, next));
            next += size;
        }
    }
    return CW_OK;
}
