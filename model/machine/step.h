/* Runs a source's step once for each way to answer its choices. The state is left as it was. */
#ifndef MODEL_MACHINE_STEP_H
#define MODEL_MACHINE_STEP_H

#include "model/machine/world.h"

/* The move lives in `storage`, and what it depended on is left in the world's `readings`. */
struct move *step_compute_move(struct world *world, uint32_t source, struct blobs *storage);

/* Tells one outcome of the source's move; or, if it has no such outcome, why it is disabled.
 * Streams that the step creates are added to those of the narration. */
void step_narrate(struct world *world, uint32_t source, uint32_t outcome,
                  struct narration *narration);

#endif
