/* Finite resources. Counting makes everyone who draws on a pool depend on each other, so a fast
 * machine counts only once the sum of all requests that it has ever seen would not fit. */
#ifndef MODEL_MACHINE_POOLS_H
#define MODEL_MACHINE_POOLS_H

#include "model/machine/host.h"

enum pool_kind { POOL_DEVICE, POOL_PINNED, POOL_SHARED, POOL_BAR1, POOL_PEERS };

/* The pool of that kind that `rank` draws on. */
slot_id pool_of(struct world *world, enum pool_kind kind, int rank);

/* `subject` tells consumers apart. On failure the context's reason says how much was left. */
bool pool_take(struct host *host, slot_id pool, slot_id subject, uint64_t amount);
void pool_give_back(struct host *host, slot_id pool, uint64_t amount);

/* Whether the pool is being counted. If so, the phase becomes visible. */
bool pool_is_counted(struct host *host, slot_id pool);

/* Makes two GPUs of the host's node peers for one more user, within the limit on peers. */
bool peer_link_take(struct host *host, int gpu, int other_gpu);
void peer_link_give_back(struct host *host, int gpu, int other_gpu);

#endif
