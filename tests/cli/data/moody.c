/* The library's paths behind one that logs, prints, and misbehaves at certain message sizes. */
#include <causeway/paths.h>

#include <signal.h>
#include <stdio.h>

enum { FAILS = 13, KILLS_ITSELF = 14, FAULTS = 15 };

static cw_status moody_send(cw_context *me, const cw_transfer *send) {
    cw_log(me, "offered %d bytes", (int)send->size);
    puts("chatter");
    if (send->size == FAILS) {
        cw_fail(me, "unlucky size");
    }
    if (send->size == KILLS_ITSELF) {
        raise(SIGKILL);
    }
    if (send->size == FAULTS) {
        raise(SIGSEGV);
    }
    return CW_DECLINE;
}

static const cw_path moody = {.version = CW_VERSION, .name = "moody", .on_send = moody_send};

CW_PROTOCOL(moody) = {.version = CW_VERSION,
                      .name = "moody",
                      .paths = CW_PATHS(&moody, &cw_path_eager, &cw_path_staged)};
