#include "harness/rules/ipc.h"

#include "model/machine/calls/devices.h"
#include "model/machine/calls/functions.h"
#include "model/machine/host/handles.h"
#include "model/machine/memory/lifetimes.h"
#include "model/machine/memory/pools.h"
#include "model/machine/memory/spaces.h"
#include "model/machine/streams/captures.h"
#include "model/machine/streams/streams.h"

enum { MEMORY_MAGIC = 0x4D435743, EVENT_MAGIC = 0x45435743 };

/* What a cw_ipc_handle holds. No slot is in it, so it is the same in every process. */
struct token {
    uint32_t magic;
    int32_t rank;
    uint64_t identity; /* an object's, or an event's handle */
    uint64_t size;
    cw_ptr base;
    uint32_t role;
    uint32_t buffer;
    uint64_t checksum;
};

_Static_assert(sizeof(struct token) <= sizeof(cw_ipc_handle), "a token must fit its handle");

static uint64_t checksum_of(const struct token *token) {
    return XXH3_64bits(token, offsetof(struct token, checksum)) | UINT64_C(1) << 63;
}

static void write_token(struct token token, cw_ipc_handle *handle) {
    token.checksum = checksum_of(&token);
    memcpy(handle->bytes, &token, sizeof token);
}

static cw_status read_token(struct host *host, const cw_ipc_handle *handle, uint32_t magic,
                            struct token *token) {
    const struct rank_place *places = host->context.run->places;
    memcpy(token, handle->bytes, sizeof *token);
    struct handle_facts facts = {.is_for_event = magic == EVENT_MAGIC,
                                 .is_genuine = token->magic == magic &&
                                               token->checksum == checksum_of(token)};
    if (facts.is_genuine) {
        facts.is_own = token->rank == host_rank(host);
        facts.is_from_this_node = places[token->rank].node == places[host_rank(host)].node;
        facts.exporter = token->rank;
        facts.peers = device_peer_facts(host, places[token->rank].gpu);
        host->step->origin.peer = token->rank;
    }
    return rule_ipc_handle(&facts, host_why(host));
}

cw_status simulate_ipc_export(cw_context *me, cw_ptr address, cw_ipc_memory *memory) {
    struct host *host = host_of(me);
    const struct lookup found = space_look_up(host, address);
    CW_TRY(rule_ipc_export(&found.facts, &me->refusal));
    const struct object object = object_of(host->step->model, found.mapping.object);
    write_token((struct token){MEMORY_MAGIC, object.rank, object.identity, object.size,
                               found.mapping.base, object.role, object.buffer, 0},
                &memory->handle);
    memory->base = found.mapping.base;
    memory->size = object.size;
    return CW_OK;
}

static void count_importer(struct host *host, const struct mapping *mapping, bool opens) {
    struct step *step = host->step;
    const int owner = object_of(step->model, mapping->object).rank;
    if (!mapping->is_stale) {
        step_tally(step, step_slot(step, KEY_IMPORTERS, owner, mapping->object, 0), opens ? 1 : -1);
        pool_note_reference(host, mapping->object, opens ? REFERENCE_OPENED : REFERENCE_CLOSED);
    }
}

static slot_id lifetime_of_mapping(struct host *host, const struct mapping *mapping) {
    return lifetime_slot(host->step, LIFETIME_MAPPING, host_rank(host), mapping->object,
                         mapping->generation);
}

/* Raises the count of a mapping that is open, or else adds this one. */
static cw_status map_import(struct host *host, const struct token *token, struct mapping *mapping) {
    struct step *step = host->step;
    const uint64_t source = (uint64_t)token->rank << 32 | arena_of_address(token->base);
    const uint32_t arena = arena_of_owner(host, host_owner_for(source, ALLOCATION_PLAIN));
    const struct exported_range wanted = {token->rank, token->base, token->size};
    const struct mappings mappings = arena_mappings(host, arena);
    const struct mapping *same = NULL;
    for (size_t i = 0; i < mappings.count; i++) {
        const struct mapping *open = &mappings.items[i];
        const struct exported_range range = {object_of(step->model, open->object).rank,
                                             open->exporter_base, open->opens > 0 ? open->size : 0};
        CW_TRY(rule_ipc_open_beside(context_node(&host->context), &wanted, &range, host_why(host)));
        same = open->object == mapping->object ? open : same;
    }
    CW_TRY(host_inject_fault(host, FAULT_IN_IPC_OPEN));
    if (same != NULL) {
        *mapping = *same;
        mapping->opens++;
        arena_replace(host, mapping);
        return CW_OK;
    }
    CW_TRY(peer_link_take(host, model_gpu(step->model, token->rank)));
    /* A graph keeps the address of an earlier opening, which this one need not have. */
    mapping->generation = (uint32_t)captures_load(host).changes;
    if (!arena_add(host, arena, false, mapping)) {
        step_give_up(step, "the mappings of one rank's memory outgrow their address range");
    }
    count_importer(host, mapping, true);
    lifetime_restart(step, lifetime_of_mapping(host, mapping));
    STEP_SAY(step, STORY_STEP, "maps %s%s", phrase_of_object(step->model, mapping->object).text,
             mapping->is_stale ? ", although it has been freed" : "");
    return CW_OK;
}

cw_status simulate_ipc_open(cw_context *me, const cw_ipc_memory *memory, unsigned flags,
                            cw_ptr *base) {
    (void)flags;
    struct host *host = host_of(me);
    struct step *step = host->step;
    struct token token;
    CW_TRY(read_token(host, &memory->handle, MEMORY_MAGIC, &token));
    const slot_id object =
        object_slot(step, &(struct object){.rank = token.rank,
                                           .identity = token.identity,
                                           .size = token.size,
                                           .memory = CW_DEVICE,
                                           .role = (enum allocation_role)token.role,
                                           .buffer = token.buffer});
    const bool is_freed = lifetime_has_ended(step, lifetime_of_object(step, object));
    if (is_freed) {
        const enum freed_open answer = (enum freed_open)step_choose(step, FREED_OPEN_COUNT);
        CW_TRY(rule_ipc_open_freed(answer, token.rank, &me->refusal));
    }
    struct mapping mapping = {.size = token.size,
                              .object = object,
                              .opens = 1,
                              .exporter_base = token.base,
                              .is_stale = is_freed,
                              .site = call_site_here(step)};
    CW_TRY(map_import(host, &token, &mapping));
    *base = mapping.base;
    return CW_OK;
}

cw_status simulate_ipc_close(cw_context *me, cw_ptr base) {
    struct host *host = host_of(me);
    struct step *step = host->step;
    struct lookup found = space_look_up(host, base);
    CW_TRY(rule_ipc_close(&found.facts, base, &me->refusal));
    streams_await_release(host, CW_DEVICE, 0);
    if (!host_phase(host)) {
        return CW_OK;
    }
    if (--found.mapping.opens > 0) {
        arena_replace(host, &found.mapping);
        return CW_OK;
    }
    STEP_SAY(step, STORY_STEP, "unmaps %s", phrase_of_allocation(&found.facts.allocation).text);
    lifetime_end(step, lifetime_of_mapping(host, &found.mapping));
    count_importer(host, &found.mapping, false);
    peer_link_give_back(host, model_gpu(step->model, found.facts.allocation.owner));
    arena_remove(host, base);
    return CW_OK;
}

cw_status simulate_ipc_export_event(cw_context *me, cw_event event, cw_ipc_handle *handle) {
    const struct handle found = handle_load(host_of(me), event);
    CW_TRY(rule_event_handle(found.kind == HANDLE_EVENT, &me->refusal));
    CW_TRY(rule_ipc_export_event(found.flags, found.event_rank != me->rank, &me->refusal));
    write_token((struct token){.magic = EVENT_MAGIC, .rank = me->rank, .identity = found.event},
                handle);
    return CW_OK;
}

cw_status simulate_ipc_open_event(cw_context *me, const cw_ipc_handle *handle, cw_event *event) {
    struct host *host = host_of(me);
    struct step *step = host->step;
    struct token token;
    CW_TRY(read_token(host, handle, EVENT_MAGIC, &token));
    const slot_id lifetime = lifetime_slot(step, LIFETIME_EVENT, token.rank, token.identity, 0);
    CW_TRY(rule_ipc_event_use(token.rank, lifetime_has_ended(step, lifetime), &me->refusal));
    CW_TRY(host_inject_fault(host, FAULT_IN_IPC_OPEN));
    *event = handle_next(host);
    handle_store(host, *event,
                 &(struct handle){.kind = HANDLE_EVENT,
                                  .flags = CW_EVENT_INTERPROCESS | CW_EVENT_DISABLE_TIMING,
                                  .event_rank = token.rank,
                                  .event = token.identity});
    return CW_OK;
}
