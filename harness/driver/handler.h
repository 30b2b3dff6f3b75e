/* What happens around every call of a path's handler. */
#ifndef HARNESS_DRIVER_HANDLER_H
#define HARNESS_DRIVER_HANDLER_H

#include "harness/driver/context.h"

/* Forgets whatever the last dispatch left, as it may have been jumped out of. */
void handler_reset(cw_context *me);

void handler_begin(cw_context *me, int path);

/* Turns any status but CW_OK into a finding. `handler` names the one that returned it. */
void handler_end(cw_context *me, const char *handler, cw_status status);

#endif
