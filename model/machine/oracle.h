/* What the application does to its own buffers, and how it judges what it finds there. The rank is
 * that of the world's origin. */
#ifndef MODEL_MACHINE_ORACLE_H
#define MODEL_MACHINE_ORACLE_H

#include "model/machine/payload.h"

struct app_allocation {
    cw_ptr base; /* guard included */
    uint64_t object;
};

struct app_allocation oracle_allocation(struct world *world, int rank, cw_app_buffer buffer);
struct view oracle_view(struct world *world, const cw_span *span);

/* For an OP_PRODUCE, an OP_RECEIVE as it is posted, and an OP_OVERWRITE. */
void oracle_produce(const struct accessor *accessor, uint32_t operation);
void oracle_post(const struct accessor *accessor, uint32_t operation);
void oracle_overwrite(const struct accessor *accessor, uint32_t operation);

void oracle_complete(const struct accessor *accessor, const struct finished_request *request);

/* What passes the knowledge of whoever completes a request on to the application. */
slot_id oracle_request_holder(struct world *world, uint32_t request);

/* Before a buffer is freed. */
void oracle_check_guards(struct world *world, slot_id object);

#endif
