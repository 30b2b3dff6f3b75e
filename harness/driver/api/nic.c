#include "harness/driver/perform.h"

bool cw_has_nic(cw_context *me) {
    return me->has_nic;
}

static cw_status require_nic(cw_context *me, enum call_kind kind) {
    return me->has_nic ? CW_OK : call_refuse(me, kind, CW_ERROR_NO_NIC, "this node has no NIC");
}

cw_status cw_nic_register(cw_context *me, cw_ptr address, uint64_t size, cw_region *region) {
    CW_TRY(require_nic(me, CALL_NIC_REGISTER));
    if (size == 0) {
        return call_refuse(me, CALL_NIC_REGISTER, CW_ERROR_INVALID_VALUE, "the size is zero");
    }
    struct call call;
    call_start(&call, CALL_NIC_REGISTER);
    call.memory.address = address;
    call.memory.size = size;
    return call_ask(me, &call, region, sizeof *region);
}

cw_status cw_nic_deregister(cw_context *me, const cw_region *region) {
    REQUIRE_POINTER(me, region);
    CW_TRY(require_nic(me, CALL_NIC_DEREGISTER));
    struct call call;
    call_start(&call, CALL_NIC_DEREGISTER);
    call.region = region;
    return call_perform(me, &call);
}

static cw_status queue_transfer(cw_context *me, enum call_kind kind,
                                const cw_nic_transfer *transfer, cw_completion_handler handler,
                                const void *note, size_t note_size) {
    require_pointer(me, call_name(kind), "transfer", transfer);
    require_rank(me, call_name(kind), transfer->remote_region.rank);
    CW_TRY(require_nic(me, kind));
    struct call call;
    call_start(&call, kind);
    call.nic = transfer;
    call_set_completion(me, &call, handler, note, note_size);
    return call_perform(me, &call);
}

cw_status cw_nic_put(cw_context *me, const cw_nic_transfer *transfer, cw_completion_handler handler,
                     const void *note, size_t note_size) {
    return queue_transfer(me, CALL_NIC_PUT, transfer, handler, note, note_size);
}

cw_status cw_nic_get(cw_context *me, const cw_nic_transfer *transfer, cw_completion_handler handler,
                     const void *note, size_t note_size) {
    return queue_transfer(me, CALL_NIC_GET, transfer, handler, note, note_size);
}

cw_status cw_nic_flush(cw_context *me) {
    struct call call;
    call_start(&call, CALL_NIC_FLUSH);
    return call_perform(me, &call);
}
