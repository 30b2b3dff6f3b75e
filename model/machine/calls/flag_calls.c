#include "model/machine/calls/calls.h"
#include "model/machine/flags.h"

#include <inttypes.h>

static struct view find_flag(struct host *host, cw_ptr address, cw_memory unreachable) {
    struct world *world = host->world;
    const struct view flag = space_view(host, address, sizeof(uint32_t), 1, 0, "the flag");
    if (flag.memory == unreachable) {
        world_fail(world, FINDING_BAD_ACCESS, "%s: %s cannot reach %s", call_name(host->call),
                   unreachable == CW_DEVICE ? "the CPU" : "a stream, unless it is pinned,",
                   phrase_of_flag(world->study, &flag).text);
    }
    if (flag.offset % sizeof(uint32_t) != 0 ||
        object_of(world->study, flag.object).role == OBJECT_BUFFER) {
        world_fail(world, FINDING_MISUSE,
                   "%s: a flag must be aligned to 4 bytes, and not in the application's buffers",
                   call_name(host->call));
    }
    return flag;
}

static void wait_on_host(struct host *host, const struct accessor *accessor,
                         const struct view *flag, const struct call *call) {
    struct world *world = host->world;
    host_may_block(host);
    if (!flag_try_wait(accessor, flag, call->flag.compare, call->flag.value, call->flag.order)) {
        WORLD_SAY(world, STORY_WAIT, "waits for %s to %s %" PRIu32 "; the flag holds %" PRIu32,
                  phrase_of_flag(world->study, flag).text,
                  call->flag.compare == CW_AT_LEAST ? "reach" : "equal", call->flag.value,
                  flag_peek(world, flag));
        host_block(host, 0);
    }
}

cw_status rule_host_flag(struct host *host, struct call *call) {
    struct world *world = host->world;
    struct view flag = find_flag(host, call->flag.address, CW_DEVICE);
    flag.guard = 0; /* the CPU does not need the memory to stay pinned */
    host_be_visible(host);
    const struct accessor accessor = accessor_of_host(host);
    const char *manner = call->flag.order == CW_RELAXED ? ", relaxed" : "";
    if (call->kind == CALL_FLAG_STORE || call->kind == CALL_FLAG_ADD) {
        WORLD_SAY(world, STORY_STEP, "%s %" PRIu32 " to %s%s",
                  call->kind == CALL_FLAG_ADD ? "adds" : "stores", call->flag.value,
                  phrase_of_flag(world->study, &flag).text, manner);
    }
    switch (call->kind) {
    case CALL_FLAG_STORE:
        flag_store(&accessor, &flag, call->flag.value, call->flag.order);
        return CW_OK;
    case CALL_FLAG_ADD:
        call->answer.value = flag_add(&accessor, &flag, call->flag.value, call->flag.order);
        return CW_OK;
    case CALL_FLAG_LOAD:
        call->answer.value = flag_load(&accessor, &flag, call->flag.order);
        break;
    default:
        wait_on_host(host, &accessor, &flag, call);
        break;
    }
    WORLD_SAY(world, STORY_STEP, "reads %" PRIu32 " from %s%s", flag_peek(world, &flag),
              phrase_of_flag(world->study, &flag).text, manner);
    return CW_OK;
}

cw_status rule_stream_flag(struct host *host, struct call *call) {
    const bool is_wait = call->kind == CALL_STREAM_WAIT_FLAG;
    struct stream stream;
    streams_require_queues(host->world);
    CW_TRY(stream_find(host, call->stream, &stream));
    if (is_wait) {
        world_note_weak_order(host->world, WEAK_STREAM_WAIT);
    }
    stream_submit(host, &stream,
                  (struct work){.kind = is_wait ? WORK_WAIT_FLAG : WORK_SET_FLAG,
                                .value = call->flag.value,
                                .compare = (uint16_t)call->flag.compare,
                                .order = (uint16_t)call->flag.order,
                                .to = find_flag(host, call->flag.address, CW_HOST)});
    return CW_OK;
}
