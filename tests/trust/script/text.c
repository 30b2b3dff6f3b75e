/* Scripts to and from text. */
#include "tests/trust/script/script.h"

#include <causeway/types.h>

#include <string.h>

const struct opcode_form opcodes[OPCODE_COUNT] = {
    [DO_SEND] = {"send", {OPERAND_TRANSFER, OPERAND_RANK, OPERAND_MEMORY}},
    [DO_SEND_UNSYNCED] = {"send_unsynced", {OPERAND_TRANSFER, OPERAND_RANK, OPERAND_MEMORY}},
    [DO_RECEIVE] = {"receive", {OPERAND_TRANSFER, OPERAND_RANK, OPERAND_MEMORY}},
    [DO_RECEIVE_ANY] = {"receive_any", {OPERAND_TRANSFER, OPERAND_RANK, OPERAND_MEMORY}},
    [DO_WAIT] = {"wait", {OPERAND_TRANSFER}},
    [DO_RELEASE] = {"release", {OPERAND_TRANSFER}},
    [DO_TEST] = {"test", {OPERAND_NONE}},
    [DO_MEET] = {"meet", {OPERAND_NONE}},
    [DO_PROGRESS_THREAD] = {"progress_thread", {OPERAND_NONE}},
    [DO_COPY] = {"copy", {OPERAND_PLACE, OPERAND_PLACE}},
    [DO_COPY_ASYNC] = {"copy_async", {OPERAND_PLACE, OPERAND_PLACE, OPERAND_STREAM}},
    [DO_CPU_COPY] = {"cpu_copy", {OPERAND_PLACE, OPERAND_PLACE}},
    [DO_KERNEL] = {"kernel", {OPERAND_PLACE, OPERAND_PLACE, OPERAND_STREAM}},
    [DO_MEMSET] = {"memset", {OPERAND_PLACE}},
    [DO_MEMSET_ASYNC] = {"memset_async", {OPERAND_PLACE, OPERAND_STREAM}},
    [DO_ALLOC] = {"alloc", {OPERAND_MEMORY}},
    [DO_FREE] = {"free", {OPERAND_NONE}},
    [DO_EXPORT] = {"export", {OPERAND_PLACE}},
    [DO_OPEN] = {"open", {OPERAND_NONE}},
    [DO_CLOSE] = {"close", {OPERAND_NONE}},
    [DO_PIN] = {"pin", {OPERAND_NONE}},
    [DO_UNPIN] = {"unpin", {OPERAND_NONE}},
    [DO_SYNC_MEMOPS] = {"sync_memops", {OPERAND_NONE}},
    [DO_CREATE] = {"create", {OPERAND_NONE}},
    [DO_ATTACH] = {"attach", {OPERAND_NONE}},
    [DO_POLL_ATTACH] = {"poll_attach", {OPERAND_NONE}},
    [DO_DESTROY_STREAM] = {"destroy_stream", {OPERAND_STREAM}},
    [DO_DESTROY_EVENT] = {"destroy_event", {OPERAND_EVENT}},
    [DO_SYNC] = {"sync", {OPERAND_STREAM}},
    [DO_QUERY] = {"query", {OPERAND_STREAM}},
    [DO_POLL] = {"poll", {OPERAND_STREAM}},
    [DO_SYNC_DEVICE] = {"sync_device", {OPERAND_NONE}},
    [DO_WHEN_DONE] = {"when_done", {OPERAND_STREAM, OPERAND_HANDLER}},
    [DO_RECORD] = {"record", {OPERAND_EVENT, OPERAND_STREAM}},
    [DO_WAIT_EVENT] = {"wait_event", {OPERAND_EVENT, OPERAND_STREAM}},
    [DO_SYNC_EVENT] = {"sync_event", {OPERAND_EVENT}},
    [DO_QUERY_EVENT] = {"query_event", {OPERAND_EVENT}},
    [DO_POLL_EVENT] = {"poll_event", {OPERAND_EVENT}},
    [DO_LOAD] = {"load", {OPERAND_FLAG, OPERAND_GOAL, OPERAND_ORDER}},
    [DO_STORE] = {"store", {OPERAND_FLAG, OPERAND_VALUE, OPERAND_ORDER}},
    [DO_ADD] = {"add", {OPERAND_FLAG, OPERAND_GOAL, OPERAND_ORDER}},
    [DO_WAIT_FLAG] = {"wait_flag", {OPERAND_FLAG, OPERAND_GOAL, OPERAND_ORDER}},
    [DO_POLL_FLAG] = {"poll_flag", {OPERAND_FLAG, OPERAND_GOAL, OPERAND_ORDER}},
    [DO_STREAM_WAIT] = {"stream_wait", {OPERAND_FLAG, OPERAND_GOAL, OPERAND_STREAM, OPERAND_ORDER}},
    [DO_STREAM_SET] = {"stream_set", {OPERAND_FLAG, OPERAND_VALUE, OPERAND_STREAM, OPERAND_ORDER}},
    [DO_REGISTER] = {"register", {OPERAND_REGION, OPERAND_PLACE}},
    [DO_DEREGISTER] = {"deregister", {OPERAND_REGION}},
    [DO_PUT] = {"put", {OPERAND_REGION, OPERAND_REGION, OPERAND_HANDLER}},
    [DO_GET] = {"get", {OPERAND_REGION, OPERAND_REGION, OPERAND_HANDLER}},
    [DO_FLUSH] = {"flush", {OPERAND_NONE}},
    [DO_TELL] = {"tell", {OPERAND_RANK, OPERAND_LANE, OPERAND_HANDLER}},
    [DO_BARRIER] = {"barrier", {OPERAND_NONE}},
    [DO_ANNOUNCE] = {"announce", {OPERAND_NONE}},
    [DO_COMPLETE] = {"complete", {OPERAND_NONE}},
    [DO_COMPLETE_ON] = {"complete_on", {OPERAND_STREAM}},
    [DO_SET] = {"set", {OPERAND_CELL, OPERAND_VALUE}},
    [DO_COUNT] = {"count", {OPERAND_CELL, OPERAND_VALUE}},
    [DO_IS] = {"is", {OPERAND_CELL, OPERAND_VALUE}},
    [DO_STASH] = {"stash", {OPERAND_CELL}},
    [DO_FETCH] = {"fetch", {OPERAND_CELL}},
    [DO_STOP] = {"stop", {OPERAND_NONE}},
    [DO_FAIL] = {"fail", {OPERAND_NONE}},
};

#define PARTS(place) place, place ".lo", place ".hi"
#define THREE(prefix) prefix "0", prefix "1", prefix "2"
#define FIVE(prefix) THREE(prefix), prefix "3", prefix "4"
#define TEN(prefix) FIVE(prefix), prefix "5", prefix "6", prefix "7", prefix "8", prefix "9"

static const char *const *const operand_names[] = {
    [OPERAND_NONE] = CW_NAMES(""),
    [OPERAND_PLACE] = CW_NAMES(PARTS("user"), PARTS("fresh"), PARTS("mapped"), PARTS("host"),
                               PARTS("pinned"), PARTS("gpu"), PARTS("shared0"), PARTS("shared1"),
                               PARTS("shared2"), PARTS("dev0"), PARTS("dev1"), PARTS("dev2")),
    [OPERAND_STREAM] = CW_NAMES(FIVE("s")),
    [OPERAND_EVENT] = CW_NAMES(THREE("e")),
    [OPERAND_FLAG] = CW_NAMES(THREE("f"), "f3"),
    [OPERAND_GOAL] = CW_NAMES(">=1", ">=2", THREE("=")),
    [OPERAND_ORDER] = CW_NAMES("", "relaxed", "flush"),
    [OPERAND_VALUE] = CW_NAMES(THREE("")),
    [OPERAND_CELL] = CW_NAMES(FIVE("c")),
    [OPERAND_RANK] = CW_NAMES(THREE("@")),
    [OPERAND_LANE] = CW_NAMES(THREE("l"), "l3"),
    [OPERAND_HANDLER] = CW_NAMES(TEN("h"), TEN("h1")),
    [OPERAND_REGION] = CW_NAMES("n0", "n1"),
    [OPERAND_MEMORY] = CW_NAMES("device", "host", "pinned"),
    [OPERAND_TRANSFER] = CW_NAMES(THREE("t")),
};

static const char *const routine_names[] = {
    THREE("app"),   THREE("start"), THREE("progress"), THREE("send"),
    THREE("match"), TEN("h"),       TEN("h1"),         NULL};

static const char *const guard_names[] = {"", "? ", "! "};

unsigned operand_range(enum operand_type type) {
    return g_strv_length((char **)operand_names[type]);
}

static uint8_t index_of(const char *const *names, const char *word) {
    for (uint8_t i = 0; names[i] != NULL; i++) {
        if (strcmp(names[i], word) == 0) {
            return i;
        }
    }
    g_error("a script has \"%s\" where a word like \"%s\" belongs", word, names[0]);
}

static uint8_t opcode_named(const char *word) {
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        if (g_strcmp0(opcodes[opcode].name, word) == 0) {
            return (uint8_t)opcode;
        }
    }
    g_error("a script has the unknown instruction \"%s\"", word);
}

struct instruction instruction_parse(const char *text) {
    struct instruction instruction = {0};
    if (text[0] == '?' || text[0] == '!') {
        instruction.guard = text[0] == '?' ? GUARD_IF_YES : GUARD_IF_NO;
        text += 2;
    }
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    instruction.opcode = opcode_named(words[0]);
    char **next = words + 1;
    for (int i = 0; i < SCRIPT_OPERANDS; i++) {
        const enum operand_type type = opcodes[instruction.opcode].operands[i];
        const char *word = *next != NULL ? *next++ : "";
        instruction.operands[i] =
            strcmp(word, "_") == 0 ? OPERAND_BLANK : index_of(operand_names[type], word);
    }
    return instruction;
}

void routine_append(struct routine *routine, const char *instructions) {
    g_auto(GStrv) parts = g_strsplit(instructions, ";", -1);
    for (char **part = parts; *part != NULL; part++) {
        routine_insert(routine, routine->length, instruction_parse(g_strstrip(*part)));
    }
}

struct script script_parse(const char *text) {
    struct script script = {0};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        if (*g_strstrip(*line) == '\0' || **line == '#') {
            continue;
        }
        g_auto(GStrv) halves = g_strsplit(*line, ":", 2);
        routine_append(&script.routines[index_of(routine_names, halves[0])], halves[1]);
    }
    return script;
}

static void instruction_format(const struct instruction *instruction, GString *text) {
    const struct opcode_form *form = &opcodes[instruction->opcode];
    g_string_append_printf(text, "%s%s", guard_names[instruction->guard], form->name);
    for (int i = 0; i < SCRIPT_OPERANDS; i++) {
        const char *word = operand_names[form->operands[i]][instruction->operands[i]];
        if (word[0] != '\0') {
            g_string_append_printf(text, " %s", word);
        }
    }
}

char *script_format(const struct script *script) {
    GString *text = g_string_new(NULL);
    for (int name = 0; name < ROUTINE_COUNT; name++) {
        const struct routine *routine = &script->routines[name];
        if (routine->length > 0) {
            g_string_append_printf(text, "%s: ", routine_names[name]);
        }
        for (unsigned i = 0; i < routine->length; i++) {
            instruction_format(&routine->code[i], text);
            g_string_append(text, i + 1 < routine->length ? "; " : "\n");
        }
    }
    return g_string_free(text, FALSE);
}
