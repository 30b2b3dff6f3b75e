/* Makes races happen, by holding one access back. */
#ifndef MODEL_WITNESS_HOLDING_H
#define MODEL_WITNESS_HOLDING_H

#include "model/machine/walk.h"

/* Two racing steps that are both enabled now; false if there are none. */
bool holding_find_race(struct walk *walk, const struct outcome *pair[2]);

/* Looks for a fault in what the walk has done, or in a reordering of it. If there is one, the walk
 * is left as a schedule that shows it. */
bool holding_expose_fault(struct walk *walk);

/* From a state with a race, goes on to where the application would see wrong bytes, if it can. */
void holding_pursue_race(struct walk *walk, const struct outcome *held,
                         const struct outcome *other);

#endif
