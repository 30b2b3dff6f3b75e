#include "real/force/usher.h"

#include "real/force/turns.h"
#include "real/rank/sources.h"

enum {
    /* A call that lasts this long has done what it does before it blocks. */
    BLOCKED_US = 20000,
    STALLED_US = 2 * G_USEC_PER_SEC,
    SETUP_STALLED_US = 30 * G_USEC_PER_SEC,
};

static char *site_phrase(const struct site *site) {
    return site->file != NULL ? g_strdup_printf(" at %s:%d", site->file, site->line) : g_strdup("");
}

/* False once the turn has lasted too long. */
static bool keep_waiting(struct rank *rank, struct backoff *backoff) {
    rank_note_progress(rank);
    backoff_pause(backoff);
    return backoff_waited_us(backoff) <
           (rank->whereabouts.setting_up ? SETUP_STALLED_US : STALLED_US);
}

static void give_up_on_stream(struct rank *rank, const struct turn *turn, const struct site *site) {
    g_autofree char *where = site_phrase(site);
    g_autofree char *stream =
        turn->stream == 0 ? g_strdup("default stream") : g_strdup_printf("stream %u", turn->stream);
    turns_give_up(rank, turn,
                  "rank %d's %s does not run the work queued%s, which waits behind work that the "
                  "schedule still holds back",
                  turn->rank, stream, site->file != NULL ? where : " by the application");
}

static void take_stream_turn(struct rank *rank, const struct turn *turn) {
    struct gates *gates = rank->forcing->gates;
    struct site site = {0};
    struct backoff backoff = {0};
    if (gates == NULL || (turn->partial && turn->call <= 1)) {
        turns_finish(rank, turn);
        return;
    }
    const uint32_t last_call = turn->partial ? turn->call - 1 : turn->call;
    gates_open(gates, turn->stream, (struct work_origin){last_call, turn->operation}, &site);
    while (!gates_passed(gates, turn->stream)) {
        if (!keep_waiting(rank, &backoff)) {
            give_up_on_stream(rank, turn, &site);
            return;
        }
    }
    /* If the host is blocked with the lock, it completes them itself when it next waits. */
    if (g_mutex_trylock(&rank->lock)) {
        rank->adapter->context_enter();
        while (sources_complete_requests(rank, turn->stream, last_call) &&
               keep_waiting(rank, &backoff)) {
        }
        g_mutex_unlock(&rank->lock);
    }
    turns_finish(rank, turn);
}

static const char *what_is_missing(const struct turn *turn) {
    switch (turn->kind) {
    case ACTOR_MATCH:
        return "has no announcement or receive to match";
    case ACTOR_MESSAGE:
        return "has no message to handle";
    case ACTOR_COMPLETION:
    case ACTOR_NIC_COMPLETION:
        return "has no completion to handle: the work before it has not finished";
    default:
        return "waits in the application for something that the schedule has finished by now";
    }
}

static void give_up_on_host(struct rank *rank, const struct turn *turn) {
    const struct whereabouts *whereabouts = &rank->whereabouts;
    const int call = whereabouts->call;
    g_autofree char *where = site_phrase(&(struct site){whereabouts->file, whereabouts->line});
    if (whereabouts->polling) {
        turns_give_up(rank, turn, "rank %d goes on polling%s", turn->rank, where);
    } else if (call >= 0) {
        turns_give_up(rank, turn, "%s%s does not return on rank %d while streams are held",
                      call_name((enum call_kind)call), where, turn->rank);
    } else {
        turns_give_up(rank, turn, "rank %d %s", turn->rank, what_is_missing(turn));
    }
}

static void watch_host_turn(struct rank *rank, const struct turn *turn) {
    struct backoff backoff = {0};
    struct backoff in_last_call = {0};
    while (turns_current(rank) == turn) {
        if (!keep_waiting(rank, &backoff)) {
            give_up_on_host(rank, turn);
        } else if (turn->partial && rank->forcing->calls >= turn->call &&
                   rank->whereabouts.call >= 0) {
            backoff_pause(&in_last_call);
            if (backoff_waited_us(&in_last_call) > BLOCKED_US) {
                turns_finish(rank, turn);
            }
        }
    }
}

static void *usher(void *data) {
    struct rank *rank = data;
    struct backoff backoff = {0};
    for (const struct turn *turn = NULL; (turn = turns_current(rank)) != NULL;) {
        if (turn->rank != rank->context.rank) {
            backoff_pause(&backoff);
            continue;
        }
        backoff = (struct backoff){0};
        rank_note_progress(rank);
        if (turn->kind == ACTOR_STREAM) {
            take_stream_turn(rank, turn);
        } else if (turn->kind == ACTOR_NIC) {
            turns_give_up(rank, turn, "a NIC's transfer cannot be held");
        } else {
            watch_host_turn(rank, turn);
        }
    }
    struct gates *gates = rank->forcing->gates;
    if (gates != NULL) {
        gates_open_all(gates);
    }
    return NULL;
}

void usher_start(struct rank *rank) {
    g_thread_unref(g_thread_new("usher", usher, rank));
}
