/* Choosing among what libfabric's providers offer. */
#ifndef REAL_NETWORK_LIBFABRIC_OFFER_H
#define REAL_NETWORK_LIBFABRIC_OFFER_H

#include "real/network/port.h"

#include <rdma/fabric.h>

/* Null, with `problem`, if no provider keeps the model's promises within that reach. */
struct fi_info *offer_choose(enum port_reach reach, char *problem);

#endif
