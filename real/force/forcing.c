#include "real/force/forcing.h"

#include "real/force/turns.h"
#include "real/force/usher.h"
#include "real/rank/sources.h"

bool forcing_is_active(struct rank *rank) {
    return rank->forcing != NULL && turns_current(rank) != NULL;
}

static bool is_hosts(const struct rank *rank, const struct turn *turn) {
    return turn->rank == rank->context.rank && turn_is_on_host(turn);
}

/* Counting starts again from the schedule's own figure at each turn. So a protocol that differs a
 * little from the trace's, as its fixed version does, still meets the same adversity. */
static uint32_t calls_before(const struct rank *rank, const struct turn *turn) {
    const struct turn *first = &g_array_index(rank->options->schedule->turns, struct turn, 0);
    while (turn != first) {
        if (is_hosts(rank, --turn)) {
            return turn->call;
        }
    }
    return 0;
}

/* Ends the host's turn, and waits for its next. Null if forcing ends first. */
static const struct turn *next_turn(struct rank *rank) {
    struct forcing *forcing = rank->forcing;
    struct backoff backoff = {0};
    const struct turn *turn = NULL;
    g_mutex_unlock(&rank->lock);
    if (forcing->turn != NULL) {
        turns_finish(rank, forcing->turn);
    }
    while ((turn = turns_current(rank)) != NULL && !is_hosts(rank, turn)) {
        backoff_pause(&backoff);
    }
    g_mutex_lock(&rank->lock);
    forcing->turn = turn;
    if (turn != NULL) {
        forcing->calls = calls_before(rank, turn);
        rank->schedule_blocks = false;
    }
    return turn;
}

void forcing_context_created(struct rank *rank) {
    if (forcing_is_active(rank)) {
        rank->forcing->gates = gates_new(rank);
    }
}

void forcing_start(struct rank *rank) {
    if (rank->options->schedule == NULL) {
        return;
    }
    rank->forcing = g_new0(struct forcing, 1);
    if (rank->has_context) {
        forcing_context_created(rank);
    }
    usher_start(rank);
    next_turn(rank);
}

static bool allows_operation(const struct rank *rank, const struct turn *turn, uint32_t operation) {
    if (turn->kind != ACTOR_APPLICATION || operation == rank->program->operation_count) {
        return false;
    }
    const enum operation_kind kind = rank->program->operations[operation].kind;
    return operation < turn->operation || (operation == turn->operation && turn->partial &&
                                           (kind == OP_SEND || kind == OP_CHOOSE_DEVICE));
}

void forcing_before_operation(struct rank *rank, uint32_t operation) {
    while (forcing_is_active(rank) && !allows_operation(rank, rank->forcing->turn, operation)) {
        const struct turn *ending = rank->forcing->turn;
        /* The same goes for a free of the application's in which the turn stopped. */
        rank->schedule_blocks =
            ending->kind == ACTOR_APPLICATION && ending->partial && ending->outcome > 0;
        const struct turn *turn = next_turn(rank);
        struct backoff backoff = {0};
        while (forcing_is_active(rank) && turn->kind != ACTOR_APPLICATION &&
               !sources_run_turn(rank, turn)) {
            backoff_pause(&backoff);
        }
    }
}

/* An application's turn may run several handlers before the one in which it stops. */
static bool turn_stops_in_this_handler(struct rank *rank) {
    if (!forcing_is_active(rank)) {
        return false;
    }
    const struct turn *turn = rank->forcing->turn;
    return turn->partial &&
           (turn->kind != ACTOR_APPLICATION || turn->operation == rank->whereabouts.operation);
}

static void pause_handler(struct rank *rank) {
    const struct turn *paused = rank->forcing->turn;
    const struct turn *turn = next_turn(rank);
    if (turn != NULL &&
        (turn->kind != paused->kind || turn->peer != paused->peer || turn->path != paused->path ||
         turn->lane != paused->lane || turn->stream != paused->stream)) {
        turns_give_up(rank, turn, "rank %d would have to go on beside a handler that is blocked",
                      turn->rank);
    }
}

void forcing_before_call(struct rank *rank) {
    struct forcing *forcing = rank->forcing;
    while (turn_stops_in_this_handler(rank) && forcing->calls >= forcing->turn->call) {
        pause_handler(rank);
    }
    if (forcing_is_active(rank) && forcing->calls < forcing->turn->call) {
        forcing->calls++;
        /* Not blocking is a turn's first outcome. */
        rank->schedule_blocks = turn_stops_in_this_handler(rank) && forcing->turn->outcome > 0 &&
                                forcing->calls == forcing->turn->call;
    }
}

void forcing_after_handler(struct rank *rank) {
    while (turn_stops_in_this_handler(rank)) {
        pause_handler(rank);
    }
}

void forcing_poll_begin(struct rank *rank) {
    if (rank->forcing != NULL) {
        rank->forcing->calls_before_poll = rank->forcing->calls;
    }
}

void forcing_poll_again(struct rank *rank) {
    if (rank->forcing != NULL) {
        rank->forcing->calls = rank->forcing->calls_before_poll;
    }
}

uint32_t forcing_call_number(const struct rank *rank) {
    return rank->forcing != NULL ? rank->forcing->calls : 0;
}

cw_status forcing_submit(struct rank *rank, const struct stream *stream, const struct work *work,
                         bool blocking) {
    const struct work_origin origin = {rank->whereabouts.in_handler ? rank->forcing->calls : 0,
                                       rank->whereabouts.operation};
    return gates_submit(rank->forcing->gates, stream->number, stream->native, work, blocking,
                        origin);
}

void forcing_release_streams(const struct rank *rank) {
    if (rank->forcing != NULL && rank->forcing->gates != NULL) {
        gates_open_all(rank->forcing->gates);
    }
}
