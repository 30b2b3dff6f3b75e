/* The protocols that are built in. */
#ifndef PROTOCOLS_REGISTRY_H
#define PROTOCOLS_REGISTRY_H

#include <causeway/protocol/descriptor.h>

/* Ends with a null pointer. */
extern const cw_protocol *const shipped_protocols[];

#endif
