/* One process of the pool. It is sent a job's number, and answers in lines of JSON. */
#ifndef HARNESS_POOL_WORKER_H
#define HARNESS_POOL_WORKER_H

#include "harness/pool/pool.h"

#include <sys/types.h>

struct worker {
    pid_t pid; /* 0 if it is not running */
    int socket;
    GString *inbox;
    bool busy;
    size_t job;
    int64_t deadline_us; /* on the monotonic clock; 0 is none */
};

enum worker_news { WORKER_QUIET, WORKER_ANSWERED, WORKER_GONE };

bool worker_start(struct worker *worker, const struct pool_options *options, GError **error);
void worker_assign(struct worker *worker, size_t job);

/* Reads what has arrived. Sets `result` with WORKER_ANSWERED. */
enum worker_news worker_listen(struct worker *worker, const struct pool_options *options,
                               struct result **result);

/* Kills it if it still runs, and returns its wait status. */
int worker_stop(struct worker *worker);

#endif
