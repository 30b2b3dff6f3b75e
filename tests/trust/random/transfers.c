/* Writes correct transfers, a step at a time. Each step has several ways to go. Functions that take
 * one draw it in a statement of its own, as C leaves the order of arguments open. */
#include "tests/trust/random/generator.h"

enum { DEVICE, HOST, PINNED, MEMORY_KINDS };

static const char *const memory_names[] = {"device", "host", "pinned"};

struct writer {
    GRand *random;
    struct script *script;
    int handlers_used;
    bool is_polling[SCRIPT_RANKS]; /* the progress routine is taken */
    /* The transfer being written. Its number is also that of its slot, flag and cell. */
    int transfer;
    int sender;
    int receiver;
    int send_memory;
    int receive_memory;
    /* Where the next instruction goes. */
    int routine;
    int rank;
};

G_GNUC_PRINTF(2, 3) static void emit(struct writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    routine_append(&writer->script->routines[writer->routine], text);
}

static int pick(struct writer *writer, int limit) {
    return random_below(writer->random, limit);
}

static int pick_stream(struct writer *writer) {
    return random_chance(writer->random, 60) ? 1 + pick(writer, 2) : pick(writer, SCRIPT_STREAMS);
}

static int new_handler(struct writer *writer) {
    if (writer->handlers_used == SCRIPT_HANDLERS - 1) {
        return SCRIPT_HANDLERS - 1;
    }
    return writer->handlers_used++;
}

/* Goes on in the progress handler, once `test` succeeds. */
static void await_by_progress(struct writer *writer, const char *test) {
    emit(writer, "stash c%d", writer->transfer);
    writer->is_polling[writer->rank] = true;
    writer->routine = ROUTINE_PROGRESS + writer->rank;
    emit(writer, "fetch c%d; ! stop; %s; ! stash c%d; ! stop", writer->transfer, test,
         writer->transfer);
}

/* What follows runs after the stream's work so far. */
static void await_stream(struct writer *writer, int stream) {
    const int way = pick(writer, 16);
    const int event = pick(writer, SCRIPT_IPC_EVENT);
    if (way < 3) {
        emit(writer, "sync s%d", stream);
    } else if (way == 3) {
        emit(writer, "poll s%d", stream);
    } else if (way == 4) {
        emit(writer, "record e%d s%d; sync_event e%d", event, stream, event);
    } else if (way == 5) {
        emit(writer, "record e%d s%d; poll_event e%d", event, stream, event);
    } else if (way == 6) {
        emit(writer, "sync_device");
    } else if (way == 7) {
        emit(writer, "query s%d; ! sync s%d", stream, stream);
    } else if (way == 8 && !writer->is_polling[writer->rank]) {
        g_autofree char *test = g_strdup_printf("query s%d", stream);
        await_by_progress(writer, test);
    } else if (way == 9) {
        const int other = pick_stream(writer);
        emit(writer, "record e%d s%d; wait_event e%d s%d; sync s%d", event, stream, event, other,
             other);
    } else {
        const int handler = new_handler(writer);
        emit(writer, "when_done s%d h%d", stream, handler);
        writer->routine = ROUTINE_HANDLER + handler;
    }
}

static void copy_and_await(struct writer *writer, const char *to, const char *from) {
    const int way = pick(writer, 8);
    const int stream = pick_stream(writer);
    if (way == 0) {
        emit(writer, "copy %s %s; sync s0", to, from);
        return;
    }
    emit(writer, "copy_async %s %s s%d", to, from, stream);
    await_stream(writer, stream);
}

/* The same between the application's buffer and pinned memory, which allows more ways. */
static void stage_and_await(struct writer *writer, const char *to, const char *from) {
    const int memory =
        writer->rank == writer->sender ? writer->send_memory : writer->receive_memory;
    if (memory != DEVICE && random_chance(writer->random, 60)) {
        emit(writer, "cpu_copy %s %s", to, from);
    } else if (random_chance(writer->random, 20)) {
        emit(writer, "copy %s %s", to, from);
    } else if (random_chance(writer->random, 10)) {
        emit(writer, "copy pinned %s; cpu_copy host pinned; copy %s host; sync s0", from, to);
    } else {
        copy_and_await(writer, to, from);
    }
}

static int other_end(const struct writer *writer) {
    return writer->rank == writer->sender ? writer->receiver : writer->sender;
}

/* Goes on at the transfer's other end. */
static void tell(struct writer *writer) {
    const int peer = other_end(writer);
    const int lane = random_chance(writer->random, 70) ? pick(writer, 2) : 2 + pick(writer, 2);
    const int handler = new_handler(writer);
    emit(writer, "tell @%d l%d h%d", peer, lane, handler);
    if (lane >= 2 && random_chance(writer->random, 50)) {
        emit(writer, "! tell @%d l0 h%d", peer, handler);
    } else if (lane >= 2) {
        const int retry = new_handler(writer);
        emit(writer, "! tell @%d l0 h%d", writer->rank, retry);
        writer->routine = ROUTINE_HANDLER + retry;
        emit(writer, "tell @%d l%d h%d; ! tell @%d l0 h%d", peer, lane, handler, writer->rank,
             retry);
    }
    writer->routine = ROUTINE_HANDLER + handler;
    writer->rank = peer;
}

static void go_to_match(struct writer *writer) {
    writer->routine = ROUTINE_MATCH + writer->transfer;
    writer->rank = writer->receiver;
}

static void announce(struct writer *writer) {
    emit(writer, "announce");
    go_to_match(writer);
}

static void write_staged(struct writer *writer, const char *slot) {
    const bool rendezvous = random_chance(writer->random, 30);
    if (rendezvous) {
        announce(writer);
        tell(writer);
    }
    stage_and_await(writer, slot, "user");
    emit(writer, "complete");
    if (rendezvous) {
        tell(writer);
    } else {
        announce(writer);
    }
    stage_and_await(writer, "user", slot);
    emit(writer, "complete");
}

/* Both halves go through one half of the slot. */
static void write_chunked(struct writer *writer, const char *slot) {
    g_autofree char *half = g_strconcat(slot, ".lo", NULL);
    stage_and_await(writer, half, "user.lo");
    announce(writer);
    stage_and_await(writer, "user.lo", half);
    tell(writer);
    stage_and_await(writer, half, "user.hi");
    emit(writer, "complete");
    tell(writer);
    stage_and_await(writer, "user.hi", half);
    emit(writer, "complete");
}

static void write_flagged(struct writer *writer, const char *slot) {
    const int flag = writer->transfer;
    const int out = pick_stream(writer);
    const int in = pick_stream(writer);
    const int way = pick(writer, 6);
    const bool by_streams = way < 2 && random_chance(writer->random, 60);
    const int number = by_streams && flag == 0 && pick(writer, 2) == 0 ? SCRIPT_DEVICE_FLAG : flag;
    emit(writer, "announce");
    if (by_streams || random_chance(writer->random, 25)) {
        emit(writer, "copy_async %s user s%d; stream_set f%d 1 s%d; complete_on s%d", slot, out,
             number, out, out);
    } else {
        stage_and_await(writer, slot, "user");
        emit(writer, pick(writer, 3) == 0 ? "add f%d >=1; complete" : "store f%d 1; complete",
             flag);
    }
    go_to_match(writer);
    if (way < 2) {
        emit(writer, "stream_wait f%d >=1 s%d; copy_async user %s s%d; complete_on s%d", number, in,
             slot, in, in);
        return;
    }
    if (way == 2 && !writer->is_polling[writer->rank]) {
        g_autofree char *test = g_strdup_printf("load f%d >=1", flag);
        await_by_progress(writer, test);
    } else {
        emit(writer, way == 3 ? "poll_flag f%d =1" : "wait_flag f%d >=1", flag);
    }
    stage_and_await(writer, "user", slot);
    emit(writer, "complete");
}

static void write_ipc_get(struct writer *writer, const char *slot G_GNUC_UNUSED) {
    const bool direct = writer->send_memory == DEVICE && random_chance(writer->random, 60);
    if (direct) {
        emit(writer, "export user");
    } else {
        emit(writer, "alloc device");
        copy_and_await(writer, "fresh", "user");
        emit(writer, "export fresh; complete");
    }
    announce(writer);
    emit(writer, "open");
    copy_and_await(writer, "user", "mapped");
    emit(writer, "close; complete");
    tell(writer);
    emit(writer, direct ? "complete" : "free");
}

static void write_ipc_put(struct writer *writer, const char *slot G_GNUC_UNUSED) {
    const bool direct = writer->receive_memory == DEVICE;
    announce(writer);
    emit(writer, direct ? "export user" : "alloc device; export fresh");
    tell(writer);
    emit(writer, "open");
    copy_and_await(writer, "mapped", "user");
    emit(writer, "close; complete");
    tell(writer);
    if (!direct) {
        copy_and_await(writer, "user", "fresh");
    }
    emit(writer, direct ? "complete" : "free; complete");
}

static void write_ipc_event(struct writer *writer, const char *slot) {
    const int out = pick_stream(writer);
    const int in = pick_stream(writer);
    g_autofree char *dev = g_strdup_printf("dev%d", writer->transfer);
    const char *through = pick(writer, 2) == 0 ? dev : slot;
    emit(writer, "copy_async %s user s%d; record e2 s%d; complete_on s%d", through, out, out, out);
    announce(writer);
    emit(writer, pick(writer, 3) == 0 ? "sync_event e2; sync s%d" : "wait_event e2 s%d", in);
    emit(writer, "copy_async user %s s%d", through, in);
    await_stream(writer, in);
    emit(writer, "complete");
}

static void write_nic(struct writer *writer, const char *slot G_GNUC_UNUSED) {
    const bool puts = pick(writer, 2) == 0;
    const bool bounces = pick(writer, 3) == 0;
    const int handler = new_handler(writer);
    emit(writer, "register n0 user");
    announce(writer);
    if (bounces) {
        emit(writer, "alloc %s", memory_names[pick(writer, MEMORY_KINDS)]);
    }
    emit(writer, "register n1 %s", bounces ? "fresh" : "user");
    if (puts) {
        tell(writer);
    }
    emit(writer, puts ? "put n0 n1 h%d" : "get n1 n0 h%d", handler);
    writer->routine = ROUTINE_HANDLER + handler;
    if (puts) {
        emit(writer, "deregister n0; complete");
        tell(writer);
    }
    if (bounces) {
        copy_and_await(writer, "user", "fresh");
    }
    emit(writer, bounces ? "deregister n1; free; complete" : "deregister n1; complete");
    if (!puts) {
        tell(writer);
        emit(writer, "deregister n0; complete");
    }
}

static int pick_memory(struct writer *writer) {
    return pick(writer, 2) == 0 ? DEVICE : pick(writer, MEMORY_KINDS);
}

static void write_application(struct writer *writer, int rank, const char *post, int peer,
                              int memory) {
    writer->routine = ROUTINE_APP + rank;
    emit(writer, "%s t%d @%d %s", post, writer->transfer, peer, memory_names[memory]);
    const int then = pick(writer, 10);
    if (then < 2) {
        emit(writer, "wait t%d", writer->transfer);
    } else if (then < 4) {
        emit(writer, "wait t%d; release t%d", writer->transfer, writer->transfer);
    } else if (then == 4) {
        emit(writer, "test");
    }
}

static void write_transfer(struct writer *writer, int ranks) {
    static void (*const paths[])(struct writer * writer, const char *slot) = {
        write_staged,  write_staged,  write_chunked,   write_flagged, write_flagged,
        write_ipc_get, write_ipc_put, write_ipc_event, write_nic,
    };
    writer->sender = pick(writer, ranks);
    writer->receiver = (writer->sender + 1 + pick(writer, ranks - 1)) % ranks;
    writer->send_memory = pick_memory(writer);
    writer->receive_memory = pick_memory(writer);
    const bool unsynced = random_chance(writer->random, 15);
    const bool wildcard = random_chance(writer->random, 10);
    write_application(writer, writer->sender, unsynced ? "send_unsynced" : "send", writer->receiver,
                      writer->send_memory);
    write_application(writer, writer->receiver, wildcard ? "receive_any" : "receive",
                      writer->sender, writer->receive_memory);

    writer->routine = ROUTINE_SEND + writer->transfer;
    writer->rank = writer->sender;
    if (unsynced) {
        await_stream(writer, 0);
    }
    /* A slot that two transfers share is right only if the workload keeps them apart. */
    g_autofree char *slot =
        g_strdup_printf("shared%d", random_chance(writer->random, 20) ? 0 : writer->transfer);
    paths[pick(writer, G_N_ELEMENTS(paths))](writer, slot);
}

void generate_transfers(GRand *random, struct script *script) {
    struct writer writer = {.random = random, .script = script};
    const int size = pick(&writer, 100);
    const int transfers = size < 45 ? 1 : size < 97 ? 2 : SCRIPT_TRANSFERS;
    const int ranks = transfers > 1 && random_chance(random, 8) ? SCRIPT_RANKS : 2;
    for (; writer.transfer < transfers; writer.transfer++) {
        write_transfer(&writer, ranks);
        const bool meets = random_chance(random, 15);
        for (int rank = 0; meets && rank < ranks; rank++) {
            writer.routine = ROUTINE_APP + rank;
            emit(&writer, "wait t%d; meet", writer.transfer);
        }
    }
    if (random_chance(random, 5)) {
        writer.routine = ROUTINE_APP;
        emit(&writer, "progress_thread");
    }
}
