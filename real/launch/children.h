/* The rank processes that this one has forked. None outlives it, however it ends. */
#ifndef REAL_LAUNCH_CHILDREN_H
#define REAL_LAUNCH_CHILDREN_H

#include "real/common/report.h"
#include "real/rank/start.h"

struct children;

struct children_listener {
    void (*on_report)(const struct rank_report *report, void *user);
    void (*on_death)(int rank, int wait_status, void *user);
    void *user;
};

struct children *children_new(const struct children_listener *listener);

/* Forks a rank, with a pipe of its own in place of `report_fd`. */
bool children_spawn(struct children *children, const struct rank_start *start, GError **error);

/* Waits up to `timeout_ms` for news, and passes on all that there is. */
void children_poll(struct children *children, int timeout_ms);

/* Stops them, by force if they take too long, passes on their last reports, and frees the set. */
void children_stop(struct children *children);

#endif
