/* What the parts of the reference share while they take one step. */
#ifndef TESTS_TRUST_REFERENCE_REFEREE_H
#define TESTS_TRUST_REFERENCE_REFEREE_H

#include "harness/driver/dispatch.h"
#include "tests/trust/reference/reference.h"
#include "tests/trust/reference/world.h"

#include <setjmp.h>
#include <stdalign.h>

enum { BYTE_SPOILT = 0xff, BYTE_UNDEFINED = 0xfe, HOST_CELL_BYTES = 320 };

/* A message, or a completion's note. */
struct letter {
    alignas(max_align_t) uint8_t data[LANE_MESSAGE_MAX];
    cw_message message;
    struct completion completion;
};

/* A rank's running handler. Nothing in it outlasts a step. */
struct host {
    cw_context context;
    struct referee *referee;
    struct backlog *backlog;
    jmp_buf paused;
    uint16_t next_answer;
    uint16_t poll_start;
    size_t cell_sizes[WORLD_CELLS]; /* zero until fetched */
    alignas(max_align_t) uint8_t cells[WORLD_CELLS][HOST_CELL_BYTES];
};

struct referee {
    const struct run *run;
    struct world world; /* the state that the step is changing */
    struct opinion opinion;
    jmp_buf step_over;
    GHashTable *tokens; /* from GBytes */
    GPtrArray *texts;   /* the same GBytes, by token */
    GArray *cell_names;
    GByteArray *scratch;
    struct host hosts[WORLD_RANKS];
};

/* referee.c */
struct referee *referee_new(const struct run *run);
void referee_free(struct referee *referee);
token referee_intern(struct referee *referee, const void *bytes, size_t size);
const void *referee_text(const struct referee *referee, token text, size_t *size);
/* Each ends the step: with a finding, or with nothing known about what follows. */
_Noreturn void referee_fail(struct referee *referee, enum finding_kind kind, const char *reason);
_Noreturn void referee_give_up(struct referee *referee, const char *reason);
/* The next free index of an array that has `limit` of them. */
uint8_t referee_claim(struct referee *referee, uint8_t *count, unsigned limit);
void naive_fifo_push(struct referee *referee, struct fifo *fifo, token item);
token naive_fifo_pop(struct fifo *fifo);

/* memory.c */
struct object *naive_memory_object(struct referee *referee, struct range range);
cw_ptr naive_memory_base(struct range range);
struct range naive_memory_allocate(struct referee *referee, int rank, cw_memory memory,
                                   uint64_t size);
struct range naive_memory_resolve(struct referee *referee, int rank, cw_ptr address, uint64_t size);
cw_memory naive_memory_kind(struct referee *referee, int rank, struct range range);
uint8_t *naive_memory_bytes(struct referee *referee, struct range range);
void naive_memory_queue_free(struct referee *referee, int rank, int engine,
                             const struct work *free_work);
cw_status naive_memory_perform(struct referee *referee, int rank, struct call *call);

/* work.c */
void naive_work_queue(struct referee *referee, int rank, int engine, struct work work);
struct work naive_work_awaiting_stream(const struct referee *referee, int rank, int stream);
struct work naive_work_awaiting_device(const struct referee *referee, int rank);
struct work naive_work_filling(struct range to, uint8_t value);
/* The engine's next work if nothing holds it back, or null. */
const struct work *naive_work_ready(struct referee *referee, int rank, int engine);
void naive_work_run(struct referee *referee, int rank, int engine);
void naive_work_insist(struct referee *referee, int rank, int engine);
void naive_work_check_races(struct referee *referee);

/* calls.c */
cw_status naive_calls_perform(struct referee *referee, int rank, struct call *call);

/* host.c */
extern const struct backend naive_host_backend;
void naive_host_start(struct referee *referee, int rank, enum handler_kind kind, token argument);
void naive_host_resume(struct referee *referee, int rank);
/* A struct letter, or zero if there is no handler. */
token naive_host_intern_completion(struct referee *referee, const struct completion *completion);

/* application.c */
bool naive_application_has_ended(const struct referee *referee, int rank);
bool naive_application_lets_handlers_run(const struct referee *referee, int rank);
bool naive_application_can_step(const struct referee *referee, int rank);
void naive_application_step(struct referee *referee, int rank);
struct range naive_application_buffer(const struct referee *referee, int rank,
                                      cw_app_buffer buffer);
struct work naive_application_completion(const struct referee *referee, int rank,
                                         const struct finished_request *request);

/* moves.c */
enum move_kind {
    MOVE_WORK,   /* `index` is the engine */
    MOVE_INSIST, /* it makes its optional wait after all */
    MOVE_INIT,
    MOVE_APPLICATION,
    MOVE_RECEIVE, /* these two enter the backlog for `peer` */
    MOVE_ANNOUNCEMENT,
    MOVE_MESSAGE,    /* from `peer`; `index` is the lane */
    MOVE_COMPLETION, /* `index` is the engine */
    MOVE_PROGRESS,
    MOVE_QUIET,
    MOVE_FINALIZE,
};

struct move {
    enum move_kind kind;
    int rank;
    int peer;
    int index;
};

/* Replaces `moves` with everything that can happen next. */
void naive_moves_list(struct referee *referee, GArray *moves);
void naive_move_make(struct referee *referee, const struct move *move);

#endif
