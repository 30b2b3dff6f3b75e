/* The start of a copy may find its bytes in a CPU's cache. That speeds the CPU up, and slows a GPU.
 */
#ifndef MODEL_TIMING_CACHES_H
#define MODEL_TIMING_CACHES_H

#include "model/timing/submission.h"

struct caches;

/* Bytes that go at a cache's rate, and not over the links. */
struct cached_part {
    uint64_t bytes;
    double time_us;
};

struct caches *caches_new(const struct profile *profile);
void caches_free(struct caches *caches);

/* For a FACT_TRANSFER, as it starts. */
struct cached_part caches_follow(struct caches *caches, const struct fact *transfer,
                                 enum engine engine);

#endif
