/* Descriptors and fabric handles of chunks and pools. */
#include "harness/litmus/fixture.h"
#include "harness/litmus/groups.h"

static const struct litmus_memory_calls *driver(const cw_context *me) {
    return fixture_driver(me)->memory;
}

static cw_status create_for_fabric(cw_context *me, struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    const cw_status status = driver(me)->vmm_create(me, CW_GRANULARITY, CW_HANDLE_FABRIC, &chunk);
    CW_TRY(fixture_report_status(me, fixture, status));
    return status == CW_OK ? driver(me)->vmm_release(me, chunk) : CW_OK;
}

static cw_status vmm_export_other_type(cw_context *me, struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    cw_shareable shareable = {0};
    CW_TRY(driver(me)->vmm_create(me, CW_GRANULARITY, 0, &chunk));
    CW_TRY(fixture_report_status(
        me, fixture, driver(me)->vmm_export(me, chunk, CW_HANDLE_DESCRIPTOR, &shareable)));
    return driver(me)->vmm_release(me, chunk);
}

static cw_status vmm_import_made_up(cw_context *me, struct fixture *fixture) {
    const cw_shareable shareable = {.type = CW_HANDLE_FABRIC};
    cw_vmm_chunk chunk = 0;
    return fixture_report_status(me, fixture, driver(me)->vmm_import(me, &shareable, &chunk));
}

static cw_status vmm_import_released(cw_context *me, struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    cw_shareable shareable = {0};
    CW_TRY(driver(me)->vmm_create(me, CW_GRANULARITY, CW_HANDLE_FABRIC, &chunk));
    CW_TRY(driver(me)->vmm_export(me, chunk, CW_HANDLE_FABRIC, &shareable));
    CW_TRY(driver(me)->vmm_release(me, chunk));
    return fixture_report_status(me, fixture, driver(me)->vmm_import(me, &shareable, &chunk));
}

/* Rank 0 writes NEW to its view of some memory, and then rank 1 reads its own. */
static cw_status pass_byte(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    if (cw_rank(me) == 0) {
        CW_TRY(cw_memset_async(me, address, NEW, 1, fixture->first));
        CW_TRY(cw_stream_synchronize(me, fixture->first));
    }
    CW_TRY(cw_barrier(me, CW_WORLD));
    if (cw_rank(me) == 0) {
        return CW_OK;
    }
    CW_TRY(cw_copy_async(me, fixture->peeked, address, 1, fixture->first));
    return fixture_report_peeked(me, fixture);
}

static cw_status vmm_import(cw_context *me, struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    cw_shareable shareable = {0};
    cw_ptr address = 0;
    if (cw_rank(me) == 0) {
        CW_TRY(cw_vmm_create(me, CW_GRANULARITY, CW_HANDLE_DESCRIPTOR, &chunk));
        CW_TRY(cw_vmm_export(me, chunk, CW_HANDLE_DESCRIPTOR, &shareable));
    }
    CW_TRY(fixture_broadcast(me, &shareable, sizeof shareable));
    if (cw_rank(me) == 1) {
        CW_TRY(cw_vmm_import(me, &shareable, &chunk));
    }
    CW_TRY(fixture_map(me, chunk, &address));
    CW_TRY(pass_byte(me, fixture, address));
    return fixture_unmap(me, chunk, address);
}

static cw_status pool_export_default(cw_context *me, struct fixture *fixture) {
    cw_shareable shareable = {0};
    return fixture_report_status(
        me, fixture,
        driver(me)->mem_pool_export(me, CW_DEFAULT_MEM_POOL, CW_HANDLE_DESCRIPTOR, &shareable));
}

static cw_status pool_alloc_imported(cw_context *me, struct fixture *fixture) {
    cw_mem_pool pool = 0;
    cw_mem_pool imported = 0;
    cw_shareable shareable = {0};
    cw_ptr address = 0;
    CW_TRY(driver(me)->mem_pool_create(me, CW_HANDLE_DESCRIPTOR, &pool));
    CW_TRY(driver(me)->mem_pool_export(me, pool, CW_HANDLE_DESCRIPTOR, &shareable));
    CW_TRY(driver(me)->mem_pool_import(me, &shareable, &imported));
    CW_TRY(fixture_report_status(
        me, fixture, driver(me)->alloc_async(me, imported, 1, CW_DEFAULT_STREAM, &address)));
    CW_TRY(driver(me)->mem_pool_destroy(me, imported));
    return driver(me)->mem_pool_destroy(me, pool);
}

static cw_status pool_import(cw_context *me, struct fixture *fixture) {
    struct {
        cw_shareable pool;
        cw_mem_pool_pointer pointer;
    } shared = {0};
    cw_mem_pool pool = 0;
    cw_ptr address = 0;
    if (cw_rank(me) == 0) {
        CW_TRY(cw_mem_pool_create(me, CW_HANDLE_DESCRIPTOR, &pool));
        CW_TRY(cw_mem_pool_export(me, pool, CW_HANDLE_DESCRIPTOR, &shared.pool));
        CW_TRY(cw_alloc_async(me, pool, 1, fixture->first, &address));
        CW_TRY(cw_mem_pool_export_pointer(me, address, &shared.pointer));
    }
    CW_TRY(fixture_broadcast(me, &shared, sizeof shared));
    if (cw_rank(me) == 1) {
        CW_TRY(cw_mem_pool_import(me, &shared.pool, &pool));
        CW_TRY(cw_mem_pool_import_pointer(me, pool, &shared.pointer, &address));
    }
    CW_TRY(pass_byte(me, fixture, address));
    /* The copies needed no grant, but one to the pool's own GPU must not be refused. */
    int device = 0;
    CW_TRY(cw_device_get(me, &device));
    CW_TRY(cw_mem_pool_set_access(me, pool, device, CW_ACCESS_READ_WRITE));
    for (int rank = 1; rank >= 0; rank--) {
        if (cw_rank(me) == rank) {
            CW_TRY(cw_free(me, address));
            CW_TRY(cw_mem_pool_destroy(me, pool));
        }
        CW_TRY(cw_barrier(me, CW_WORLD));
    }
    return CW_OK;
}

static const struct litmus_test tests[] = {
    {.name = "vmm-fabric-create",
     .rule = "A node of a fabric can make chunks for fabric handles",
     ONLY_SUCCESS,
     .needs = LITMUS_FABRIC,
     DOCUMENTED,
     .run = create_for_fabric},
    {.name = "vmm-fabric-outside",
     .rule = "No other node can",
     ONLY_STATUS(800),
     .needs = LITMUS_NO_FABRIC,
     .run = create_for_fabric},
    {.name = "vmm-export-other-type",
     .rule = "A chunk is exported only as a type that it was created for",
     ONLY_STATUS(1),
     .run = vmm_export_other_type},
    {.name = "vmm-import-made-up",
     .rule = "A fabric handle that no export gave is refused",
     ONLY_STATUS(1),
     .needs = LITMUS_FABRIC,
     DOCUMENTED,
     .run = vmm_import_made_up},
    {.name = "vmm-import-released",
     .rule = "A fabric handle does not keep its chunk",
     ONLY_STATUS(1),
     .needs = LITMUS_FABRIC,
     DOCUMENTED,
     .run = vmm_import_released},
    {.name = "vmm-import",
     .rule = "An import is the same memory as the chunk that was exported",
     ONLY_NEW,
     .needs = LITMUS_TWO_RANKS,
     .run = vmm_import},
    {.name = "pool-export-default",
     .rule = "A default pool cannot be exported",
     ONLY_STATUS(1),
     .run = pool_export_default},
    {.name = "pool-alloc-imported",
     .rule = "Nothing can be allocated from an imported pool",
     ONLY_STATUS(1),
     .run = pool_alloc_imported},
    {.name = "pool-import",
     .rule = "An imported pointer is the same memory as the allocation",
     ONLY_NEW,
     .needs = LITMUS_TWO_RANKS,
     .run = pool_import},
    {0},
};

const struct litmus_group litmus_sharing = {
    .name = "sharing",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__VA.html",
    .tests = tests,
};
