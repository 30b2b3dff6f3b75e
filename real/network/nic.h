/* A rank's network over a port. It opens with the rank if the run has several nodes, and otherwise
 * at the first NIC call. */
#ifndef REAL_NETWORK_NIC_H
#define REAL_NETWORK_NIC_H

#include "real/network/directory.h"
#include "real/network/network.h"

/* Why device memory cannot be registered, where the scenario's machine would allow it. */
#define NIC_NO_DEVICE_MEMORY "it is device memory, and the provider has no FI_HMEM"

/* For a rank that is about to be forked. The launcher frees its own copy with g_free. */
struct network *nic_new(const struct directory *directory, enum port_reach reach);

#endif
