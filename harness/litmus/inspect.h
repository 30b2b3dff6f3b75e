/* The one call that litmus tests have and protocols do not. */
#ifndef HARNESS_LITMUS_INSPECT_H
#define HARNESS_LITMUS_INSPECT_H

#include <causeway/protocol/base.h>

/* The CPU reads a byte of host memory. The model knows only those that came from a memset. */
cw_status litmus_inspect(cw_context *me, cw_ptr address, uint32_t *value);

#endif
