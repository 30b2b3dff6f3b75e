/* What the driver answers about chunks and their mappings. */
#include "harness/litmus/fixture.h"
#include "harness/litmus/groups.h"

/* Of two granules, so that half of one is a size that could be right. */
#define CHUNK (2 * CW_GRANULARITY)

static const struct litmus_memory_calls *driver(const cw_context *me) {
    return fixture_driver(me)->memory;
}

static cw_status allow(cw_context *me, cw_ptr address, uint64_t size, cw_access access) {
    int device = 0;
    CW_TRY(fixture_driver(me)->device_get(me, &device));
    return driver(me)->vmm_set_access(me, address, size, device, access);
}

static cw_status map_new(cw_context *me, cw_ptr address) {
    cw_vmm_chunk chunk = 0;
    CW_TRY(driver(me)->vmm_create(me, CHUNK, 0, &chunk));
    CW_TRY(driver(me)->vmm_map(me, address, CHUNK, chunk));
    return driver(me)->vmm_release(me, chunk);
}

/* Two chunks are mapped, with no access set, and a third would fit after them. */
static cw_status run(cw_context *me, struct fixture *fixture) {
    cw_ptr address = 0;
    CW_TRY(driver(me)->vmm_reserve(me, 3 * CHUNK, &address));
    CW_TRY(map_new(me, address));
    CW_TRY(map_new(me, address + CHUNK));
    CW_TRY(fixture_ask(me, fixture, address));
    CW_TRY(cw_device_synchronize(me));
    CW_TRY(driver(me)->vmm_unmap(me, address, 2 * CHUNK));
    return driver(me)->vmm_address_free(me, address, 3 * CHUNK);
}

static cw_status vmm_create_odd_size(cw_context *me, struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    return fixture_report_status(me, fixture, driver(me)->vmm_create(me, CW_MIB, 0, &chunk));
}

static cw_status vmm_release_again(cw_context *me, struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    CW_TRY(driver(me)->vmm_create(me, CHUNK, 0, &chunk));
    CW_TRY(driver(me)->vmm_release(me, chunk));
    return fixture_report_status(me, fixture, driver(me)->vmm_release(me, chunk));
}

static cw_status vmm_retain_plain(cw_context *me, struct fixture *fixture) {
    cw_vmm_chunk chunk = 0;
    return fixture_report_status(me, fixture, driver(me)->vmm_retain(me, fixture->source, &chunk));
}

static cw_status copy_through(cw_context *me, const struct fixture *fixture, cw_ptr middle) {
    CW_TRY(fixture_driver(me)->copy(me, middle - 1, fixture->source, 2));
    CW_TRY(fixture_driver(me)->copy(me, fixture->peeked, middle, 1));
    return fixture_report_peeked(me, fixture);
}

static cw_status use_released(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    CW_TRY(allow(me, address, CHUNK, CW_ACCESS_READ_WRITE));
    return copy_through(me, fixture, address + 1);
}

static cw_status copy_across(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    CW_TRY(allow(me, address, 2 * CHUNK, CW_ACCESS_READ_WRITE));
    return copy_through(me, fixture, address + CHUNK);
}

static cw_status copy_from(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    return fixture_report_status(me, fixture,
                                 fixture_driver(me)->copy(me, fixture->pinned, address, 1));
}

static cw_status copy_to_read_only(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    CW_TRY(allow(me, address, CHUNK, CW_ACCESS_READ));
    return fixture_report_status(me, fixture,
                                 fixture_driver(me)->copy(me, address, fixture->pinned, 1));
}

static cw_status allow_writes_only(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    const unsigned writes_only = CW_ACCESS_READ_WRITE & ~(unsigned)CW_ACCESS_READ;
    return fixture_report_status(me, fixture, allow(me, address, CHUNK, (cw_access)writes_only));
}

static cw_status free_range(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    return fixture_report_status(me, fixture, driver(me)->vmm_address_free(me, address, 3 * CHUNK));
}

static cw_status free_memory(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    return fixture_report_status(me, fixture, fixture_driver(me)->release(me, address));
}

static cw_status unmap_half(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    return fixture_report_status(me, fixture, driver(me)->vmm_unmap(me, address, CHUNK / 2));
}

static cw_status report_map(cw_context *me, const struct fixture *fixture, cw_ptr address,
                            uint64_t size) {
    cw_vmm_chunk chunk = 0;
    CW_TRY(driver(me)->vmm_create(me, CHUNK, 0, &chunk));
    CW_TRY(fixture_report_status(me, fixture, driver(me)->vmm_map(me, address, size, chunk)));
    return driver(me)->vmm_release(me, chunk);
}

static cw_status map_over(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    return report_map(me, fixture, address, CHUNK);
}

static cw_status map_half(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    return report_map(me, fixture, address + 2 * CHUNK, CHUNK / 2);
}

static cw_status remap_held(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    const cw_ptr third = address + 2 * CHUNK;
    CW_TRY(fixture_hold(me, fixture, fixture->first));
    CW_TRY(map_new(me, third));
    CW_TRY(allow(me, third, CHUNK, CW_ACCESS_READ_WRITE));
    return fixture_report_wait(me, fixture, driver(me)->vmm_unmap(me, third, CHUNK));
}

static cw_status query(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    CW_TRY(allow(me, address, CHUNK, CW_ACCESS_READ_WRITE));
    return fixture_report_memory(me, fixture, address);
}

static cw_status query_range(cw_context *me, const struct fixture *fixture, cw_ptr address) {
    cw_allocation range = {0};
    CW_TRY(allow(me, address, 2 * CHUNK, CW_ACCESS_READ_WRITE));
    CW_TRY(fixture_driver(me)->pointer_query(me, address + CHUNK + 1, &range));
    const bool is_chunk = range.base == address + CHUNK && range.size == CHUNK;
    return fixture_report(me, fixture, is_chunk ? "one chunk" : "more");
}

static const struct litmus_test tests[] = {
    {.name = "vmm-create-odd-size",
     .rule = "The size of a chunk is a multiple of 2 MiB",
     ONLY_STATUS(1),
     .run = vmm_create_odd_size},
    {.name = "vmm-release-again",
     .rule = "A handle cannot be released more often than it was given",
     ONLY_STATUS(1),
     .run = vmm_release_again},
    {.name = "vmm-retain-plain",
     .rule = "Only mapped chunks have a handle to retain",
     ONLY_STATUS(1),
     .run = vmm_retain_plain},
    {.name = "vmm-release-mapped",
     .rule = "A mapping stays usable after its handle is released",
     ONLY_NEW,
     ASKS(run, use_released)},
    {.name = "vmm-copy-across",
     .rule = "A copy may run from one mapping into the next",
     ONLY_NEW,
     ASKS(run, copy_across)},
    {.name = "vmm-copy-without-access",
     .rule = "A copy cannot read a mapping that has no access set",
     ONLY_STATUS(1),
     ASKS(run, copy_from)},
    {.name = "vmm-copy-to-read-only",
     .rule = "A copy cannot write to a mapping that is read-only",
     ONLY_STATUS(1),
     ASKS(run, copy_to_read_only)},
    {.name = "vmm-access-unknown",
     .rule = "A mapping cannot be write-only",
     ONLY_STATUS(1),
     ASKS(run, allow_writes_only)},
    {.name = "vmm-free-mapped-range",
     .rule = "A reservation cannot be freed while a chunk is mapped in it",
     ONLY_STATUS(1),
     ASKS(run, free_range)},
    {.name = "vmm-free",
     .rule = "A mapping cannot be freed as an allocation is",
     ONLY_STATUS(1),
     ASKS(run, free_memory)},
    {.name = "vmm-unmap-half",
     .rule = "A mapping is unmapped whole",
     ONLY_STATUS(1),
     ASKS(run, unmap_half)},
    {.name = "vmm-map-over-mapping",
     .rule = "Mappings cannot overlap",
     ONLY_STATUS(1),
     ASKS(run, map_over)},
    {.name = "vmm-map-part",
     .rule = "A chunk is mapped whole",
     ONLY_STATUS(801),
     ASKS(run, map_half)},
    {.name = "vmm-unmap-waits",
     .rule = "Mapping, setting access and unmapping wait for no stream",
     ONLY_RETURNS,
     ASKS(run, remap_held)},
    {.name = "vmm-query", .rule = "A mapping is device memory", ONLY_DEVICE, ASKS(run, query)},
    {.name = "vmm-range",
     .rule = "The range around an address is one chunk",
     .allowed = CW_NAMES("one chunk"),
     .forbidden = "more",
     ASKS(run, query_range)},
    {.name = "vmm-legacy-export",
     .rule = "A mapping has no legacy handle",
     ONLY_STATUS(1),
     ASKS(run, fixture_report_export)},
    {.name = "vmm-sync-memops",
     .rule = "SYNC_MEMOPS cannot be set on a mapping",
     ONLY_STATUS(801),
     ASKS(run, fixture_report_sync_memops)},
    {0},
};

const struct litmus_group litmus_vmm = {
    .name = "vmm",
    .source = "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__VA.html",
    .tests = tests,
};
