/* Stream-ordered allocation. */
#include "harness/rules/mem_pools.h"

#include "harness/rules/sharing.h"
#include "real/rank/calls/calls.h"
#include "real/rank/process/faults.h"
#include "real/rank/process/pools.h"

#include <string.h>

static const struct memory_calls *calls_of(cw_context *me) {
    return process_of(me)->adapter->memory;
}

static cw_mem_pool add_pool(cw_context *me, struct mem_pool pool) {
    GArray *pools = rank_of(me)->allocations.mem_pools;
    pool.origin = process_origin(process_of(me));
    g_array_append_val(pools, pool);
    return pools->len - 1;
}

static cw_status find_pool(cw_context *me, cw_mem_pool handle, struct mem_pool **pool) {
    GArray *pools = rank_of(me)->allocations.mem_pools;
    *pool = &g_array_index(pools, struct mem_pool, handle < pools->len ? handle : 0);
    return rule_mem_pool_handle(handle < pools->len && !(*pool)->is_destroyed, &me->refusal);
}

cw_status real_mem_pool_create(cw_context *me, unsigned handle_types, cw_mem_pool *pool) {
    struct mem_pool made = {.creator = me->rank, .handle_types = handle_types, .has_access = true};
    CW_TRY(shareable_require_types(process_of(me), handle_types));
    CW_TRY(shareable_require_permission(calls_of(me)->pool_create(handle_types, &made.native)));
    if (handle_types != 0) {
        made.shared.record = exports_add(process_of(me), EXPORT_SHAREABLE, &(cw_ipc_handle){0});
    }
    *pool = add_pool(me, made);
    return CW_OK;
}

cw_status real_mem_pool_destroy(cw_context *me, cw_mem_pool pool) {
    struct mem_pool *found = NULL;
    CW_TRY(find_pool(me, pool, &found));
    CW_TRY(calls_of(me)->pool_destroy(found->native));
    shared_withdraw(&found->shared);
    found->is_destroyed = true;
    return CW_OK;
}

cw_status real_alloc_async(cw_context *me, cw_mem_pool pool, uint64_t size, cw_stream stream,
                           cw_ptr *address) {
    struct rank *rank = rank_of(me);
    struct mem_pool *source = NULL;
    struct stream *queue = NULL;
    CW_TRY(find_pool(me, pool, &source));
    CW_TRY(streams_find(rank->streams, stream, &queue));
    CW_TRY(rule_mem_pool_alloc(source->is_import, &me->refusal));
    if (size == 0) {
        return CW_OK;
    }
    CW_TRY(faults_inject(&rank->process, FAULT_IN_ALLOC));
    CW_TRY(pools_take(&rank->process, POOL_DEVICE, size));
    const struct work work = {
        .kind = WORK_ALLOCATE, .site = me->site, .allocation = {source->native, size, address}};
    const cw_status status = streams_enqueue(rank->streams, queue, &work);
    if (status != CW_OK) {
        pools_give_back(&rank->process, POOL_DEVICE, me->rank, size);
        return status;
    }
    const struct allocation_facts facts = {.role = ALLOCATION_PLAIN,
                                           .memory = CW_DEVICE,
                                           .owner = me->rank,
                                           .size = size,
                                           .kind = CW_POOL,
                                           .handle_types = source->handle_types};
    address_map_add(rank->addresses, &(struct area){.facts = {facts, *address, false},
                                                    .mem_pool = pool,
                                                    .rights.of_user = CW_ACCESS_READ_WRITE});
    return CW_OK;
}

cw_status real_free_async(cw_context *me, cw_ptr address, cw_stream stream) {
    struct rank *rank = rank_of(me);
    struct stream *queue = NULL;
    CW_TRY(streams_find(rank->streams, stream, &queue));
    struct area *area = address_map_find(rank->addresses, address);
    CW_TRY(rule_free_async(&area->facts, address, false, &me->refusal));
    nic_revoke(rank->nic, address, area->facts.allocation.size);
    CW_TRY(streams_enqueue(rank->streams, queue,
                           &(struct work){.kind = WORK_FREE, .site = me->site, .freed = address}));
    allocations_leave_pool(&rank->allocations, area, true);
    return CW_OK;
}

cw_status real_mem_pool_set_access(cw_context *me, cw_mem_pool pool, int device, cw_access access) {
    struct rank *rank = rank_of(me);
    struct mem_pool *found = NULL;
    struct grantee grantee;
    CW_TRY(find_pool(me, pool, &found));
    CW_TRY(grantee_of_device(&rank->process, rank->gpus, device, found->creator, &grantee));
    CW_TRY(rule_mem_pool_grant(&grantee.peers, grantee.is_home, access, &me->refusal));
    /* GPUs of the scenario may share a real one, and the pool's own keeps its access. */
    const bool is_pools_own = process_shares_node(&rank->process, found->creator) &&
                              grantee.native == gpus_native_number(rank->gpus, grantee.peers.peer);
    CW_TRY(calls_of(me)->pool_set_access(found->native, grantee.native,
                                         is_pools_own ? CW_ACCESS_READ_WRITE : access));
    if (!grantee.is_own || grantee.is_home) {
        return CW_OK;
    }
    found->has_access = access != CW_ACCESS_NONE;
    for (guint i = 0; i < rank->addresses->areas->len; i++) {
        struct area *area = rank->addresses->areas->pdata[i];
        if (area->mem_pool == pool) {
            address_map_set_rights(rank->addresses, area, (struct chunk_rights){.of_user = access});
        }
    }
    return CW_OK;
}

cw_status real_mem_pool_export(cw_context *me, cw_mem_pool pool, cw_handle_type type,
                               cw_shareable *shareable) {
    struct mem_pool *found = NULL;
    CW_TRY(find_pool(me, pool, &found));
    CW_TRY(rule_export(found->handle_types, type, &me->refusal));
    const struct share *share = shared_as_type(&found->shared, type);
    if (share->kind == 0) {
        union device_shareable native = {0};
        CW_TRY(calls_of(me)->pool_export(found->native, type, &native));
        share_fill(process_of(me), &found->shared,
                   (struct share){.kind = SHARE_OF_POOL, .type = (uint8_t)type},
                   &(struct allocation_facts){0}, &native);
    }
    shareable_offer(share, 0, shareable);
    return CW_OK;
}

cw_status real_mem_pool_import(cw_context *me, const cw_shareable *shareable, cw_mem_pool *pool) {
    struct rank_process *self = process_of(me);
    struct share share;
    union device_shareable native;
    CW_TRY(shareable_open(self, shareable, SHARE_OF_POOL, &share, &native));
    struct mem_pool imported = {.creator = share.owner,
                                .is_import = true,
                                .has_access =
                                    process_shares_node(self, share.owner) &&
                                    process_place(self, share.owner)->gpu == process_gpu(self),
                                .creator_record = share.record};
    const cw_status status = calls_of(me)->pool_import(&native, share.type, &imported.native);
    shareable_close(&share, &native);
    CW_TRY(shareable_require_permission(status));
    *pool = add_pool(me, imported);
    return CW_OK;
}

cw_status real_mem_pool_export_pointer(cw_context *me, cw_ptr address,
                                       cw_mem_pool_pointer *pointer) {
    struct rank_process *self = process_of(me);
    struct area *area = address_map_find(rank_of(me)->addresses, address);
    CW_TRY(rule_mem_pool_export_pointer(&area->facts, &me->refusal));
    const struct mem_pool *pool =
        &g_array_index(rank_of(me)->allocations.mem_pools, struct mem_pool, area->mem_pool);
    union device_shareable native = {0};
    CW_TRY(calls_of(me)->pool_export_pointer(area->facts.base, &native));
    struct shared_as shared = {.record = area->export};
    share_fill(self, &shared,
               (struct share){.kind = SHARE_OF_POINTER,
                              .granules = exports_offset(self, pool->shared.record)},
               &area->facts.allocation, &native);
    area->export = shared.record;
    pointer->base = area->facts.base;
    pointer->size = area->facts.allocation.size;
    memcpy(pointer->bytes, shared_as_type(&shared, 0), sizeof pointer->bytes);
    return CW_OK;
}

cw_status real_mem_pool_import_pointer(cw_context *me, cw_mem_pool pool,
                                       const cw_mem_pool_pointer *pointer, cw_ptr *base) {
    struct rank_process *self = process_of(me);
    struct mem_pool *found = NULL;
    struct share share;
    CW_TRY(find_pool(me, pool, &found));
    CW_TRY(rule_mem_pool_import_pointer(share_unpack(pointer->bytes, SHARE_OF_POINTER, &share) &&
                                            found->is_import && share.owner == found->creator &&
                                            share.granules == found->creator_record,
                                        &me->refusal));
    struct export *record = share_record(self, &share, CW_POOL);
    CW_TRY(rule_mem_pool_import_is_allocated(record->freed, &me->refusal));
    CW_TRY(faults_inject(self, FAULT_IN_IPC_OPEN));
    CW_TRY(calls_of(me)->pool_import_pointer(found->native, &share.native, base));
    record->users++;
    address_map_add(rank_of(me)->addresses,
                    &(struct area){.facts = {record->allocation, *base, true},
                                   .export = record,
                                   .origin = process_origin(self),
                                   .mem_pool = pool,
                                   .rights.of_user =
                                       found->has_access ? CW_ACCESS_READ_WRITE : CW_ACCESS_NONE});
    return CW_OK;
}
