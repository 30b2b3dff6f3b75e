/* Private pages, and addresses as C pointers. */
#ifndef REAL_COMMON_PAGES_H
#define REAL_COMMON_PAGES_H

#include <causeway/protocol/base.h>

static inline void *pages_pointer(cw_ptr address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline cw_ptr pages_address(const void *pointer) {
    return (uintptr_t)pointer;
}

uint64_t pages_round_up(uint64_t size);

/* Both give 0 on failure. Reserved addresses have no memory behind them; a nonzero `address` turns
 * a mapping back into such a reservation. */
cw_ptr pages_allocate(uint64_t size);
cw_ptr pages_reserve(cw_ptr address, uint64_t size);
void pages_free(cw_ptr address, uint64_t size);

#endif
