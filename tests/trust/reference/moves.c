/* Everything that can happen next. */
#include "tests/trust/reference/referee.h"

#include <string.h>

static void offer(GArray *moves, enum move_kind kind, int rank, int peer, int index) {
    const struct move move = {kind, rank, peer, index};
    g_array_append_val(moves, move);
}

static int backlog_number(const struct referee *referee, int rank, int peer) {
    return referee->run->program->ranks[rank].has_wildcard_source ? 0 : peer;
}

static void list_handlers(const struct referee *referee, int rank, GArray *moves) {
    const struct world_rank *self = &referee->world.ranks[rank];
    for (int peer = 0; peer < referee->run->rank_count; peer++) {
        if (self->receives[peer].length > 0) {
            offer(moves, MOVE_RECEIVE, rank, peer, 0);
        }
        if (self->announcements[peer].length > 0) {
            offer(moves, MOVE_ANNOUNCEMENT, rank, peer, 0);
        }
        for (int lane = 0; lane < WORLD_LANES; lane++) {
            if (self->lanes[peer][lane].length > 0) {
                offer(moves, MOVE_MESSAGE, rank, peer, lane);
            }
        }
    }
    for (int engine = 0; engine < ENGINE_HANDLER; engine++) {
        if (self->completions[engine].length > 0) {
            offer(moves, MOVE_COMPLETION, rank, 0, engine);
        }
    }
}

/* Returns whether the rank has nothing left to do but poll. */
static bool list_rank(struct referee *referee, int rank, GArray *moves) {
    const struct world_rank *self = &referee->world.ranks[rank];
    const guint before = moves->len;
    const bool is_free = self->handler.kind == HANDLER_NONE;
    bool drained = true;
    for (int engine = 0; engine < ENGINE_COUNT; engine++) {
        const struct work *work = naive_work_ready(referee, rank, engine);
        drained &= self->work[engine].length == 0;
        if (work != NULL) {
            offer(moves, MOVE_WORK, rank, 0, engine);
        }
        if (work != NULL && work->optional) {
            offer(moves, MOVE_INSIST, rank, 0, engine);
        }
    }
    if (is_free && !self->initialized) {
        offer(moves, MOVE_INIT, rank, 0, 0);
    }
    if (is_free && referee->world.quiet && !self->finalized) {
        offer(moves, MOVE_FINALIZE, rank, 0, 0);
    }
    if (naive_application_can_step(referee, rank)) {
        offer(moves, MOVE_APPLICATION, rank, 0, 0);
    }
    const bool takes_events =
        is_free && !referee->world.quiet && naive_application_lets_handlers_run(referee, rank);
    if (takes_events) {
        list_handlers(referee, rank, moves);
    }
    const bool idle = takes_events && drained && moves->len == before &&
                      naive_application_has_ended(referee, rank);
    if (takes_events && protocol_polls(referee->run->protocol)) {
        offer(moves, MOVE_PROGRESS, rank, 0, 0);
    }
    return idle;
}

void naive_moves_list(struct referee *referee, GArray *moves) {
    g_array_set_size(moves, 0);
    bool idle = true;
    for (int rank = 0; rank < referee->run->rank_count; rank++) {
        idle &= list_rank(referee, rank, moves);
    }
    if (idle) {
        offer(moves, MOVE_QUIET, 0, 0, 0);
    }
}

static void match(struct referee *referee, const struct move *move) {
    struct world_rank *self = &referee->world.ranks[move->rank];
    struct backlog *backlog = referee->hosts[move->rank].backlog;
    token *kept = &self->backlogs[backlog_number(referee, move->rank, move->peer)];
    size_t size = 0;
    const void *bytes = referee_text(referee, *kept, &size);
    backlog_load(backlog, bytes, size);

    struct pairing pairing;
    memset(&pairing, 0, sizeof pairing);
    bool paired = false;
    if (move->kind == MOVE_RECEIVE) {
        paired =
            backlog_add_receive(backlog, naive_fifo_pop(&self->receives[move->peer]), &pairing);
    } else {
        const token envelope = naive_fifo_pop(&self->announcements[move->peer]);
        paired = backlog_add_arrival(backlog, referee_text(referee, envelope, NULL), &pairing);
    }
    backlog_save(backlog, referee->scratch);
    *kept = referee_intern(referee, referee->scratch->data, referee->scratch->len);
    if (paired) {
        naive_host_start(referee, move->rank, HANDLER_MATCH,
                         referee_intern(referee, &pairing, sizeof pairing));
    }
}

static void fall_quiet(struct referee *referee) {
    for (int rank = 0; rank < referee->run->rank_count; rank++) {
        struct backlog *backlog = referee->hosts[rank].backlog;
        for (int peer = 0; peer < referee->run->rank_count; peer++) {
            size_t size = 0;
            const token kept = referee->world.ranks[rank].backlogs[peer];
            const void *bytes = referee_text(referee, kept, &size);
            backlog_load(backlog, bytes, size);
            if (backlog_has_arrivals(backlog)) {
                referee_give_up(referee, "the workload never receives a message");
            }
        }
    }
    referee->world.quiet = true;
}

void naive_move_make(struct referee *referee, const struct move *move) {
    const int rank = move->rank;
    struct world_rank *self = &referee->world.ranks[rank];
    switch (move->kind) {
    case MOVE_WORK:
        naive_work_run(referee, rank, move->index);
        if (move->index == ENGINE_HANDLER && self->work[ENGINE_HANDLER].length == 0) {
            naive_host_resume(referee, rank);
        }
        break;
    case MOVE_INSIST:
        naive_work_insist(referee, rank, move->index);
        break;
    case MOVE_INIT:
        naive_host_start(referee, rank, HANDLER_INIT, 0);
        break;
    case MOVE_APPLICATION:
        naive_application_step(referee, rank);
        break;
    case MOVE_RECEIVE:
    case MOVE_ANNOUNCEMENT:
        match(referee, move);
        break;
    case MOVE_MESSAGE:
        naive_host_start(referee, rank, HANDLER_MESSAGE,
                         naive_fifo_pop(&self->lanes[move->peer][move->index]));
        break;
    case MOVE_COMPLETION:
        naive_host_start(referee, rank, HANDLER_COMPLETION,
                         naive_fifo_pop(&self->completions[move->index]));
        break;
    case MOVE_PROGRESS:
        naive_host_start(referee, rank, HANDLER_PROGRESS, 0);
        break;
    case MOVE_QUIET:
        fall_quiet(referee);
        break;
    case MOVE_FINALIZE:
        naive_host_start(referee, rank, HANDLER_FINALIZE, 0);
        break;
    }
    naive_work_check_races(referee);
}
