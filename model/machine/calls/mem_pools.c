#include "model/machine/calls/mem_pools.h"

#include "harness/rules/mem_pools.h"
#include "harness/rules/sharing.h"
#include "model/machine/calls/allocation.h"
#include "model/machine/calls/functions.h"
#include "model/machine/calls/shareables.h"
#include "model/machine/host/handles.h"
#include "model/machine/memory/lifetimes.h"
#include "model/machine/memory/pools.h"
#include "model/machine/memory/stream_order.h"
#include "model/machine/streams/captures.h"

/* As a mapping's `freed_on`. */
#define FREED_BY_HOST UINT64_MAX

static void store_pool(struct host *host, cw_mem_pool handle, const struct mem_pool *pool) {
    step_store(host->step, host_slot(host, KEY_MEM_POOL, handle, 0), pool, sizeof *pool);
}

static cw_status find_pool(struct host *host, cw_mem_pool handle, struct mem_pool *pool) {
    *pool = (struct mem_pool){.creator = host_rank(host), .access = CW_ACCESS_READ_WRITE};
    if (handle == CW_DEFAULT_MEM_POOL) {
        return CW_OK;
    }
    step_load(host->step, host_slot(host, KEY_MEM_POOL, handle, 0), sizeof *pool, pool);
    return rule_mem_pool_handle(pool->identity != 0, host_why(host));
}

static slot_id lifetime_of_pool(struct step *step, int creator, uint64_t identity) {
    return lifetime_slot(step, LIFETIME_POOL, creator, identity, 0);
}

cw_status simulate_mem_pool_create(cw_context *me, unsigned handle_types, cw_mem_pool *pool) {
    struct host *host = host_of(me);
    CW_TRY(shareable_check_types(host, handle_types));
    CW_TRY(captures_allow_unsafe_call(host));
    *pool = handle_next(host);
    store_pool(host, *pool,
               &(struct mem_pool){.identity = handle_identity(*pool),
                                  .creator = me->rank,
                                  .handle_types = (uint8_t)handle_types,
                                  .access = CW_ACCESS_READ_WRITE});
    return CW_OK;
}

cw_status simulate_mem_pool_destroy(cw_context *me, cw_mem_pool pool) {
    struct host *host = host_of(me);
    struct mem_pool found;
    CW_TRY(find_pool(host, pool, &found));
    CW_TRY(captures_allow_unsafe_call(host));
    if (found.handle_types != 0) {
        lifetime_end(host->step, lifetime_of_pool(host->step, me->rank, found.identity));
    }
    store_pool(host, pool, &(struct mem_pool){0});
    return CW_OK;
}

static struct view view_of_whole(const struct mapping *mapping) {
    return (struct view){.object = mapping->object,
                         .block = mapping->size,
                         .pitch = mapping->size,
                         .memory = CW_DEVICE};
}

/* Null if there is none. */
static const struct mapping *find_reusable(struct host *host, cw_mem_pool pool, uint64_t size,
                                           cw_stream stream) {
    const struct mappings own = arena_mappings(host, arena_of_owner(host, host->owner));
    for (size_t i = 0; i < own.count; i++) {
        const struct mapping *old = &own.items[i];
        if (old->is_freed && old->handle == pool &&
            rule_mem_pool_reuses(size, old->size,
                                 old->freed_on == stream || old->freed_on == FREED_BY_HOST)) {
            return old;
        }
    }
    return NULL;
}

static cw_status obtain(struct host *host, cw_mem_pool pool, struct object object, cw_stream stream,
                        struct mapping *mapping) {
    struct step *step = host->step;
    const struct mapping *old = find_reusable(host, pool, object.size, stream);
    if (old == NULL) {
        CW_TRY(allocation_make(host, object, mapping));
        step_write(step, lifetime_of_object(step, mapping->object), true);
    } else {
        CW_TRY(pool_take(host, pool_of_object(step, old->object), old->object, old->size));
        *mapping = (struct mapping){.base = old->base,
                                    .size = old->size,
                                    .object = old->object,
                                    .generation = old->generation + 1};
    }
    mapping->handle = pool;
    arena_replace(host, mapping);
    return CW_OK;
}

cw_status simulate_alloc_async(cw_context *me, cw_mem_pool pool, uint64_t size, cw_stream stream,
                               cw_ptr *address) {
    struct host *host = host_of(me);
    struct mem_pool source;
    struct stream found;
    CW_TRY(find_pool(host, pool, &source));
    CW_TRY(stream_find(host, stream, &found));
    CW_TRY(rule_mem_pool_alloc(source.is_import, &me->refusal));
    if (size == 0) {
        return CW_OK;
    }
    CW_TRY(captures_allow_unsafe_call(host));
    CW_TRY(host_inject_fault(host, FAULT_IN_ALLOC));
    const struct object object = {.size = size,
                                  .memory = CW_DEVICE,
                                  .role = ALLOCATION_PLAIN,
                                  .kind = CW_POOL,
                                  .handle_types = source.handle_types};
    struct mapping mapping;
    CW_TRY(obtain(host, pool, object, stream, &mapping));
    stream_submit(
        host, &found,
        (struct work){.kind = WORK_ALLOCATE, .size = size, .to = view_of_whole(&mapping)});
    *address = mapping.base;
    return CW_OK;
}

void mem_pool_free(struct host *host, const struct lookup *found, const struct stream *stream) {
    struct step *step = host->step;
    struct mapping mapping = found->mapping;
    struct view whole = view_of_whole(&mapping);
    const slot_id importers =
        step_slot(step, KEY_IMPORTERS, found->facts.allocation.owner, mapping.object, 0);
    if (mapping.opens > 0) {
        whole.guard =
            lifetime_slot(step, LIFETIME_MAPPING, host_rank(host), mapping.object, mapping.base);
        step_tally(step, importers, -1);
    } else {
        pool_give_back(host, pool_of_object(step, mapping.object), mapping.size);
        if (!step_is_finalizing(step)) {
            step_warn_if_tallied(step, importers, rule_warning_of_mapped_free(ALLOCATION_PLAIN));
        }
    }
    mapping.is_freed = true;
    mapping.freed_on = stream != NULL ? stream->id : FREED_BY_HOST;
    arena_replace(host, &mapping);
    const uint32_t generation =
        mapping.opens > 0 && step_is_finalizing(step) ? GENERATION_AT_EXIT : mapping.generation;
    if (stream != NULL) {
        stream_submit(
            host, stream,
            (struct work){
                .kind = WORK_FREE, .value = generation, .size = mapping.size, .to = whole});
    } else {
        const struct accessor cpu = accessor_of_cpu(step);
        STEP_SAY(step, STORY_STEP, "frees %s", phrase_of_allocation(&found->facts.allocation).text);
        stream_order_free(&cpu, &whole, generation);
    }
}

static uint32_t arena_of_imports(const struct host *host, cw_mem_pool pool) {
    return arena_of_owner(host, host_owner_for(handle_identity(pool), CW_POOL));
}

cw_status simulate_mem_pool_set_access(cw_context *me, cw_mem_pool pool, int device,
                                       cw_access access) {
    struct host *host = host_of(me);
    struct mem_pool found;
    struct grantee grantee;
    CW_TRY(find_pool(host, pool, &found));
    CW_TRY(grantee_find(host, device, found.creator, &grantee));
    CW_TRY(rule_mem_pool_grant(&grantee.peers, grantee.is_home, access, &me->refusal));
    CW_TRY(captures_allow_unsafe_call(host));
    if (!grantee.is_own || grantee.is_home) {
        return CW_OK;
    }
    found.access = (uint16_t)access;
    store_pool(host, pool, &found);
    const struct mappings imports = arena_mappings(host, arena_of_imports(host, pool));
    for (size_t i = 0; i < imports.count; i++) {
        struct mapping mapping = imports.items[i];
        if (mapping.handle == pool && mapping.access != access) {
            const slot_id right =
                lifetimes_of_rights(host->step, REACH_OF_KERNEL, mapping.object, mapping.base)
                    .reading;
            (access == CW_ACCESS_NONE ? lifetime_end : lifetime_restart)(host->step, right);
            mapping.access = (uint8_t)access;
            arena_replace(host, &mapping);
        }
    }
    return CW_OK;
}

cw_status simulate_mem_pool_export(cw_context *me, cw_mem_pool pool, cw_handle_type type,
                                   cw_shareable *shareable) {
    struct mem_pool found;
    CW_TRY(find_pool(host_of(me), pool, &found));
    CW_TRY(rule_export(found.handle_types, type, &me->refusal));
    CW_TRY(captures_allow_unsafe_call(host_of(me)));
    return shareable_write(host_of(me),
                           (struct share){.kind = SHARE_OF_POOL,
                                          .type = type,
                                          .pool = found.identity,
                                          .object = {.rank = found.creator}},
                           found.handle_types, shareable);
}

cw_status simulate_mem_pool_import(cw_context *me, const cw_shareable *shareable,
                                   cw_mem_pool *pool) {
    struct host *host = host_of(me);
    struct step *step = host->step;
    struct share share;
    CW_TRY(shareable_read(host, shareable, SHARE_OF_POOL, &share));
    const int creator = share.object.rank;
    CW_TRY(rule_import_is_held(
        !lifetime_has_ended(step, lifetime_of_pool(step, creator, share.pool)), &me->refusal));
    CW_TRY(captures_allow_unsafe_call(host));
    CW_TRY(host_inject_fault(host, FAULT_IN_IPC_OPEN));
    const bool is_home = step->model->gpu_leaders[creator] == step->model->gpu_leaders[me->rank];
    *pool = handle_next(host);
    store_pool(host, *pool,
               &(struct mem_pool){.identity = share.pool,
                                  .creator = creator,
                                  .is_import = true,
                                  .access = is_home ? CW_ACCESS_READ_WRITE : CW_ACCESS_NONE,
                                  .site = call_site_here(step)});
    return CW_OK;
}

cw_status simulate_mem_pool_export_pointer(cw_context *me, cw_ptr address,
                                           cw_mem_pool_pointer *pointer) {
    const struct lookup found = space_look_up(host_of(me), address);
    const struct mapping *mapping = &found.mapping;
    CW_TRY(rule_mem_pool_export_pointer(&found.facts, &me->refusal));
    CW_TRY(captures_allow_unsafe_call(host_of(me)));
    pointer->base = mapping->base;
    pointer->size = mapping->size;
    share_write((struct share){.kind = SHARE_OF_POINTER,
                               .generation = mapping->generation,
                               .pool = handle_identity(mapping->handle),
                               .size = mapping->size,
                               .object = model_key(host_of(me)->step->model, mapping->object)},
                pointer->bytes);
    return CW_OK;
}

cw_status simulate_mem_pool_import_pointer(cw_context *me, cw_mem_pool pool,
                                           const cw_mem_pool_pointer *pointer, cw_ptr *base) {
    struct host *host = host_of(me);
    struct step *step = host->step;
    struct mem_pool found;
    struct share share;
    CW_TRY(find_pool(host, pool, &found));
    CW_TRY(rule_mem_pool_import_pointer(share_read(pointer->bytes, SHARE_OF_POINTER, &share) &&
                                            found.is_import && share.pool == found.identity &&
                                            share.object.rank == found.creator,
                                        &me->refusal));
    CW_TRY(captures_allow_unsafe_call(host));
    struct mapping mapping = {.size = share.size,
                              .object = step_slot_of(step, share.object),
                              .opens = 1,
                              .site = call_site_here(step),
                              .handle = pool,
                              .generation = share.generation,
                              .access = (uint8_t)found.access};
    step->origin.peer = found.creator;
    STEP_SAY(step, STORY_STEP, "imports %s", phrase_of_object(step->model, mapping.object).text);
    lifetime_use(step, SIDE_HOST, step->source.slot,
                 lifetime_of_generation(step, mapping.object, share.generation));
    CW_TRY(host_inject_fault(host, FAULT_IN_IPC_OPEN));
    if (!arena_add(host, arena_of_imports(host, pool), false, &mapping)) {
        step_give_up(step, "the imports of one pool outgrow their address range");
    }
    step_tally(step, step_slot(step, KEY_IMPORTERS, found.creator, mapping.object, 0), 1);
    *base = mapping.base;
    return CW_OK;
}
