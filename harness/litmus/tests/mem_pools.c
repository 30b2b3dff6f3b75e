/* Stream-ordered allocation. */
#include "harness/litmus/fixture.h"
#include "harness/litmus/groups.h"

static const struct litmus_memory_calls *driver(const cw_context *me) {
    return fixture_driver(me)->memory;
}

static cw_status run(cw_context *me, struct fixture *fixture) {
    cw_ptr address = 0;
    CW_TRY(driver(me)->alloc_async(me, CW_DEFAULT_MEM_POOL, fixture->bytes, CW_DEFAULT_STREAM,
                                   &address));
    CW_TRY(cw_device_synchronize(me));
    CW_TRY(fixture_ask(me, fixture, address));
    return driver(me)->free_async(me, address, CW_DEFAULT_STREAM);
}

static cw_status pool_destroy_default(cw_context *me, struct fixture *fixture) {
    return fixture_report_status(me, fixture,
                                 driver(me)->mem_pool_destroy(me, CW_DEFAULT_MEM_POOL));
}

static cw_status pool_revoke_own(cw_context *me, struct fixture *fixture) {
    int device = 0;
    CW_TRY(fixture_driver(me)->device_get(me, &device));
    return fixture_report_status(
        me, fixture,
        driver(me)->mem_pool_set_access(me, CW_DEFAULT_MEM_POOL, device, CW_ACCESS_NONE));
}

static cw_status pool_free_again(cw_context *me, struct fixture *fixture) {
    cw_ptr address = 0;
    CW_TRY(driver(me)->alloc_async(me, CW_DEFAULT_MEM_POOL, fixture->bytes, CW_DEFAULT_STREAM,
                                   &address));
    CW_TRY(driver(me)->free_async(me, address, CW_DEFAULT_STREAM));
    return fixture_report_status(me, fixture,
                                 driver(me)->free_async(me, address, CW_DEFAULT_STREAM));
}

/* The pool is new, so that it has no other memory to give. */
static cw_status allocate_behind_free(cw_context *me, const struct fixture *fixture,
                                      cw_stream stream) {
    cw_mem_pool pool = 0;
    cw_ptr freed = 0;
    cw_ptr next = 0;
    CW_TRY(cw_mem_pool_create(me, 0, &pool));
    CW_TRY(cw_alloc_async(me, pool, fixture->bytes, fixture->first, &freed));
    CW_TRY(fixture_hold(me, fixture, fixture->first));
    CW_TRY(cw_free_async(me, freed, fixture->first));
    CW_TRY(cw_alloc_async(me, pool, fixture->bytes, stream, &next));
    CW_TRY(fixture_release(me, fixture));
    CW_TRY(cw_free_async(me, next, stream));
    CW_TRY(cw_mem_pool_destroy(me, pool));
    return fixture_report(me, fixture, next == freed ? "same address" : "new address");
}

static cw_status pool_reuse_same_stream(cw_context *me, struct fixture *fixture) {
    return allocate_behind_free(me, fixture, fixture->first);
}

static cw_status pool_reuse_other_stream(cw_context *me, struct fixture *fixture) {
    return allocate_behind_free(me, fixture, fixture->second);
}

static cw_status pool_free_waits(cw_context *me, struct fixture *fixture) {
    cw_ptr queued = 0;
    cw_ptr at_once = 0;
    CW_TRY(cw_alloc_async(me, CW_DEFAULT_MEM_POOL, fixture->bytes, fixture->first, &queued));
    CW_TRY(cw_alloc_async(me, CW_DEFAULT_MEM_POOL, fixture->bytes, fixture->first, &at_once));
    CW_TRY(cw_stream_synchronize(me, fixture->first));
    CW_TRY(fixture_hold(me, fixture, fixture->first));
    CW_TRY(cw_free_async(me, queued, fixture->first));
    return fixture_report_wait(me, fixture, cw_free(me, at_once));
}

static const struct litmus_test tests[] = {
    {.name = "pool-destroy-default",
     .rule = "A default pool cannot be destroyed",
     ONLY_STATUS(1),
     .run = pool_destroy_default},
    {.name = "pool-revoke-own",
     .rule = "A pool's own GPU keeps its access",
     ONLY_STATUS(101),
     .run = pool_revoke_own},
    {.name = "pool-free-again",
     .rule = "An allocation whose free is queued cannot be freed again",
     ONLY_STATUS(1),
     .run = pool_free_again},
    {.name = "pool-reuse-same-stream",
     .rule = "While a free is queued, the same stream gets that address again",
     .allowed = CW_NAMES("same address"),
     .forbidden = "new address",
     .run = pool_reuse_same_stream},
    {.name = "pool-reuse-other-stream",
     .rule = "Another stream does not",
     .allowed = CW_NAMES("new address"),
     .forbidden = "same address",
     .run = pool_reuse_other_stream},
    {.name = "pool-free-waits",
     .rule = "Freeing pool memory waits for no stream, whichever call does it",
     ONLY_RETURNS,
     .run = pool_free_waits},
    {.name = "pool-query",
     .rule = "Pool memory is device memory",
     ONLY_DEVICE,
     ASKS(run, fixture_report_memory)},
    {.name = "pool-legacy-export",
     .rule = "Pool memory has no legacy handle",
     ONLY_STATUS(1),
     ASKS(run, fixture_report_export)},
    {.name = "pool-sync-memops",
     .rule = "SYNC_MEMOPS can be set on pool memory",
     ONLY_SUCCESS,
     ASKS(run, fixture_report_sync_memops)},
    {0},
};

const struct litmus_group litmus_mem_pools = {
    .name = "pools",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__MALLOC__ASYNC.html",
    .tests = tests,
};
