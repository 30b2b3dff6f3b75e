/* The state that a rank's host and its usher share while a schedule is being forced. Whose turn it
 * is, is a count in the node's memory. */
#ifndef REAL_FORCE_TURNS_H
#define REAL_FORCE_TURNS_H

#include "real/force/gates.h"

struct forcing {
    struct gates *_Atomic gates; /* null until the rank has a context */
    const struct turn *turn;     /* the host's latest, or null */
    _Atomic uint32_t calls;      /* that the protocol has made, as the schedule counts them */
    uint32_t calls_before_poll;
};

/* Null once forcing has ended, which it does at the schedule's end or its quiet point. */
const struct turn *turns_current(struct rank *rank);

/* Does nothing if that turn is over already. */
void turns_finish(struct rank *rank, const struct turn *turn);

/* Says why the turn cannot be forced, and lets the rest of the run go its own way. */
void turns_give_up(struct rank *rank, const struct turn *turn, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

bool turn_is_on_host(const struct turn *turn);

#endif
