/* A small protocol and its workload, as data that one test protocol interprets.
 *
 *   app0: send t0 @1 device
 *   app1: receive t0 @0 device
 *   send0: copy_async shared0 user s1; when_done s1 h0
 *   h0: announce; complete
 *   match0: copy user shared0; complete
 *
 * Each line is a routine. appN, startN and progressN are rank N's workload, on_device and
 * on_progress; sendN and matchN handle transfer tN; hN runs wherever a message or a completion
 * names it. An instruction after `?` runs only if the last test succeeded, and after `!` only if it
 * failed. One whose operands do not exist on its rank does nothing, so every script is valid.
 */
#ifndef TESTS_TRUST_SCRIPT_SCRIPT_H
#define TESTS_TRUST_SCRIPT_SCRIPT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    SCRIPT_RANKS = 3,
    SCRIPT_TRANSFERS = 3,
    SCRIPT_HANDLERS = 20,
    SCRIPT_ROUTINE_LENGTH = 24,
    SCRIPT_OPERANDS = 4,
    SCRIPT_MESSAGE_BYTES = 8,
    SCRIPT_STREAMS = 5, /* s0 is the default stream; s1 and s2 are non-blocking; s3 and s4 block */
    SCRIPT_FIRST_BLOCKING_STREAM = 3,
    SCRIPT_EVENTS = 3,
    SCRIPT_IPC_EVENT = 2,   /* rank 0's, opened by the others */
    SCRIPT_DEVICE_FLAG = 3, /* in dev0; f0 to f2 are in pinned shared memory */
    SCRIPT_REGIONS = 2,
    OPERAND_BLANK = 255, /* `_` in the text: left for a generator to fill in */
};

enum routine_name {
    ROUTINE_APP = 0,
    ROUTINE_START = ROUTINE_APP + SCRIPT_RANKS,
    ROUTINE_PROGRESS = ROUTINE_START + SCRIPT_RANKS,
    ROUTINE_SEND = ROUTINE_PROGRESS + SCRIPT_RANKS,
    ROUTINE_MATCH = ROUTINE_SEND + SCRIPT_TRANSFERS,
    ROUTINE_HANDLER = ROUTINE_MATCH + SCRIPT_TRANSFERS,
    ROUTINE_COUNT = ROUTINE_HANDLER + SCRIPT_HANDLERS,
};

/* A place operand is one of these, times PART_COUNT, plus a part. */
enum place {
    PLACE_USER,   /* this rank's end of the transfer that led here */
    PLACE_FRESH,  /* from `alloc` */
    PLACE_MAPPED, /* from `open` */
    PLACE_HOST,   /* these three are private to each rank */
    PLACE_PINNED,
    PLACE_GPU,
    PLACE_SHARED,                                /* one per transfer, pinned on every rank */
    PLACE_DEV = PLACE_SHARED + SCRIPT_TRANSFERS, /* one on each rank's GPU, mapped by the others */
    PLACE_COUNT = PLACE_DEV + SCRIPT_RANKS,
};

enum part { PART_WHOLE, PART_LOW, PART_HIGH, PART_COUNT };
enum goal { GOAL_AT_LEAST_1, GOAL_AT_LEAST_2, GOAL_EQUAL_0, GOAL_EQUAL_1, GOAL_EQUAL_2 };
enum order { ORDER_FULL, ORDER_RELAXED, ORDER_FLUSH };
enum guard { GUARD_ALWAYS, GUARD_IF_YES, GUARD_IF_NO };

enum operand_type {
    OPERAND_NONE,
    OPERAND_PLACE,
    OPERAND_STREAM,
    OPERAND_EVENT,
    OPERAND_FLAG,
    OPERAND_GOAL,
    OPERAND_ORDER, /* always last, and left out of the text if it is ORDER_FULL */
    OPERAND_VALUE,
    OPERAND_CELL,
    OPERAND_RANK,
    OPERAND_LANE, /* l0 and l1 are unbounded; l2 holds one message, and l3 two */
    OPERAND_HANDLER,
    OPERAND_REGION,
    OPERAND_MEMORY, /* the bit's position in cw_memory */
    OPERAND_TRANSFER,
};

/* `opcodes` gives the name and the operands of each. */
enum opcode {
    DO_SEND,
    DO_SEND_UNSYNCED,
    DO_RECEIVE,
    DO_RECEIVE_ANY,
    DO_WAIT,
    DO_RELEASE,
    DO_TEST,
    DO_MEET,
    DO_PROGRESS_THREAD,

    DO_COPY,
    DO_COPY_ASYNC,
    DO_CPU_COPY,
    DO_KERNEL,
    DO_MEMSET,
    DO_MEMSET_ASYNC,

    DO_ALLOC,
    DO_FREE,
    DO_EXPORT,
    DO_OPEN,
    DO_CLOSE,

    DO_PIN,
    DO_UNPIN,
    DO_SYNC_MEMOPS,
    DO_CREATE,
    DO_ATTACH,
    DO_POLL_ATTACH,
    DO_DESTROY_STREAM,
    DO_DESTROY_EVENT,

    DO_SYNC,
    DO_QUERY,
    DO_POLL,
    DO_SYNC_DEVICE,
    DO_WHEN_DONE,
    DO_RECORD,
    DO_WAIT_EVENT,
    DO_SYNC_EVENT,
    DO_QUERY_EVENT,
    DO_POLL_EVENT,

    DO_LOAD,
    DO_STORE,
    DO_ADD,
    DO_WAIT_FLAG,
    DO_POLL_FLAG,
    DO_STREAM_WAIT,
    DO_STREAM_SET,

    DO_REGISTER,
    DO_DEREGISTER,
    DO_PUT,
    DO_GET,
    DO_FLUSH,

    DO_TELL,
    DO_BARRIER,
    DO_ANNOUNCE,
    DO_COMPLETE,
    DO_COMPLETE_ON,

    DO_SET,
    DO_COUNT,
    DO_IS,
    DO_STASH,
    DO_FETCH,
    DO_STOP,
    DO_FAIL,
    OPCODE_COUNT
};

struct opcode_form {
    const char *name;
    enum operand_type operands[SCRIPT_OPERANDS];
};

extern const struct opcode_form opcodes[OPCODE_COUNT];

struct instruction {
    uint8_t opcode;
    uint8_t guard;
    uint8_t operands[SCRIPT_OPERANDS];
};

struct routine {
    unsigned length;
    struct instruction code[SCRIPT_ROUTINE_LENGTH];
};

struct script {
    struct routine routines[ROUTINE_COUNT];
};

/* How many values an operand of this type has. */
unsigned operand_range(enum operand_type type);

/* These three abort on a mistake in the text, which only tests write. */
struct script script_parse(const char *text);
struct instruction instruction_parse(const char *text);
void routine_append(struct routine *routine, const char *instructions);

char *script_format(const struct script *script);

/* Inserting into a full routine does nothing. */
void routine_insert(struct routine *routine, unsigned position, struct instruction instruction);
void routine_remove(struct routine *routine, unsigned position);

bool script_has(const struct script *script, enum opcode opcode);

/* A bit for each value that operands of this type take; for places, whatever the part. */
uint32_t script_operands_used(const struct script *script, enum operand_type type);

int script_rank_count(const struct script *script);

#endif
