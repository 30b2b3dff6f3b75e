#include "harness/pool/interrupt.h"

#include <stddef.h>

volatile sig_atomic_t interrupt_requested;

static void on_signal(int signal_number) {
    (void)signal_number;
    interrupt_requested = 1;
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
}
