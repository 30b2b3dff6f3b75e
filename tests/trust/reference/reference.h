/* A second opinion on the model: a brute-force back end with real bytes and no clocks.
 *
 * It shares only the driver's dispatch and matching with the model, and follows the public headers.
 * Hosts, streams and NICs are all queues of work, which run one item at a time in every order.
 * - A race is two conflicting accesses that are ready in the same state.
 * - Using memory that is freed, closed or deregistered is a finding.
 * - A hang is a state from which the run cannot finish.
 * It has room only for what scripts do: three ranks on one node, and messages of a few bytes.
 */
#ifndef TESTS_TRUST_REFERENCE_REFERENCE_H
#define TESTS_TRUST_REFERENCE_REFERENCE_H

#include "harness/result/result.h"
#include "harness/scenario/run.h"

struct opinion {
    enum verdict verdict; /* incomplete if it ran out of room, or the headers allow either answer */
    enum finding_kind kind;
    char reason[256];
    uint32_t states;
};

struct opinion reference_check(const struct run *run, uint32_t max_states);

#endif
