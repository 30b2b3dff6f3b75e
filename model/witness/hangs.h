/* Says who waits for what, in a state from which the run cannot finish. */
#ifndef MODEL_WITNESS_HANGS_H
#define MODEL_WITNESS_HANGS_H

#include "model/witness/story.h"

struct finding *hang_describe(struct story *story);

#endif
