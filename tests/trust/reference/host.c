/* The back end that handlers call. A handler is paused by jumping out of it, and resumed by running
 * it from the start with the answers that it had before. */
#include "tests/trust/reference/referee.h"

#include <string.h>

struct recorded_answer {
    union answer answer;
    uint64_t status;
};

static struct host *host_of(cw_context *me) {
    return (struct host *)me;
}

static struct world_rank *self_of(const struct host *host) {
    return &host->referee->world.ranks[host->context.rank];
}

static bool is_catching_up(const struct host *host) {
    return host->next_answer < self_of(host)->handler.answer_count;
}

static void record_answer(struct host *host, token answer) {
    struct world_rank *self = self_of(host);
    if (self->handler.answer_count == WORLD_ANSWERS) {
        referee_give_up(host->referee, "a handler makes too many calls");
    }
    self->handler.answers[self->handler.answer_count++] = answer;
    host->next_answer++;
    if (self->work[ENGINE_HANDLER].length > 0) {
        longjmp(host->paused, 1);
    }
}

/* Lets everything else run before the handler goes on. */
static void give_way(struct host *host) {
    if (is_catching_up(host)) {
        host->next_answer++;
        return;
    }
    naive_work_queue(host->referee, host->context.rank, ENGINE_HANDLER, (struct work){0});
    record_answer(host, 0);
}

/* Other calls make something that nobody else knows of yet, or add to a queue that only this rank
 * adds to. Whoever takes from a queue may always be late, so such calls lose nothing by haste. */
static bool depends_on_timing(const struct call *call) {
    switch (call->kind) {
    case CALL_SEND_MESSAGE:
        return call->message.depth != 0;
    case CALL_SHARED_CREATE:
    case CALL_SHARED_ATTACH:
    case CALL_HOST_REGISTER:
    case CALL_HOST_UNREGISTER:
    case CALL_IPC_OPEN_EVENT:
    case CALL_EVENT_DESTROY:
    case CALL_STREAM_QUERY:
    case CALL_EVENT_RECORD:
    case CALL_EVENT_QUERY:
    case CALL_EVENT_SYNCHRONIZE:
    case CALL_STREAM_WAIT_EVENT:
    case CALL_IPC_OPEN:
    case CALL_IPC_CLOSE:
    case CALL_FLAG_LOAD:
    case CALL_FLAG_STORE:
    case CALL_FLAG_ADD:
    case CALL_NIC_DEREGISTER:
        return true;
    default:
        return false;
    }
}

static void collect_gather(struct referee *referee, const struct call *call) {
    for (int rank = 0; rank < referee->run->rank_count; rank++) {
        size_t size = 0;
        const token share = referee->world.ranks[rank].gathers[call->answer.value];
        const void *bytes = referee_text(referee, share, &size);
        if (size != call->gather.size) {
            referee_fail(referee, FINDING_MISUSE, "collectives of different sizes met");
        }
        if (size > 0) {
            memcpy((uint8_t *)call->gather.all + (size_t)rank * size, bytes, size);
        }
    }
}

static cw_status perform(cw_context *me, struct call *call) {
    struct host *host = host_of(me);
    struct referee *referee = host->referee;
    if (depends_on_timing(call)) {
        give_way(host);
    }
    if (!is_catching_up(host)) {
        struct recorded_answer fresh;
        fresh.status = naive_calls_perform(referee, me->rank, call);
        memcpy(&fresh.answer, &call->answer, sizeof fresh.answer);
        record_answer(host, referee_intern(referee, &fresh, sizeof fresh));
        return (cw_status)fresh.status;
    }
    const token earlier = self_of(host)->handler.answers[host->next_answer++];
    const struct recorded_answer *recorded = referee_text(referee, earlier, NULL);
    call->answer = recorded->answer;
    if (call->kind == CALL_ALLGATHER) {
        collect_gather(referee, call);
    }
    return (cw_status)recorded->status;
}

static guint cell_number(struct referee *referee, const struct cell_name *name) {
    GArray *names = referee->cell_names;
    for (guint i = 0; i < names->len; i++) {
        const struct cell_name *known = &g_array_index(names, struct cell_name, i);
        if (known->index == name->index && known->path == name->path &&
            strcmp(known->type, name->type) == 0) {
            return i;
        }
    }
    if (names->len == WORLD_CELLS) {
        referee_give_up(referee, "there are too many cells");
    }
    g_array_append_val(names, *name);
    return names->len - 1;
}

static void *cell(cw_context *me, const struct cell_name *name, size_t size,
                  bool read_only G_GNUC_UNUSED) {
    struct host *host = host_of(me);
    const guint number = cell_number(host->referee, name);
    g_assert(size <= HOST_CELL_BYTES);
    if (host->cell_sizes[number] == 0) {
        size_t kept_size = 0;
        const void *kept = referee_text(host->referee, self_of(host)->cells[number], &kept_size);
        host->cell_sizes[number] = size;
        memset(host->cells[number], 0, size);
        if (kept_size > 0) {
            memcpy(host->cells[number], kept, kept_size);
        }
    }
    return host->cells[number];
}

static void keep_cells(struct host *host) {
    static const uint8_t zeroes[HOST_CELL_BYTES];
    for (int i = 0; i < WORLD_CELLS; i++) {
        const size_t size = host->cell_sizes[i];
        if (size > 0) {
            const bool blank = memcmp(host->cells[i], zeroes, size) == 0;
            self_of(host)->cells[i] =
                referee_intern(host->referee, host->cells[i], blank ? 0 : size);
        }
    }
}

static cw_ptr app_buffer(cw_context *me, cw_app_buffer buffer) {
    return naive_memory_base(naive_application_buffer(host_of(me)->referee, me->rank, buffer)) +
           APP_GUARD_BYTES;
}

static cw_stream app_stream(cw_context *me G_GNUC_UNUSED, cw_app_stream stream) {
    g_assert(stream == 0);
    return CW_DEFAULT_STREAM;
}

static void poll_begin(cw_context *me) {
    host_of(me)->poll_start = host_of(me)->next_answer;
}

static void poll_again(cw_context *me) {
    struct host *host = host_of(me);
    struct activation *handler = &self_of(host)->handler;
    while (handler->answer_count > host->poll_start) {
        handler->answers[--handler->answer_count] = 0;
    }
    host->next_answer = host->poll_start;
}

static void mark(cw_context *me G_GNUC_UNUSED, const char *name G_GNUC_UNUSED) {
}

static void fail(cw_context *me, enum finding_kind kind, int code G_GNUC_UNUSED,
                 const char *message) {
    referee_fail(host_of(me)->referee, kind, message);
}

const struct backend naive_host_backend = {
    .perform = perform,
    .cell = cell,
    .app_buffer = app_buffer,
    .app_stream = app_stream,
    .poll_begin = poll_begin,
    .poll_again = poll_again,
    .mark = mark,
    .fail = fail,
};

token naive_host_intern_completion(struct referee *referee, const struct completion *completion) {
    if (completion->handler == NULL) {
        return 0;
    }
    struct letter letter;
    memset(&letter, 0, sizeof letter);
    letter.completion.handler = completion->handler;
    letter.completion.path = completion->path;
    letter.completion.note_size = completion->note_size;
    memcpy(letter.data, completion->note, completion->note_size);
    return referee_intern(referee, &letter, sizeof letter);
}

static void dispatch_letter(cw_context *me, enum handler_kind kind, struct letter letter) {
    letter.message.data = letter.data;
    letter.completion.note = letter.data;
    if (kind == HANDLER_MESSAGE) {
        dispatch_message(me, 0, &letter.message);
    } else {
        dispatch_completion(me, &letter.completion);
    }
}

static void check_leaks(struct referee *referee, int rank) {
    const struct world *world = &referee->world;
    for (int i = 0; i < WORLD_REGIONS; i++) {
        if (world->ranks[rank].regions[i].live) {
            referee_fail(referee, FINDING_LEAK, "a registration is left");
        }
    }
    for (int i = 0; i < WORLD_RANKS * WORLD_OBJECTS; i++) {
        if (world->ranks[i / WORLD_OBJECTS].objects[i % WORLD_OBJECTS].opens[rank] > 0) {
            referee_fail(referee, FINDING_LEAK, "a mapping is left");
        }
    }
}

static void run_handler(struct host *host) {
    cw_context *me = &host->context;
    struct world_rank *self = self_of(host);
    const enum handler_kind kind = (enum handler_kind)self->handler.kind;
    const void *argument = referee_text(host->referee, self->handler.argument, NULL);
    switch (kind) {
    case HANDLER_INIT:
        dispatch_init(me);
        self->initialized = true;
        break;
    case HANDLER_DEVICE:
        dispatch_device(me);
        self->has_device = true;
        self->next_operation++;
        break;
    case HANDLER_SEND:
        dispatch_send(me, self->next_operation);
        self->next_operation++;
        break;
    case HANDLER_MATCH:
        dispatch_match(me, argument);
        break;
    case HANDLER_MESSAGE:
    case HANDLER_COMPLETION:
        dispatch_letter(me, kind, *(const struct letter *)argument);
        break;
    case HANDLER_PROGRESS:
        dispatch_progress(me);
        break;
    case HANDLER_FINALIZE:
        dispatch_finalize(me);
        check_leaks(host->referee, me->rank);
        self->finalized = true;
        break;
    case HANDLER_NONE:
        g_assert_not_reached();
    }
}

void naive_host_resume(struct referee *referee, int rank) {
    struct host *host = &referee->hosts[rank];
    host->next_answer = 0;
    memset(host->cell_sizes, 0, sizeof host->cell_sizes);
    if (setjmp(host->paused) == 0) {
        run_handler(host);
        keep_cells(host);
        memset(&self_of(host)->handler, 0, sizeof(struct activation));
    }
}

void naive_host_start(struct referee *referee, int rank, enum handler_kind kind, token argument) {
    referee->world.ranks[rank].handler.kind = (uint16_t)kind;
    referee->world.ranks[rank].handler.argument = argument;
    naive_host_resume(referee, rank);
}
