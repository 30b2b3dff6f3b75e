/* Random scripts. A seed gives the same script on every machine. */
#ifndef TESTS_TRUST_RANDOM_GENERATOR_H
#define TESTS_TRUST_RANDOM_GENERATOR_H

#include "tests/trust/script/script.h"

struct script script_generate(uint32_t seed);

/* One to three transfers, each right by itself, by paths and waits chosen at random. */
void generate_transfers(GRand *random, struct script *script);

static inline int random_below(GRand *random, int limit) {
    return g_rand_int_range(random, 0, limit);
}

static inline bool random_chance(GRand *random, int percent) {
    return random_below(random, 100) < percent;
}

#endif
