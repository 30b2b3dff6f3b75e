/* A protocol's frees, at once or in stream order. */
#include "harness/rules/mem_pools.h"
#include "model/machine/calls/allocation.h"
#include "model/machine/calls/functions.h"
#include "model/machine/calls/mem_pools.h"
#include "model/machine/streams/captures.h"

cw_status simulate_free(cw_context *me, cw_ptr address) {
    const struct lookup found = space_look_up(host_of(me), address);
    CW_TRY(rule_free(&found.facts, address, &me->refusal));
    if (found.facts.allocation.memory != CW_HOST) {
        CW_TRY(captures_allow_unsafe_call(host_of(me)));
    }
    if (found.facts.allocation.kind == CW_POOL) {
        mem_pool_free(host_of(me), &found, NULL);
        return CW_OK;
    }
    return allocation_free(host_of(me), &found);
}

cw_status simulate_free_async(cw_context *me, cw_ptr address, cw_stream stream) {
    struct host *host = host_of(me);
    struct stream queue;
    CW_TRY(stream_find(host, stream, &queue));
    const struct lookup found = space_look_up(host, address);
    CW_TRY(rule_free_async(&found.facts, address, false, &me->refusal));
    CW_TRY(captures_allow_unsafe_call(host));
    mem_pool_free(host, &found, &queue);
    return CW_OK;
}
