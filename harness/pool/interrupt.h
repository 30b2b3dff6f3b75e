/* Ctrl-C as a request to stop and report. */
#ifndef HARNESS_POOL_INTERRUPT_H
#define HARNESS_POOL_INTERRUPT_H

#include <signal.h>

/* Set once SIGINT or SIGTERM has arrived. */
extern volatile sig_atomic_t interrupt_requested;

void interrupt_catch(void);

#endif
