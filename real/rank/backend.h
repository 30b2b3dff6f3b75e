/* The driver's table of operations, as a real rank provides it. */
#ifndef REAL_RANK_BACKEND_H
#define REAL_RANK_BACKEND_H

#include "real/rank/rank.h"

/* Sets up the rank's context, cells and marks. */
void backend_open(struct rank *rank, const struct run *run, int number);

/* Reports how often each mark was reached. */
void backend_report_marks(const struct rank *rank);

#endif
