/* Flags as a CPU reaches them. */
#ifndef REAL_COMMON_FLAG_H
#define REAL_COMMON_FLAG_H

#include "real/common/pages.h"

#include <causeway/protocol/flags.h>
#include <stdatomic.h>

static inline _Atomic uint32_t *flag_word(cw_ptr address) {
    return pages_pointer(address);
}

static inline bool flag_satisfies(uint32_t flag, cw_compare compare, uint32_t value) {
    return compare == CW_EQUAL ? flag == value : (int32_t)(flag - value) >= 0;
}

static inline uint32_t flag_load(cw_ptr address, cw_order order) {
    if (order == CW_RELAXED) {
        return atomic_load_explicit(flag_word(address), memory_order_relaxed);
    }
    return atomic_load_explicit(flag_word(address), memory_order_acquire);
}

static inline void flag_store(cw_ptr address, uint32_t value, cw_order order) {
    if (order == CW_RELAXED) {
        atomic_store_explicit(flag_word(address), value, memory_order_relaxed);
    } else {
        atomic_store_explicit(flag_word(address), value, memory_order_release);
    }
}

#endif
