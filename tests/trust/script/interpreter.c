#include "tests/trust/script/interpreter.h"

struct frame {
    cw_context *me;
    const struct script *script;
    const struct stage *stage;
    cw_completion_handler on_done;
    struct baggage baggage;
    bool yes; /* the last test's answer */
    bool stopped;
};

struct location {
    cw_ptr address; /* zero if this rank has no such place */
    uint64_t size;
    cw_memory memory;
};

struct counter {
    uint32_t value;
};

struct locker {
    uint64_t full;
    struct baggage baggage;
};

static bool is_mine(const struct frame *frame, const struct held *held) {
    return held->address != 0 && (int)held->rank == cw_rank(frame->me);
}

static struct held hold(const struct frame *frame, cw_ptr address, cw_memory memory) {
    return (struct held){address, (uint32_t)cw_rank(frame->me), memory};
}

/* Which of the transfer's ends may be this rank's. */
static int own_end(const struct frame *frame) {
    return is_mine(frame, &frame->baggage.users[0]) ? 0 : 1;
}

static struct held find_place(const struct frame *frame, enum place place) {
    switch (place) {
    case PLACE_USER:
        return frame->baggage.users[own_end(frame)];
    case PLACE_FRESH:
        return frame->baggage.fresh;
    case PLACE_MAPPED:
        return frame->baggage.mapped;
    default:
        return hold(frame, frame->stage->places[place], stage_memory_of(place));
    }
}

static struct location locate(const struct frame *frame, uint8_t operand) {
    const struct held held = find_place(frame, (enum place)(operand / PART_COUNT));
    const int part = operand % PART_COUNT;
    if (!is_mine(frame, &held)) {
        return (struct location){0};
    }
    return (struct location){
        .address = held.address + (part == PART_HIGH ? SCRIPT_MESSAGE_BYTES / 2 : 0),
        .size = part == PART_WHOLE ? SCRIPT_MESSAGE_BYTES : SCRIPT_MESSAGE_BYTES / 2,
        .memory = (cw_memory)held.memory,
    };
}

static struct baggage baggage_for(const struct frame *frame, uint8_t handler) {
    struct baggage baggage = frame->baggage;
    baggage.routine = (uint32_t)ROUTINE_HANDLER + handler;
    return baggage;
}

static cw_status do_copy(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    const struct location to = locate(frame, operands[0]);
    const struct location from = locate(frame, operands[1]);
    const uint64_t size = MIN(to.size, from.size);
    const unsigned kinds = to.memory | from.memory;
    const cw_stream stream = frame->stage->streams[operands[2]];
    if (size == 0 || to.address == from.address) {
        return CW_OK;
    }
    const cw_kernel kernel = {.to = to.address, .from = from.address, .size = size};
    switch (opcode) {
    case DO_COPY:
        return cw_copy(frame->me, to.address, from.address, size);
    case DO_COPY_ASYNC:
        return cw_copy_async(frame->me, to.address, from.address, size, stream);
    case DO_CPU_COPY:
        return (kinds & CW_DEVICE) != 0 ? CW_OK
                                        : cw_cpu_copy(frame->me, to.address, from.address, size);
    default:
        return (kinds & CW_HOST) != 0 ? CW_OK : cw_launch(frame->me, stream, &kernel);
    }
}

static cw_status do_memset(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    const struct location to = locate(frame, operands[0]);
    if (to.address == 0 || to.memory == CW_HOST) {
        return CW_OK;
    }
    if (opcode == DO_MEMSET) {
        return cw_memset(frame->me, to.address, 0, to.size);
    }
    return cw_memset_async(frame->me, to.address, 0, to.size, frame->stage->streams[operands[1]]);
}

static cw_status do_export(struct frame *frame, uint8_t operand) {
    const int place = operand / PART_COUNT;
    const struct location location = locate(frame, (uint8_t)(place * PART_COUNT));
    struct baggage *baggage = &frame->baggage;
    if (location.memory != CW_DEVICE || place == PLACE_MAPPED || place >= PLACE_DEV) {
        return CW_OK;
    }
    CW_TRY(cw_ipc_export(frame->me, location.address, &baggage->exported));
    baggage->exporter = (uint16_t)cw_rank(frame->me);
    baggage->exported_offset = (uint16_t)(location.address - baggage->exported.base);
    return CW_OK;
}

static cw_ptr let_go(struct held *held) {
    const cw_ptr address = held->address;
    *held = (struct held){0};
    return address;
}

static cw_status do_memory(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_context *me = frame->me;
    struct baggage *baggage = &frame->baggage;
    cw_ptr address = 0;
    if (opcode == DO_ALLOC) {
        const cw_memory memory = (cw_memory)(1U << operands[0]);
        CW_TRY(cw_alloc(me, memory, SCRIPT_MESSAGE_BYTES, &address));
        baggage->fresh = hold(frame, address, memory);
    } else if (opcode == DO_FREE && is_mine(frame, &baggage->fresh)) {
        CW_TRY(cw_free(me, let_go(&baggage->fresh)));
    } else if (opcode == DO_EXPORT) {
        CW_TRY(do_export(frame, operands[0]));
    } else if (opcode == DO_OPEN && baggage->exported.size > 0 &&
               baggage->exporter != cw_rank(me)) {
        CW_TRY(cw_ipc_open(me, &baggage->exported, 0, &address));
        baggage->mapped = hold(frame, address + baggage->exported_offset, CW_DEVICE);
    } else if (opcode == DO_CLOSE && is_mine(frame, &baggage->mapped)) {
        CW_TRY(cw_ipc_close(me, let_go(&baggage->mapped) - baggage->exported_offset));
    }
    return CW_OK;
}

/* A test's two answers are both fine. */
static cw_status answer(struct frame *frame, cw_status status, cw_status no) {
    frame->yes = status == CW_OK;
    return status == no ? CW_OK : status;
}

/* `pin` and `unpin` act on `host`, and `sync_memops` on `gpu`. The segment is only a signal. */
static cw_status do_set_up(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_context *me = frame->me;
    const struct stage *stage = frame->stage;
    const cw_ptr host = stage->places[PLACE_HOST];
    const uint32_t key = 1;
    cw_ptr segment = 0;
    switch (opcode) {
    case DO_PIN:
        return host == 0 ? CW_OK
                         : answer(frame, cw_host_register(me, host, SCRIPT_MESSAGE_BYTES),
                                  CW_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    case DO_UNPIN:
        return host == 0 ? CW_OK
                         : answer(frame, cw_host_unregister(me, host),
                                  CW_ERROR_HOST_MEMORY_NOT_REGISTERED);
    case DO_SYNC_MEMOPS:
        return stage->places[PLACE_GPU] == 0 ? CW_OK : cw_sync_memops(me, stage->places[PLACE_GPU]);
    case DO_CREATE:
        return answer(frame, cw_shared_create(me, key, SCRIPT_MESSAGE_BYTES, &segment),
                      CW_ERROR_EXISTS);
    case DO_ATTACH:
        return answer(frame, cw_shared_attach(me, key, &segment), CW_ERROR_NOT_FOUND);
    case DO_POLL_ATTACH:
        CW_POLL_UNTIL(me, cw_shared_attach(me, key, &segment) == CW_OK);
        return CW_OK;
    case DO_DESTROY_STREAM:
        return operands[0] == 0 ? CW_OK : cw_stream_destroy(me, stage->streams[operands[0]]);
    default:
        return cw_event_destroy(me, stage->events[operands[0]]);
    }
}

static cw_status do_stream(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_context *me = frame->me;
    const cw_stream stream = frame->stage->streams[operands[0]];
    switch (opcode) {
    case DO_SYNC:
        return cw_stream_synchronize(me, stream);
    case DO_QUERY:
        return answer(frame, cw_stream_query(me, stream), CW_NOT_READY);
    case DO_POLL:
        CW_POLL_UNTIL(me, cw_stream_query(me, stream) != CW_NOT_READY);
        return CW_OK;
    case DO_SYNC_DEVICE:
        return cw_device_synchronize(me);
    default: {
        const struct baggage note = baggage_for(frame, operands[1]);
        return CW_WHEN_DONE(me, stream, frame->on_done, note);
    }
    }
}

static cw_status do_event(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_context *me = frame->me;
    const cw_event event = frame->stage->events[operands[0]];
    const cw_stream stream = frame->stage->streams[operands[1]];
    switch (opcode) {
    case DO_RECORD:
        return cw_event_record(me, event, stream);
    case DO_WAIT_EVENT:
        return cw_stream_wait_event(me, stream, event);
    case DO_SYNC_EVENT:
        return cw_event_synchronize(me, event);
    case DO_QUERY_EVENT:
        return answer(frame, cw_event_query(me, event), CW_NOT_READY);
    default:
        CW_POLL_UNTIL(me, cw_event_query(me, event) != CW_NOT_READY);
        return CW_OK;
    }
}

static cw_compare goal_compare(uint8_t goal) {
    return goal >= GOAL_EQUAL_0 ? CW_EQUAL : CW_AT_LEAST;
}

static uint32_t goal_value(uint8_t goal) {
    return goal >= GOAL_EQUAL_0 ? goal - (uint32_t)GOAL_EQUAL_0 : goal + 1U;
}

static bool goal_met(uint8_t goal, uint32_t value) {
    return goal_compare(goal) == CW_EQUAL ? value == goal_value(goal) : value >= goal_value(goal);
}

static cw_order order_of(uint8_t operand, cw_order full) {
    return operand == ORDER_RELAXED ? CW_RELAXED : full;
}

static cw_status do_host_flag(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_context *me = frame->me;
    const cw_ptr flag = frame->stage->flags[operands[0]];
    const uint8_t goal = operands[1];
    const cw_order acquire = order_of(operands[2], CW_ACQUIRE);
    uint32_t value = 0;
    if (operands[0] == SCRIPT_DEVICE_FLAG) {
        return CW_OK;
    }
    switch (opcode) {
    case DO_LOAD:
        CW_TRY(cw_flag_load(me, flag, acquire, &value));
        frame->yes = goal_met(goal, value);
        return CW_OK;
    case DO_STORE:
        return cw_flag_store(me, flag, operands[1], order_of(operands[2], CW_RELEASE));
    case DO_ADD:
        CW_TRY(cw_flag_add(me, flag, 1, order_of(operands[2], CW_ACQUIRE_RELEASE), &value));
        frame->yes = goal_met(goal, value + 1);
        return CW_OK;
    case DO_WAIT_FLAG:
        return cw_flag_wait(me, flag, goal_compare(goal), goal_value(goal), acquire);
    default:
        CW_POLL_UNTIL(me,
                      cw_flag_load(me, flag, acquire, &value) != CW_OK || goal_met(goal, value));
        return CW_OK;
    }
}

static cw_status do_stream_flag(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    const cw_ptr flag = frame->stage->flags[operands[0]];
    const cw_stream stream = frame->stage->streams[operands[2]];
    if (opcode == DO_STREAM_SET) {
        return cw_stream_set_flag(frame->me, stream, flag, operands[1],
                                  order_of(operands[3], CW_RELEASE));
    }
    const cw_order full = operands[3] == ORDER_FLUSH ? CW_ACQUIRE_FLUSH : CW_ACQUIRE;
    return cw_stream_wait_flag(frame->me, stream, flag, goal_compare(operands[1]),
                               goal_value(operands[1]), order_of(operands[3], full));
}

static cw_status do_nic_transfer(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    const cw_region *local = &frame->baggage.regions[operands[0]];
    const cw_region *remote = &frame->baggage.regions[operands[1]];
    const bool overlap = local->rank == remote->rank &&
                         local->address < remote->address + remote->size &&
                         remote->address < local->address + local->size;
    if (remote->key == 0 || overlap) {
        return CW_OK;
    }
    const cw_nic_transfer transfer = {local->address, *local, remote->address, *remote,
                                      MIN(local->size, remote->size)};
    const struct baggage note = baggage_for(frame, operands[2]);
    const cw_completion_handler handler =
        frame->script->routines[note.routine].length > 0 ? frame->on_done : NULL;
    if (opcode == DO_PUT) {
        return cw_nic_put(frame->me, &transfer, handler, &note, sizeof note);
    }
    return cw_nic_get(frame->me, &transfer, handler, &note, sizeof note);
}

static cw_status do_nic(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_region *region = &frame->baggage.regions[operands[0]];
    if (opcode == DO_FLUSH) {
        return cw_nic_flush(frame->me);
    }
    if (opcode == DO_REGISTER) {
        const int place = operands[1] / PART_COUNT;
        const struct location location = locate(frame, operands[1]);
        if (location.address == 0 || place == PLACE_MAPPED || place >= PLACE_DEV) {
            return CW_OK;
        }
        return cw_nic_register(frame->me, location.address, location.size, region);
    }
    if (region->key == 0 || region->rank != cw_rank(frame->me)) {
        return CW_OK;
    }
    if (opcode == DO_DEREGISTER) {
        CW_TRY(cw_nic_deregister(frame->me, region));
        *region = (cw_region){0};
        return CW_OK;
    }
    return do_nic_transfer(frame, opcode, operands);
}

static cw_status do_contact(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_context *me = frame->me;
    const int end = own_end(frame);
    const cw_request request = frame->baggage.requests[end];
    if (opcode == DO_TELL) {
        const struct baggage letter = baggage_for(frame, operands[2]);
        return answer(frame, CW_SEND(me, operands[0], operands[1], 0, letter), CW_AGAIN);
    }
    if (opcode == DO_BARRIER) {
        return cw_barrier(me, CW_NODE);
    }
    if (!is_mine(frame, &frame->baggage.users[end])) {
        return CW_OK;
    }
    if (opcode == DO_ANNOUNCE) {
        return end == 0 ? cw_announce(me, request, &frame->baggage, sizeof frame->baggage) : CW_OK;
    }
    if (opcode == DO_COMPLETE) {
        return cw_complete(me, request);
    }
    return cw_complete_on_stream(me, request, frame->stage->streams[operands[0]]);
}

static void do_cell(struct frame *frame, enum opcode opcode, const uint8_t *operands) {
    cw_context *me = frame->me;
    const uint8_t cell = operands[0];
    switch (opcode) {
    case DO_SET:
        CW_STATE(me, struct counter, cell)->value = operands[1];
        break;
    case DO_COUNT: {
        struct counter *counter = CW_STATE(me, struct counter, cell);
        counter->value = (counter->value + 1) % 4;
        frame->yes = counter->value == operands[1];
        break;
    }
    case DO_IS:
        frame->yes = CW_VIEW(me, struct counter, cell)->value == operands[1];
        break;
    case DO_STASH:
        *CW_STATE(me, struct locker, cell) = (struct locker){1, frame->baggage};
        break;
    case DO_FETCH: {
        struct locker *locker = CW_STATE(me, struct locker, cell);
        frame->yes = locker->full != 0;
        if (frame->yes) {
            frame->baggage = locker->baggage;
            *locker = (struct locker){0};
        }
        break;
    }
    case DO_STOP:
        frame->stopped = true;
        break;
    default:
        cw_fail(me, "the script reached `fail`");
    }
}

static cw_status execute(struct frame *frame, const struct instruction *instruction) {
    /* Each group of opcodes ends at `last`. */
    static const struct {
        enum opcode last;
        cw_status (*run)(struct frame *frame, enum opcode opcode, const uint8_t *operands);
    } groups[] = {
        {DO_KERNEL, do_copy},          {DO_MEMSET_ASYNC, do_memset},    {DO_CLOSE, do_memory},
        {DO_DESTROY_EVENT, do_set_up}, {DO_WHEN_DONE, do_stream},       {DO_POLL_EVENT, do_event},
        {DO_POLL_FLAG, do_host_flag},  {DO_STREAM_SET, do_stream_flag}, {DO_FLUSH, do_nic},
        {DO_COMPLETE_ON, do_contact},
    };
    const enum opcode opcode = (enum opcode)instruction->opcode;
    g_assert(opcode >= DO_COPY);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (opcode <= groups[i].last) {
            return groups[i].run(frame, opcode, instruction->operands);
        }
    }
    do_cell(frame, opcode, instruction->operands);
    return CW_OK;
}

cw_status script_interpret(cw_context *me, const struct script *script,
                           cw_completion_handler on_done, const struct baggage *baggage) {
    const struct routine *routine = &script->routines[baggage->routine];
    struct frame frame = {.me = me,
                          .script = script,
                          .stage = CW_VIEW(me, struct stage, 0),
                          .on_done = on_done,
                          .baggage = *baggage};
    for (unsigned i = 0; i < routine->length && !frame.stopped; i++) {
        const struct instruction *instruction = &routine->code[i];
        if (instruction->guard != (frame.yes ? GUARD_IF_NO : GUARD_IF_YES)) {
            CW_TRY(execute(&frame, instruction));
        }
    }
    return CW_OK;
}
