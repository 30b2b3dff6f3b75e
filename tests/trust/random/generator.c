/* Scripts are of four families: free-form ones; relays; correct transfers with up to two mistakes;
 * and correct transfers with a probe. Relays and probes fail only in some orders of handlers. */
#include "tests/trust/random/generator.h"

#include <causeway/types.h>

enum { FREE_HANDLERS = 5, THEME_PERCENT = 45 };

/* What one free-form script is mostly made of. `_` stands for an operand drawn at random. Several
 * instructions in a row make the halves of a synchronisation likely to meet. */
static const char *const *const themes[] = {
    CW_NAMES("copy_async _ _ _", "copy_async _ _ _; when_done _ _", "memset_async _ _", "sync _",
             "memset_async _ _; sync _", "copy _ _", "cpu_copy _ _", "kernel _ _ _", "memset _"),
    CW_NAMES("memset_async _ _; record _ _", "wait_event _ _; memset_async _ _", "sync_event _",
             "record _ _", "query_event _; ! stop", "poll_event _", "copy _ _", "sync_device"),
    CW_NAMES("memset_async _ _", "query _; ! stop", "query _; ? stop", "poll _", "query _; ! fail",
             "when_done _ _", "cpu_copy _ _", "sync _"),
    CW_NAMES("store _ _ _", "store _ 1 _", "load _ _ _; ! stop", "add _ _ _; ! stop",
             "wait_flag _ _ _", "poll_flag _ _ _", "cpu_copy _ _", "load _ _ _; ? fail"),
    CW_NAMES("stream_set _ 1 _ _", "stream_set _ _ _ _", "stream_wait _ _ _ _", "store _ 1 _",
             "memset_async _ _", "memset_async _ _; stream_set _ 1 _ _", "sync _", "when_done _ _",
             "load _ _ _; ! stop", "copy_async _ _ _", "alloc _; free"),
    CW_NAMES("set _ _", "count _ _; ! stop", "is _ _; ? stop", "is _ _; ? fail",
             "count _ 2; ? fail", "tell _ _ _", "tell _ _ _; ! stop", "tell _ _ _; ! fail",
             "stash _", "fetch _; ! stop"),
    CW_NAMES("alloc _", "alloc device; export fresh", "memset_async fresh _", "free", "open",
             "open; copy_async _ mapped _; sync _; close", "copy _ fresh", "close", "tell _ _ _",
             "sync _", "when_done _ _"),
    CW_NAMES("pin", "unpin", "pin; copy_async host _ _", "copy_async _ host _", "copy gpu _",
             "memset gpu", "sync_memops", "sync _", "when_done _ _", "memset_async _ _"),
    CW_NAMES("create", "create; ! stop", "attach; ! stop", "attach; ? fail", "poll_attach",
             "barrier", "destroy_stream _", "destroy_event _", "record _ _", "cpu_copy _ _"),
    CW_NAMES("register n0 _; register n1 _; put n0 n1 _", "register _ _", "put _ _ _", "get _ _ _",
             "deregister n0; deregister n1", "flush", "copy _ _", "tell _ _ _"),
};

/* A script draws from a few values of each type, so that its instructions have to do with each
 * other. */
struct palette {
    GRand *random;
    int ranks;
    uint8_t values[OPERAND_TRANSFER + 1][2];
};

static struct palette palette_new(GRand *random, int ranks) {
    struct palette palette = {.random = random, .ranks = ranks};
    for (int type = 0; type <= OPERAND_TRANSFER; type++) {
        const int range = (int)operand_range((enum operand_type)type);
        palette.values[type][0] = (uint8_t)random_below(random, range);
        palette.values[type][1] = (uint8_t)random_below(random, range);
    }
    for (int i = 0; i < 2; i++) {
        const int place = PLACE_HOST + random_below(random, PLACE_DEV + 1 - PLACE_HOST);
        palette.values[OPERAND_PLACE][i] = (uint8_t)(place * PART_COUNT);
    }
    palette.values[OPERAND_GOAL][0] = GOAL_AT_LEAST_1;
    palette.values[OPERAND_REGION][0] = 0;
    palette.values[OPERAND_REGION][1] = 1;
    return palette;
}

static uint8_t draw_operand(const struct palette *palette, enum operand_type type, int routine) {
    GRand *random = palette->random;
    const uint8_t usual = palette->values[type][random_below(random, 2)];
    switch (type) {
    case OPERAND_RANK:
        return (uint8_t)random_below(random, palette->ranks);
    case OPERAND_HANDLER: {
        /* Only later handlers, so that nothing goes round for ever. */
        const int first = MAX(routine + 1 - ROUTINE_HANDLER, 0);
        const int handler = first + random_below(random, 3);
        return (uint8_t)MIN(handler, SCRIPT_HANDLERS - 1);
    }
    case OPERAND_ORDER:
        return (uint8_t)(random_chance(random, 5) ? 1 + random_below(random, 2) : ORDER_FULL);
    case OPERAND_PLACE:
        return (uint8_t)(usual +
                         (random_chance(random, 15) ? random_below(random, PART_COUNT) : 0));
    case OPERAND_FLAG:
    case OPERAND_STREAM:
    case OPERAND_CELL:
    case OPERAND_EVENT:
        return random_chance(random, 50) ? palette->values[type][0] : usual;
    default:
        return usual;
    }
}

/* Turns a theme's phrase into instructions. */
static void insert_phrase(const struct palette *palette, const char *phrase, struct script *script,
                          int routine, unsigned position) {
    g_auto(GStrv) parts = g_strsplit(phrase, "; ", -1);
    for (char **part = parts; *part != NULL; part++) {
        struct instruction instruction = instruction_parse(*part);
        for (int i = 0; i < SCRIPT_OPERANDS; i++) {
            if (instruction.operands[i] == OPERAND_BLANK) {
                instruction.operands[i] =
                    draw_operand(palette, opcodes[instruction.opcode].operands[i], routine);
            }
        }
        routine_insert(&script->routines[routine], position++, instruction);
    }
}

static const char *draw_phrase(GRand *random, const char *const *theme) {
    return theme[random_below(random, (int)g_strv_length((char **)theme))];
}

static const char *const *draw_theme(GRand *random) {
    return themes[random_below(random, G_N_ELEMENTS(themes))];
}

static void fill_routine(const struct palette *palette, const char *const *const *chosen,
                         struct script *script, int routine) {
    GRand *random = palette->random;
    for (int count = 1 + random_below(random, 3); count > 0; count--) {
        const int draw = random_below(random, 100);
        const char *phrase = "tell _ _ _";
        if (draw < 80) {
            phrase = draw_phrase(random, chosen[draw < THEME_PERCENT ? 0 : 1]);
        } else if (draw < 85) {
            phrase = draw_phrase(random, draw_theme(random));
        }
        insert_phrase(palette, phrase, script, routine, script->routines[routine].length);
    }
}

static void generate_free_form(GRand *random, struct script *script) {
    const struct palette palette = palette_new(random, random_chance(random, 7) ? SCRIPT_RANKS : 2);
    const char *const *chosen[2];
    chosen[0] = draw_theme(random);
    chosen[1] = draw_theme(random);
    for (int rank = 0; rank < palette.ranks; rank++) {
        const int start = ROUTINE_START + rank;
        if (random_chance(random, 60)) {
            fill_routine(&palette, chosen, script, start);
        }
        for (int count = random_below(random, 3); count > 0; count--) {
            insert_phrase(&palette, "tell _ _ _", script, start, script->routines[start].length);
        }
        if (random_chance(random, 10)) {
            /* It acts once, at some time after a test succeeds. */
            const int progress = ROUTINE_PROGRESS + rank;
            const char *test =
                draw_phrase(random, CW_NAMES("is c4 0; ! stop; load _ _ _; ! stop; set c4 1",
                                             "is c4 0; ! stop; query _; ! stop; set c4 1",
                                             "is c4 0; ! stop; set c4 1"));
            insert_phrase(&palette, test, script, progress, 0);
            fill_routine(&palette, chosen, script, progress);
        }
    }
    for (int count = 2 + random_below(random, FREE_HANDLERS - 1); count-- > 0;) {
        fill_routine(&palette, chosen, script, ROUTINE_HANDLER + count);
    }
}

/* Picks one of the protocol's instructions, each as likely as any other. */
static int draw_position(GRand *random, const struct script *script, unsigned *position) {
    int total = 0;
    for (int routine = ROUTINE_START; routine < ROUTINE_COUNT; routine++) {
        total += (int)script->routines[routine].length;
    }
    *position = (unsigned)random_below(random, total);
    int routine = ROUTINE_START;
    while (*position >= script->routines[routine].length) {
        *position -= script->routines[routine++].length;
    }
    return routine;
}

static void change_operand(const struct palette *palette, struct instruction *instruction) {
    const int index = random_below(palette->random, SCRIPT_OPERANDS - 1);
    const enum operand_type type = opcodes[instruction->opcode].operands[index];
    if (type != OPERAND_HANDLER && type != OPERAND_RANK) {
        instruction->operands[index] =
            (uint8_t)random_below(palette->random, (int)operand_range(type));
    }
}

static void make_mistake(GRand *random, struct script *script) {
    struct palette palette = palette_new(random, script_rank_count(script));
    palette.values[OPERAND_PLACE][0] = PLACE_USER;
    palette.values[OPERAND_STREAM][0] = 1;
    palette.values[OPERAND_FLAG][0] = 0;
    unsigned position = 0;
    const int name = draw_position(random, script, &position);
    struct routine *routine = &script->routines[name];
    const struct instruction instruction = routine->code[position];
    const int way = random_below(random, 10);
    if (way < 2) {
        routine_remove(routine, position);
    } else if (way < 4) {
        change_operand(&palette, &routine->code[position]);
    } else if (way < 7) {
        /* Too early: sooner in its routine, or at the end of the one before. */
        const bool stays = position > 0 && way < 6;
        struct routine *target = stays || name <= ROUTINE_SEND ? routine : routine - 1;
        routine_remove(routine, position);
        routine_insert(target,
                       stays ? (unsigned)random_below(random, (int)position) : target->length,
                       instruction);
    } else if (name >= ROUTINE_SEND) {
        const char *phrase = draw_phrase(random, draw_theme(random));
        insert_phrase(&palette, phrase, script, name, position);
    }
}

static void insert_anywhere(const struct palette *palette, const char *phrase,
                            struct script *script) {
    unsigned position = 0;
    const int name = draw_position(palette->random, script, &position);
    if (name >= ROUTINE_SEND && script->routines[name].code[position].guard == GUARD_ALWAYS) {
        insert_phrase(palette, phrase, script, name, position);
    }
}

/* Fails if certain points of the script can be reached in a certain order. */
static void add_probe(GRand *random, struct script *script) {
    const char *const *const probes[] = {
        CW_NAMES("set c3 1", "set c3 1", "is c3 1; ? fail"),
        CW_NAMES("set c3 1", "set c3 1", "set c3 1", "is c3 0; ? fail"),
        CW_NAMES("set c3 1", "is c3 1; ? set c4 1", "set c3 2", "is c4 _; ? fail"),
        CW_NAMES("count c3 0", "count c3 0", "count c3 _; ? fail"),
        CW_NAMES("set c3 1", "set c3 1", "tell _ _ h19", "tell _ _ h19"),
        CW_NAMES("memset_async gpu _", "memset_async gpu _", "sync _"),
        CW_NAMES("store f2 1", "load f2 _; ? fail"),
    };
    const struct palette palette = palette_new(random, script_rank_count(script));
    for (const char *const *phrase = probes[random_below(random, G_N_ELEMENTS(probes))];
         *phrase != NULL; phrase++) {
        insert_anywhere(&palette, *phrase, script);
    }
    if ((script_operands_used(script, OPERAND_HANDLER) >> (SCRIPT_HANDLERS - 1)) != 0) {
        insert_phrase(&palette, "is c3 _; ? fail", script, ROUTINE_COUNT - 1, 0);
    }
}

/* Each handler is started by one before it, and all work on the same few cells. */
static void generate_relay(GRand *random, struct script *script) {
    const char *const *const starts =
        CW_NAMES("tell @0 _ _", "tell @0 _ _", "tell @0 l0 _", "tell @0 l1 _", "tell @1 l0 _",
                 "when_done _ _", "is _ _; ? tell @0 l1 _", "is _ _; ! tell @0 l0 _");
    const char *const *const deeds = CW_NAMES(
        "set _ _", "set _ 1", "count _ 0", "is _ _; ? set _ _", "is _ 0; ! stop", "is _ 0; ? stop",
        "count _ 1; ? set _ 2", "is _ 1; ? memset_async gpu _", "memset_async gpu _; sync _");
    const struct palette palette = palette_new(random, 2);
    const int handlers = 3 + random_below(random, 4);
    for (int handler = 0; handler < handlers; handler++) {
        const int name = ROUTINE_HANDLER + handler;
        const int parent = random_below(random, handler + 2) - 2;
        const int origin = parent < 0 ? ROUTINE_START + parent + 2 : ROUTINE_HANDLER + parent;
        struct routine *starter = &script->routines[origin];
        insert_phrase(&palette, draw_phrase(random, starts), script, origin, starter->length);
        struct instruction *start = &starter->code[starter->length - 1];
        start->operands[start->opcode == DO_TELL ? 2 : 1] = (uint8_t)handler;
        insert_phrase(&palette, draw_phrase(random, deeds), script, name, 0);
    }
    insert_anywhere(&palette, "is _ _; ! stop; is _ _; ? fail", script);
}

struct script script_generate(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct script script = {0};
    const int family = random_below(random, 100);
    if (family < 35) {
        generate_free_form(random, &script);
    } else if (family < 55) {
        generate_relay(random, &script);
    } else if (family < 85) {
        generate_transfers(random, &script);
        for (int mistakes = (random_below(random, 4) + 1) / 2; mistakes > 0; mistakes--) {
            make_mistake(random, &script);
        }
    } else {
        generate_transfers(random, &script);
        add_probe(random, &script);
    }
    return script;
}
