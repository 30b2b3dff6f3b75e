/* SimGrid's clock, behind a module that only timing loads. */
#ifndef MODEL_TIMING_CLOCK_H
#define MODEL_TIMING_CLOCK_H

#include <stdint.h>

enum { CLOCK_VERSION = 1 };

struct clock {
    int version;

    /* Calls `body` at time 0 on the platform in that file. SimGrid cannot be reset, so a process
     * may do this once. The other functions are for `body` to call. */
    void (*run)(const char *platform_path, void (*body)(void *user), void *user);

    double (*now_us)(void);

    /* Starts bytes flowing between two hosts of the platform. `tag` is not null. */
    void (*start_flow)(const char *from, const char *to, uint64_t bytes, void *tag);

    /* Lets time pass until a flow ends, and returns its tag; or until `deadline_us`, and returns
     * null. The deadline may be infinite only while something flows. */
    void *(*wait)(double deadline_us);
};

/* What the module exports. */
extern const struct clock causeway_clock;

#endif
