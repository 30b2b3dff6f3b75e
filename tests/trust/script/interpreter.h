/* Runs a script's routines, through the public API alone. */
#ifndef TESTS_TRUST_SCRIPT_INTERPRETER_H
#define TESTS_TRUST_SCRIPT_INTERPRETER_H

#include "tests/trust/script/stage.h"

/* Memory that only one rank can address. */
struct held {
    cw_ptr address; /* zero if there is none */
    uint32_t rank;
    uint32_t memory;
};

/* What a routine has come by. It travels with every message, announcement and completion that the
 * routine causes, so that handlers share no cell unless the script says so. */
struct baggage {
    cw_request requests[2]; /* the send and the receive, like `users` */
    struct held users[2];
    struct held fresh;
    struct held mapped;
    cw_ipc_memory exported;
    uint16_t exporter;
    uint16_t exported_offset;
    uint32_t routine; /* the one to run on arrival */
    cw_region regions[SCRIPT_REGIONS];
};

cw_status script_interpret(cw_context *me, const struct script *script,
                           cw_completion_handler on_done, const struct baggage *baggage);

#endif
