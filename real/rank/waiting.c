#include "real/rank/waiting.h"

#include "harness/driver/route.h"
#include "real/force/forcing.h"
#include "real/rank/sources.h"
#include "real/rank/streams.h"

enum { HANDLERS_PER_TEST = 8, CACHE_LINE_BYTES = 64, OPERATIONS_TO_PREFETCH = 12 };

static void pause_unlocked(struct rank *rank, struct backoff *backoff) {
    if (rank->forcing == NULL && !rank->context.run->protocol->progress_thread) {
        backoff_pause(backoff);
        return;
    }
    g_mutex_unlock(&rank->lock);
    backoff_pause(backoff);
    g_mutex_lock(&rank->lock);
}

static void progress_or_pause(struct rank *rank, struct backoff *backoff) {
    if (sources_run_any(rank)) {
        *backoff = (struct backoff){0};
    } else {
        pause_unlocked(rank, backoff);
    }
}

static void prefetch_operations(const struct rank_program *program, uint32_t first) {
    const uint32_t end = MIN(first + OPERATIONS_TO_PREFETCH, program->operation_count);
    for (size_t at = first * sizeof(struct operation); at < end * sizeof(struct operation);
         at += CACHE_LINE_BYTES) {
        __builtin_prefetch((const char *)program->operations + at);
    }
}

/* Programs are long and read once, so each operation would be a cache miss on a message's path.
 * Matching reads the peer's send, which in most programs is about as far in. */
static void prefetch_for_reply(const struct rank *rank, uint32_t request) {
    const int peer = rank->program->operations[request].message.peer;
    const uint32_t end = MIN(request + OPERATIONS_TO_PREFETCH, rank->program->operation_count);
    for (uint32_t operation = request; operation < end; operation++) {
        __builtin_prefetch(&rank->context.routes[operation]);
    }
    prefetch_operations(rank->program, request);
    if (peer != CW_ANY_SOURCE) {
        prefetch_operations(&rank->context.run->program->ranks[peer],
                            request - MIN(request, OPERATIONS_TO_PREFETCH / 2));
    }
}

void waiting_for_request(struct rank *rank, uint32_t operation) {
    struct backoff backoff = {0};
    if (!atomic_load_explicit(&rank->completed[operation], memory_order_relaxed)) {
        prefetch_for_reply(rank, operation);
    }
    while (!atomic_load_explicit(&rank->completed[operation], memory_order_relaxed)) {
        progress_or_pause(rank, &backoff);
    }
}

void waiting_for_shares(struct rank *rank, enum channel channel, size_t size, void *all) {
    struct backoff backoff = {0};
    do {
        progress_or_pause(rank, &backoff);
    } while (!collectives_try_end(rank, channel, size, all));
}

void waiting_at_barrier(struct rank *rank, enum channel channel) {
    collectives_begin(rank, channel, NULL, 0);
    waiting_for_shares(rank, channel, 0, NULL);
}

void waiting_test(struct rank *rank) {
    int handlers = 0;
    while (handlers < HANDLERS_PER_TEST && sources_run_any(rank)) {
        handlers++;
    }
}

static bool is_idle(struct rank *rank) {
    return sources_are_idle(rank) && streams_are_idle(rank) &&
           rank->network->is_idle(rank->network);
}

struct tally {
    int64_t balance;
    uint64_t activity;
};

/* Each rank gives its tally when it is idle. If nothing is in flight, and no rank has done anything
 * between two such rounds, then all were idle at once, and will stay so. */
void waiting_for_quiet(struct rank *rank) {
    uint64_t activity_before = UINT64_MAX;
    for (;;) {
        struct backoff backoff = {0};
        do {
            progress_or_pause(rank, &backoff);
        } while (!is_idle(rank));
        const struct tally mine = {mail_balance(rank), rank->activity};
        struct tally all[CW_RANKS_MAX];
        collectives_begin(rank, CHANNEL_QUIET, &mine, sizeof mine);
        waiting_for_shares(rank, CHANNEL_QUIET, sizeof mine, all);
        struct tally sum = {0};
        for (int peer = 0; peer < rank->context.run->rank_count; peer++) {
            sum.balance += all[peer].balance;
            sum.activity += all[peer].activity;
        }
        if (sum.balance == 0 && sum.activity == activity_before) {
            return;
        }
        activity_before = sum.activity;
    }
}

static void *run_progress_thread(void *data) {
    struct rank *rank = data;
    struct backoff backoff = {0};
    bool entered_context = false;
    while (forcing_is_active(rank)) {
        backoff_pause(&backoff);
    }
    g_mutex_lock(&rank->lock);
    while (!rank->finalizing) {
        if (rank->has_context && !entered_context) {
            rank->adapter->context_enter();
            entered_context = true;
        }
        /* A handler that a schedule has paused lets go of the lock. */
        if (rank->whereabouts.in_handler) {
            pause_unlocked(rank, &backoff);
        } else {
            progress_or_pause(rank, &backoff);
        }
    }
    g_mutex_unlock(&rank->lock);
    return NULL;
}

void waiting_start_progress_thread(struct rank *rank) {
    g_thread_unref(g_thread_new("progress", run_progress_thread, rank));
}
