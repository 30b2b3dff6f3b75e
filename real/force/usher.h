/* A thread that takes the turns of a rank's streams, since the host may be blocked in the driver,
 * and that notices when any turn of the rank's does not end. */
#ifndef REAL_FORCE_USHER_H
#define REAL_FORCE_USHER_H

#include "real/rank/rank.h"

void usher_start(struct rank *rank);

#endif
