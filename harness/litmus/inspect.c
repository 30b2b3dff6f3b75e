#include "harness/litmus/inspect.h"

#include "harness/driver/perform.h"

cw_status litmus_inspect(cw_context *me, cw_ptr address, uint32_t *value) {
    struct call call;
    call_start(&call, CALL_INSPECT);
    call.memory.address = address;
    return call_ask(me, &call, value, sizeof *value);
}
