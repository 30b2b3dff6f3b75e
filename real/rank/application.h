/* Carrying out a rank's program, from on_init to on_finalize. */
#ifndef REAL_RANK_APPLICATION_H
#define REAL_RANK_APPLICATION_H

#include "real/rank/rank.h"

void application_run(struct rank *rank);

#endif
