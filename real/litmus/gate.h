/* Holds a real stream for a moment, so that other work gets the chance to overtake it. */
#ifndef REAL_LITMUS_GATE_H
#define REAL_LITMUS_GATE_H

#include "harness/litmus/plan.h"

/* A thread opens it, so a test may make blocking calls while it is shut. */
extern const struct litmus_gate litmus_timed_gate;

#endif
