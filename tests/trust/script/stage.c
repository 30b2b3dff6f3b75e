#include "tests/trust/script/stage.h"

enum {
    SLOTS_BYTES = SCRIPT_TRANSFERS * SCRIPT_MESSAGE_BYTES,
    SEGMENT_BYTES = SLOTS_BYTES + SCRIPT_DEVICE_FLAG * sizeof(uint32_t),
    DEV_BYTES = SCRIPT_MESSAGE_BYTES + sizeof(uint32_t),
    SHARED_PLACES = ((1U << SCRIPT_TRANSFERS) - 1) << PLACE_SHARED,
    DEV_PLACES = ((1U << SCRIPT_RANKS) - 1) << PLACE_DEV,
    SHARED_FLAGS = (1U << SCRIPT_DEVICE_FLAG) - 1,
};

struct exports {
    cw_ipc_memory memory;
    cw_ipc_handle event;
};

static bool has(uint32_t set, int member) {
    return (set & (1U << member)) != 0;
}

struct stage_needs stage_needs_of(const struct script *script) {
    struct stage_needs needs = {
        .places = script_operands_used(script, OPERAND_PLACE),
        .streams = script_operands_used(script, OPERAND_STREAM),
        .events = script_operands_used(script, OPERAND_EVENT),
        .flags = script_operands_used(script, OPERAND_FLAG),
    };
    if (has(needs.flags, SCRIPT_DEVICE_FLAG)) {
        needs.places |= 1U << PLACE_DEV;
    }
    return needs;
}

cw_memory stage_memory_of(enum place place) {
    if (place == PLACE_GPU || place >= PLACE_DEV) {
        return CW_DEVICE;
    }
    return place == PLACE_HOST ? CW_HOST : CW_PINNED;
}

cw_status stage_share(cw_context *me, const struct stage_needs *needs) {
    if ((needs->places & SHARED_PLACES) == 0 && (needs->flags & SHARED_FLAGS) == 0) {
        return CW_OK;
    }
    cw_ptr segment = 0;
    if (cw_rank(me) == 0) {
        CW_TRY(cw_shared_create(me, 0, SEGMENT_BYTES, &segment));
    }
    CW_TRY(cw_barrier(me, CW_NODE));
    if (cw_rank(me) != 0) {
        CW_TRY(cw_shared_attach(me, 0, &segment));
    }
    struct stage *stage = CW_STATE(me, struct stage, 0);
    for (cw_ptr i = 0; i < SCRIPT_TRANSFERS; i++) {
        stage->places[PLACE_SHARED + i] = segment + i * SCRIPT_MESSAGE_BYTES;
    }
    for (cw_ptr i = 0; i < SCRIPT_DEVICE_FLAG; i++) {
        stage->flags[i] = segment + SLOTS_BYTES + i * sizeof(uint32_t);
    }
    return CW_OK;
}

static cw_status make_private(cw_context *me, const struct stage_needs *needs,
                              struct stage *stage) {
    for (int place = PLACE_HOST; place <= PLACE_GPU; place++) {
        if (has(needs->places, place)) {
            CW_TRY(cw_alloc(me, stage_memory_of((enum place)place), SCRIPT_MESSAGE_BYTES,
                            &stage->places[place]));
        }
    }
    for (int i = 1; i < SCRIPT_STREAMS; i++) {
        if (has(needs->streams, i)) {
            const bool blocking = i >= SCRIPT_FIRST_BLOCKING_STREAM;
            CW_TRY(cw_stream_create(me, blocking ? CW_STREAM_BLOCKING : CW_STREAM_NON_BLOCKING,
                                    &stage->streams[i]));
        }
    }
    for (int i = 0; i < SCRIPT_IPC_EVENT; i++) {
        if (has(needs->events, i)) {
            CW_TRY(cw_event_create(me, CW_EVENT_DISABLE_TIMING, &stage->events[i]));
        }
    }
    return CW_OK;
}

static cw_status make_exports(cw_context *me, const struct stage_needs *needs, struct stage *stage,
                              struct exports *mine) {
    const int rank = cw_rank(me);
    cw_ptr *dev = &stage->places[PLACE_DEV + rank];
    if (has(needs->places, PLACE_DEV + rank)) {
        CW_TRY(cw_alloc(me, CW_DEVICE, DEV_BYTES, dev));
        CW_TRY(cw_ipc_export(me, *dev, &mine->memory));
    }
    if (rank == 0 && has(needs->flags, SCRIPT_DEVICE_FLAG)) {
        CW_TRY(
            cw_stream_set_flag(me, CW_DEFAULT_STREAM, *dev + SCRIPT_MESSAGE_BYTES, 0, CW_RELEASE));
        CW_TRY(cw_stream_synchronize(me, CW_DEFAULT_STREAM));
    }
    if (rank == 0 && has(needs->events, SCRIPT_IPC_EVENT)) {
        cw_event *event = &stage->events[SCRIPT_IPC_EVENT];
        CW_TRY(cw_event_create(me, CW_EVENT_DISABLE_TIMING | CW_EVENT_INTERPROCESS, event));
        CW_TRY(cw_ipc_export_event(me, *event, &mine->event));
    }
    return CW_OK;
}

static cw_status exchange(cw_context *me, const struct stage_needs *needs, struct stage *stage) {
    struct exports mine = {0};
    struct exports all[SCRIPT_RANKS] = {0};
    CW_TRY(make_exports(me, needs, stage, &mine));
    CW_TRY(cw_allgather(me, CW_NODE, &mine, sizeof mine, all));
    for (int rank = 0; rank < cw_rank_count(me); rank++) {
        if (rank != cw_rank(me) && has(needs->places, PLACE_DEV + rank)) {
            CW_TRY(cw_ipc_open(me, &all[rank].memory, 0, &stage->places[PLACE_DEV + rank]));
        }
    }
    if (cw_rank(me) != 0 && has(needs->events, SCRIPT_IPC_EVENT)) {
        CW_TRY(cw_ipc_open_event(me, &all[0].event, &stage->events[SCRIPT_IPC_EVENT]));
    }
    if (has(needs->flags, SCRIPT_DEVICE_FLAG)) {
        stage->flags[SCRIPT_DEVICE_FLAG] = stage->places[PLACE_DEV] + SCRIPT_MESSAGE_BYTES;
    }
    return CW_OK;
}

cw_status stage_build(cw_context *me, const struct stage_needs *needs) {
    struct stage *stage = CW_STATE(me, struct stage, 0);
    if (stage->places[PLACE_SHARED] != 0) {
        CW_TRY(cw_host_register(me, stage->places[PLACE_SHARED], SEGMENT_BYTES));
    }
    CW_TRY(make_private(me, needs, stage));
    if ((needs->places & DEV_PLACES) != 0 || has(needs->events, SCRIPT_IPC_EVENT)) {
        CW_TRY(exchange(me, needs, stage));
    }
    return CW_OK;
}

cw_status stage_strike(cw_context *me) {
    const struct stage *stage = CW_VIEW(me, struct stage, 0);
    for (int rank = 0; rank < cw_rank_count(me); rank++) {
        if (rank != cw_rank(me) && stage->places[PLACE_DEV + rank] != 0) {
            CW_TRY(cw_ipc_close(me, stage->places[PLACE_DEV + rank]));
        }
    }
    return CW_OK;
}
