#include "real/rank/sources.h"

#include "harness/driver/dispatch.h"
#include "real/force/forcing.h"
#include "real/rank/buffers.h"
#include "real/rank/streams.h"

#include <string.h>

struct pending_completion {
    device_event marker; /* null if there is nothing to wait for */
    struct completion completion;
    bool completes_request;
    uint32_t call;
    struct finished_request request;
    _Alignas(16) uint8_t note[LANE_MESSAGE_MAX];
};

struct source {
    uint64_t key;
    enum actor_kind kind;
    int peer;
    GQueue items; /* of struct packet, or of struct pending_completion */
};

struct matcher {
    GQueue receives;
    struct backlog *backlog;
};

struct sources {
    GHashTable *by_key;
    GPtrArray *all;
    struct source *latest; /* that was looked up, or null */
    guint next;
    struct matcher matchers[CW_RANKS_MAX];
    bool polls;
};

void sources_open(struct rank *rank) {
    struct sources *sources = g_new0(struct sources, 1);
    sources->by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    sources->all = g_ptr_array_new();
    sources->polls = protocol_polls(rank->context.run->protocol);
    rank->sources = sources;
}

static struct source *source_for(struct rank *rank, const struct turn *name) {
    const uint64_t key = (uint64_t)name->stream << 32U | (uint64_t)name->kind << 24U |
                         (uint64_t)name->peer << 16U | (uint64_t)(uint8_t)name->path << 8U |
                         name->lane;
    if (rank->sources->latest != NULL && rank->sources->latest->key == key) {
        return rank->sources->latest;
    }
    struct source *source = g_hash_table_lookup(rank->sources->by_key, &key);
    if (source == NULL) {
        source = g_new(struct source, 1);
        *source = (struct source){.key = key, .kind = name->kind, .peer = name->peer};
        g_hash_table_insert(rank->sources->by_key, &source->key, source);
        g_ptr_array_add(rank->sources->all, source);
    }
    rank->sources->latest = source;
    return source;
}

static struct matcher *matcher_for(struct rank *rank, int peer) {
    struct matcher *matcher =
        &rank->sources->matchers[rank->program->has_wildcard_source ? 0 : peer];
    if (matcher->backlog == NULL) {
        matcher->backlog = backlog_new(rank->context.run->program, rank->context.rank);
    }
    return matcher;
}

static struct source *source_of(struct rank *rank, const struct packet *packet) {
    const struct turn name = {.kind = packet->kind == PACKET_MESSAGE ? ACTOR_MESSAGE : ACTOR_MATCH,
                              .peer = packet->source,
                              .path = packet->path,
                              .lane = packet->lane};
    return source_for(rank, &name);
}

void sources_add_packet(struct rank *rank, struct packet *packet) {
    g_queue_push_tail(&source_of(rank, packet)->items, packet);
}

void sources_add_receive(struct rank *rank, uint32_t operation) {
    const int peer = rank->program->operations[operation].message.peer;
    struct matcher *matcher = matcher_for(rank, peer);
    struct pairing none;
    /* It cannot pair yet, so only a schedule could tell that it skips the queue. */
    if (rank->forcing == NULL && matcher->receives.length == 0 &&
        !backlog_has_arrivals(matcher->backlog)) {
        backlog_add_receive(matcher->backlog, operation, &none);
    } else {
        g_queue_push_tail(&matcher->receives, GUINT_TO_POINTER(operation));
    }
}

static struct pending_completion *add_pending(struct rank *rank, const struct turn *name,
                                              const struct completion *completion) {
    struct pending_completion *pending = g_new0(struct pending_completion, 1);
    if (completion != NULL) {
        pending->completion = *completion;
        pending->completion.note = pending->note;
        if (completion->note_size > 0) {
            memcpy(pending->note, completion->note, completion->note_size);
        }
    }
    rank->activity++;
    g_queue_push_tail(&source_for(rank, name)->items, pending);
    return pending;
}

void sources_add_completion(struct rank *rank, uint32_t stream, device_event marker,
                            const struct completion *completion,
                            const struct finished_request *request) {
    const struct turn name = {.kind = ACTOR_COMPLETION, .stream = stream};
    struct pending_completion *pending = add_pending(rank, &name, completion);
    pending->marker = marker;
    if (request != NULL) {
        pending->completes_request = true;
        pending->call = forcing_call_number(rank);
        pending->request = *request;
    }
}

void sources_add_nic_completion(struct rank *rank, int peer, const struct completion *completion) {
    const struct turn name = {.kind = ACTOR_NIC_COMPLETION, .peer = peer};
    add_pending(rank, &name, completion);
}

/* The two ways of moving one item to the backlog, after the table in matching.h. */

static bool can_take_arrival(struct source *source, struct matcher *matcher) {
    return source->items.length > 0 && backlog_has_receives(matcher->backlog);
}

static bool can_take_receive(struct source *source, struct matcher *matcher) {
    return matcher->receives.length > 0 &&
           (backlog_has_arrivals(matcher->backlog) ||
            (!backlog_has_receives(matcher->backlog) && source->items.length > 0));
}

static const struct envelope *envelope_in(const struct packet *announcement) {
    return (const struct envelope *)announcement->data;
}

static void run_match_handler(struct rank *rank, const struct pairing *pairing) {
    rank_enter_protocol(rank);
    dispatch_match(&rank->context, pairing);
    rank_leave_protocol(rank);
}

static bool run_matching(struct rank *rank, struct source *source, bool prefers_arrival) {
    struct matcher *matcher = matcher_for(rank, source->peer);
    const bool has_arrival = can_take_arrival(source, matcher);
    const bool takes_receive =
        can_take_receive(source, matcher) && !(has_arrival && prefers_arrival);
    const bool takes_arrival =
        takes_receive ? !backlog_has_arrivals(matcher->backlog) : has_arrival;
    struct pairing pairing;
    bool paired = false;
    if (takes_receive) {
        const uint32_t receive = GPOINTER_TO_UINT(g_queue_pop_head(&matcher->receives));
        paired = backlog_add_receive(matcher->backlog, receive, &pairing);
    }
    if (takes_arrival) {
        g_autofree struct packet *packet = g_queue_pop_head(&source->items);
        paired = backlog_add_arrival(matcher->backlog, envelope_in(packet), &pairing);
    }
    if (paired) {
        run_match_handler(rank, &pairing);
    }
    return takes_receive || takes_arrival;
}

static bool run_message(struct rank *rank, struct source *source) {
    g_autofree struct packet *packet = g_queue_pop_head(&source->items);
    if (packet == NULL) {
        return false;
    }
    const cw_message message = {.peer = packet->source,
                                .lane = packet->lane,
                                .id = packet->id,
                                .data = packet->data,
                                .size = packet->size};
    mail_acknowledge(rank, packet);
    rank_enter_protocol(rank);
    dispatch_message(&rank->context, packet->path, &message);
    rank_leave_protocol(rank);
    return true;
}

static bool run_completion(struct rank *rank, struct source *source) {
    const struct pending_completion *head = g_queue_peek_head(&source->items);
    if (head == NULL || (head->marker != NULL && !streams_take_marker(rank, head->marker))) {
        return false;
    }
    g_autofree struct pending_completion *pending = g_queue_pop_head(&source->items);
    if (pending->completes_request) {
        buffers_complete(rank, &pending->request);
    } else if (pending->completion.handler != NULL) {
        rank_enter_protocol(rank);
        dispatch_completion(&rank->context, &pending->completion);
        rank_leave_protocol(rank);
    }
    return true;
}

static bool run_source(struct rank *rank, struct source *source) {
    switch (source->kind) {
    case ACTOR_MATCH:
        return run_matching(rank, source, rank->delays && g_rand_boolean(rank->random));
    case ACTOR_MESSAGE:
        return run_message(rank, source);
    default:
        return run_completion(rank, source);
    }
}

static void run_progress_handlers(struct rank *rank) {
    rank_enter_protocol(rank);
    dispatch_progress(&rank->context);
    rank_leave_protocol(rank);
}

static bool complete_requests(struct rank *rank, struct source *source, uint32_t last_call) {
    for (GList *link = source->items.head, *next = NULL; link != NULL; link = next) {
        struct pending_completion *pending = link->data;
        next = link->next;
        if (!pending->completes_request || pending->call > last_call) {
            continue;
        }
        if (!streams_take_marker(rank, pending->marker)) {
            return true;
        }
        g_queue_delete_link(&source->items, link);
        buffers_complete(rank, &pending->request);
        g_free(pending);
    }
    return false;
}

bool sources_complete_requests(struct rank *rank, uint32_t stream, uint32_t last_call) {
    const struct turn name = {.kind = ACTOR_COMPLETION, .stream = stream};
    return complete_requests(rank, source_for(rank, &name), last_call);
}

bool sources_run_turn(struct rank *rank, const struct turn *turn) {
    mail_collect(rank);
    if (turn->kind == ACTOR_PROGRESS) {
        run_progress_handlers(rank);
        return true;
    }
    struct source *source = source_for(rank, turn);
    if (turn->kind == ACTOR_MATCH) {
        return run_matching(rank, source, turn->outcome > 0);
    }
    const struct pending_completion *head = g_queue_peek_head(&source->items);
    const bool has_no_handler =
        turn->kind == ACTOR_COMPLETION && head != NULL && head->completion.handler == NULL;
    return run_source(rank, source) && !has_no_handler;
}

static void run_without_handlers(struct rank *rank) {
    mail_collect(rank);
    for (guint i = 0; i < rank->sources->all->len; i++) {
        struct source *source = g_ptr_array_index(rank->sources->all, i);
        if (source->kind == ACTOR_COMPLETION) {
            complete_requests(rank, source, UINT32_MAX);
        }
    }
}

/* Takes in one packet, since looking for a second would cost the first a cache miss. True if it was
 * an announcement that had no need to queue, and has been matched where it lay. */
static bool match_next_packet(struct rank *rank) {
    const struct packet *packet = mail_next(rank);
    if (packet == NULL) {
        return false;
    }
    struct source *source = source_of(rank, packet);
    struct backlog *backlog = matcher_for(rank, packet->source)->backlog;
    if (source->kind != ACTOR_MATCH || source->items.length > 0 || !backlog_has_receives(backlog)) {
        g_queue_push_tail(&source->items, mail_keep(packet));
        return false;
    }
    struct pairing pairing;
    if (backlog_add_arrival(backlog, envelope_in(packet), &pairing)) {
        run_match_handler(rank, &pairing);
    }
    return true;
}

bool sources_run_any(struct rank *rank) {
    struct sources *sources = rank->sources;
    const uint64_t activity = rank->activity;
    if (forcing_is_active(rank)) {
        run_without_handlers(rank);
        return false;
    }
    if (sources->polls) {
        run_progress_handlers(rank);
    }
    if (rank->delays) {
        mail_collect(rank);
    } else if (match_next_packet(rank)) {
        return true;
    }
    const guint count = sources->all->len;
    const guint first = rank->delays ? g_rand_int(rank->random) >> 1U : sources->next;
    for (guint i = 0; i < count; i++) {
        const guint index = (first + i) % count;
        if (run_source(rank, g_ptr_array_index(sources->all, index))) {
            sources->next = index + 1;
            rank->activity++;
            if (rank->delays) {
                backoff_random_delay(rank->random);
            }
            return true;
        }
    }
    return rank->activity != activity;
}

bool sources_are_idle(struct rank *rank) {
    for (guint i = 0; i < rank->sources->all->len; i++) {
        struct source *source = g_ptr_array_index(rank->sources->all, i);
        if (source->kind == ACTOR_MATCH) {
            struct matcher *matcher = matcher_for(rank, source->peer);
            if (can_take_receive(source, matcher) || can_take_arrival(source, matcher)) {
                return false;
            }
        } else if (source->items.length > 0) {
            return false;
        }
    }
    return true;
}
