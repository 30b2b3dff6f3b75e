/* Stream-ordered allocation. A pool holds no memory in reserve, so it is little more than a name.
 */
#include "exec/driver/shareables.h"

#include <stdatomic.h>
#include <string.h>

enum { DEVICES_MAX = 64, POOLS_MAX = 1024, REUSE_POLICIES = 3 };

struct CUmemPoolHandle_st {
    _Atomic bool exists;
    int device; /* -1 for an import from a GPU that is hidden */
    int gpu;
    uint32_t handle_types;
    bool is_import;
    struct wire_export source; /* of an import */
    _Atomic uint64_t peers;    /* a bit for each device that may reach its memory */
    _Atomic uint64_t release_threshold;
    _Atomic uint64_t most_used;
    _Atomic bool forbids[REUSE_POLICIES];
};

static struct CUmemPoolHandle_st pools[POOLS_MAX]; /* each device's default one comes first */
static CUmemoryPool _Atomic chosen_pools[DEVICES_MAX];

static bool is_pool(CUmemoryPool pool) {
    const uint64_t offset = address_of(pool) - address_of(pools);
    return offset < sizeof pools && offset % sizeof *pools == 0 && pool->exists;
}

/* Tells the simulator of the pool's peers, and learns how much of it is in use. */
static CUresult update(const char *function, CUmemoryPool pool, uint64_t *used) {
    struct reply reply;
    TRY(ASK_AS(function, &reply, WIRE_POOL_UPDATE, .handle = address_of(pool),
               .value = pool->peers));
    *used = reply.value;
    pool->most_used = *used > pool->most_used ? *used : pool->most_used;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
    struct reply reply;
    TRY(ASK(&reply, WIRE_DEVICE_FACTS, .device = device));
    REQUIRE(pool != NULL && device < DEVICES_MAX);
    *pool = &pools[device];
    pools[device].device = device;
    pools[device].gpu = reply.device.gpu;
    pools[device].exists = true;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
    TRY(cuDeviceGetDefaultMemPool(pool, device));
    CUmemoryPool chosen = chosen_pools[device];
    *pool = chosen != NULL ? chosen : *pool;
    return CUDA_SUCCESS;
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
    REQUIRE(is_pool(pool) && !pool->is_import && pool->device == device);
    TRY(ASK(NULL, WIRE_UNSAFE_CALL, .flags = 0));
    chosen_pools[device] = pool;
    return CUDA_SUCCESS;
}

static CUresult find_device(const char *function, const CUmemLocation *location, int *device) {
    REQUIRE_AS(function, location != NULL && location->type != CU_MEM_LOCATION_TYPE_INVALID);
    if (location->type != CU_MEM_LOCATION_TYPE_DEVICE) {
        client_unsupported("a memory pool that the host can reach is not simulated");
    }
    TRY(ASK_AS(function, NULL, WIRE_DEVICE_FACTS, .device = location->id));
    REQUIRE_AS(function, location->id < DEVICES_MAX);
    *device = location->id;
    return CUDA_SUCCESS;
}

static CUmemoryPool add_pool(const struct CUmemPoolHandle_st *pool) {
    for (int i = DEVICES_MAX; i < POOLS_MAX; i++) {
        if (!atomic_exchange(&pools[i].exists, true)) {
            pools[i] = *pool;
            return &pools[i];
        }
    }
    client_unsupported("over 960 memory pools at once are not simulated");
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
    int device = 0;
    REQUIRE(pool != NULL && properties != NULL);
    TRY(find_device(__func__, &properties->location, &device));
    if (properties->allocType != CU_MEM_ALLOCATION_TYPE_PINNED || properties->maxSize != 0) {
        client_unsupported(
            "a memory pool that is managed, or has a largest size, is not simulated");
    }
    struct reply reply;
    TRY(ASK(NULL, WIRE_POOL_CREATE, .flags = (uint32_t)properties->handleTypes));
    TRY(ASK(&reply, WIRE_DEVICE_FACTS, .device = device));
    *pool =
        add_pool(&(struct CUmemPoolHandle_st){.exists = true,
                                              .device = device,
                                              .gpu = reply.device.gpu,
                                              .handle_types = (uint32_t)properties->handleTypes});
    return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
    REQUIRE(is_pool(pool));
    TRY(ASK(NULL, WIRE_POOL_DESTROY, .kind = pool < pools + DEVICES_MAX));
    if (!pool->is_import) {
        atomic_compare_exchange_strong(&chosen_pools[pool->device], &(CUmemoryPool){pool}, NULL);
    }
    pool->exists = false;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t size) {
    (void)size;
    REQUIRE(is_pool(pool));
    TRY(ASK(NULL, WIRE_UNSAFE_CALL, .flags = 0));
    return CUDA_SUCCESS;
}

static bool is_reuse_policy(CUmemPool_attribute attribute) {
    return attribute >= 1 && attribute <= REUSE_POLICIES;
}

static bool is_high_mark(CUmemPool_attribute attribute) {
    return attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH ||
           attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    uint64_t used = 0;
    REQUIRE(is_pool(pool) && value != NULL);
    REQUIRE(attribute >= 1 && attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH);
    TRY(update(__func__, pool, &used));
    if (is_reuse_policy(attribute)) {
        *(int *)value = !pool->forbids[attribute - 1];
    } else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
        *(uint64_t *)value = pool->release_threshold;
    } else {
        *(uint64_t *)value = is_high_mark(attribute) ? pool->most_used : used;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    REQUIRE(is_pool(pool) && value != NULL);
    TRY(ASK(NULL, WIRE_UNSAFE_CALL, .flags = 0));
    if (is_reuse_policy(attribute)) {
        pool->forbids[attribute - 1] = *(int *)value == 0;
    } else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
        pool->release_threshold = *(uint64_t *)value;
    } else {
        REQUIRE(is_high_mark(attribute) && *(uint64_t *)value == 0);
        pool->most_used = 0;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
    int device = 0;
    if (pool == NULL) { /* libraries ask this of every buffer, so it is no error of the program's */
        return CUDA_ERROR_INVALID_VALUE;
    }
    REQUIRE(flags != NULL && is_pool(pool) && location != NULL);
    TRY(ASK(NULL, WIRE_UNSAFE_CALL, .flags = 0));
    if (location->type != CU_MEM_LOCATION_TYPE_DEVICE) {
        *flags = 0;
        return CUDA_SUCCESS;
    }
    TRY(find_device(__func__, location, &device));
    const bool may_reach = device == pool->device || (pool->peers >> device & 1) != 0;
    *flags = may_reach ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *grants, size_t count) {
    REQUIRE(is_pool(pool) && (grants != NULL || count == 0));
    for (size_t i = 0; i < count; i++) {
        int device = 0;
        TRY(find_device(__func__, &grants[i].location, &device));
        TRY(ASK(NULL, WIRE_POOL_GRANT, .device = device, .other_device = pool->gpu,
                .flags = (uint32_t)grants[i].flags));
        const uint64_t bit = UINT64_C(1) << device;
        pool->peers = grants[i].flags != 0 ? pool->peers | bit : pool->peers & ~bit;
    }
    return update(__func__, pool, &(uint64_t){0});
}

CUresult cuMemPoolExportToShareableHandle(void *shareable, CUmemoryPool pool,
                                          CUmemAllocationHandleType type,
                                          unsigned long long flags) {
    struct reply reply;
    REQUIRE(shareable != NULL && is_pool(pool) && flags == 0);
    TRY(ASK(&reply, WIRE_POOL_EXPORT, .handle = address_of(pool), .kind = (uint32_t)type,
            .flags = pool->handle_types, .other_device = pool->gpu));
    return shareable_write(__func__, shareable, type, &reply.export);
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *shareable,
                                            CUmemAllocationHandleType type,
                                            unsigned long long flags) {
    struct reply reply;
    struct wire_export source;
    REQUIRE(pool != NULL && flags == 0);
    TRY(shareable_read(__func__, shareable, type, &source));
    TRY(ASK(&reply, WIRE_POOL_IMPORT, .kind = (uint32_t)type, .payload = &source,
            .payload_size = sizeof source));
    *pool = add_pool(&(struct CUmemPoolHandle_st){.exists = true,
                                                  .device = reply.pointer.device,
                                                  .gpu = source.gpu,
                                                  .is_import = true,
                                                  .source = source});
    return CUDA_SUCCESS;
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address) {
    struct reply reply;
    REQUIRE(data != NULL);
    TRY(ASK(&reply, WIRE_POOL_EXPORT_POINTER, .address = address));
    *data = (CUmemPoolPtrExportData){0};
    memcpy(data, &reply.export, sizeof reply.export);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool,
                                CUmemPoolPtrExportData *data) {
    struct reply reply;
    REQUIRE(address != NULL && is_pool(pool) && data != NULL);
    TRY(ASK(&reply, WIRE_POOL_IMPORT_POINTER, .handle = address_of(pool), .value = pool->peers,
            .kind = pool->is_import, .source = pool->source.base,
            .other_device = pool->source.process, .payload = data, .payload_size = sizeof *data));
    *address = reply.value;
    return CUDA_SUCCESS;
}

/* `pool` is null for the one that the stream's device has. */
static CUresult allocate(const char *function, CUdeviceptr *address, size_t size, CUmemoryPool pool,
                         uint64_t stream) {
    struct reply reply;
    CUcontext owner = NULL;
    REQUIRE_AS(function, address != NULL && (pool == NULL || is_pool(pool)));
    TRY(ASK_AS(function, &reply, WIRE_STREAM_FACTS, .stream = stream));
    *address = 0;
    if (size == 0) {
        return CUDA_SUCCESS;
    }
    if (pool == NULL) {
        TRY(cuDeviceGetMemPool(&pool, reply.stream.device));
    } else if (!pool->is_import && pool->device != reply.stream.device) {
        TRY(cuDevicePrimaryCtxRetain(&owner, pool->device));
    }
    TRY(ASK_AS(function, &reply, WIRE_POOL_ALLOC, .stream = stream, .size = size,
               .handle = address_of(pool), .value = pool->peers, .source = address_of(owner),
               .flags = pool->handle_types, .kind = pool->is_import));
    *address = reply.value;
    pool->most_used = reply.values[1] > pool->most_used ? reply.values[1] : pool->most_used;
    return CUDA_SUCCESS;
}

DEFINE_PTSZ(cuMemAllocAsync, (CUdeviceptr * address, size_t size, CUstream stream),
            allocate(__func__, address, size, NULL, STREAM))

DEFINE_PTSZ(cuMemAllocFromPoolAsync,
            (CUdeviceptr * address, size_t size, CUmemoryPool pool, CUstream stream),
            allocate(__func__, address, size, pool, STREAM))

DEFINE_PTSZ(cuMemFreeAsync, (CUdeviceptr address, CUstream stream),
            ASK(NULL, WIRE_POOL_FREE, .stream = STREAM, .address = address))
