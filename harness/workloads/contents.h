/* What the application's buffers hold at the current end of its list.
 *
 * The app's `writes` are the operations that still matter to that, oldest first. An OP_PRODUCE
 * among them fills its span, and any other spoils it.
 */
#ifndef HARNESS_WORKLOADS_CONTENTS_H
#define HARNESS_WORKLOADS_CONTENTS_H

#include "harness/workloads/app.h"

void contents_record_write(cw_app *app, uint32_t operation);
void contents_forget_buffer(cw_app *app, cw_app_buffer buffer);

/* The latest operation to write any byte of the span, if it is remembered. */
bool contents_last_write(const cw_app *app, const cw_span *span, uint32_t *operation);

#endif
