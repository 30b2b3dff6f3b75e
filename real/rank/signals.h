/* How a rank ends when it is told to, or when it crashes. */
#ifndef REAL_RANK_SIGNALS_H
#define REAL_RANK_SIGNALS_H

#include "real/rank/rank.h"

void signals_install(struct rank *rank);

#endif
