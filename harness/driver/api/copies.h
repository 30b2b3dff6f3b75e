#ifndef HARNESS_DRIVER_API_COPIES_H
#define HARNESS_DRIVER_API_COPIES_H

#include "harness/driver/context.h"

/* A contiguous copy of any kind. One of no bytes does nothing. */
cw_status copy_one_row(cw_context *me, enum call_kind kind, cw_ptr to, cw_ptr from, uint64_t size,
                       cw_stream stream);

#endif
