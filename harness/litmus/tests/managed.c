/* Managed memory. */
#include "harness/litmus/fixture.h"
#include "harness/litmus/groups.h"

static cw_status run(cw_context *me, struct fixture *fixture) {
    cw_ptr address = 0;
    CW_TRY(fixture_driver(me)->alloc(me, CW_MANAGED, fixture->bytes, &address));
    CW_TRY(fixture_ask(me, fixture, address));
    CW_TRY(cw_device_synchronize(me));
    return fixture_driver(me)->release(me, address);
}

static cw_status copy_held(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    CW_TRY(fixture_hold(me, fixture, CW_DEFAULT_STREAM));
    return fixture_report_wait(
        me, fixture, fixture_driver(me)->copy(me, address, fixture->source, fixture->bytes));
}

static cw_status memset_held(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    CW_TRY(fixture_hold(me, fixture, CW_DEFAULT_STREAM));
    return fixture_report_wait(me, fixture,
                               fixture_driver(me)->set_bytes(me, address, NEW, fixture->bytes));
}

static const struct litmus_test tests[] = {
    {.name = "managed-query",
     .rule = "Managed memory is device memory",
     ONLY_DEVICE,
     ASKS(run, fixture_report_memory)},
    {.name = "managed-legacy-export",
     .rule = "Managed memory has no legacy handle",
     ONLY_STATUS(1),
     ASKS(run, fixture_report_export)},
    {.name = "managed-sync-memops",
     .rule = "SYNC_MEMOPS can be set on managed memory",
     ONLY_SUCCESS,
     ASKS(run, fixture_report_sync_memops)},
    {.name = "managed-copy",
     .rule = "A blocking copy from device to managed memory is complete",
     ONLY_WAITS,
     ASKS(run, copy_held)},
    {.name = "managed-memset",
     .rule = "A blocking memset of managed memory is complete",
     ONLY_WAITS,
     ASKS(run, memset_held)},
    {0},
};

const struct litmus_group litmus_managed = {
    .name = "managed",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__UNIFIED.html",
    .tests = tests,
};
