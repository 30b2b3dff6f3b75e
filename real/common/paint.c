#include "real/common/paint.h"

#include <glib.h>
#include <string.h>

enum { WORD_BYTES = 8 };

uint64_t pattern_seed(int rank, uint32_t operation) {
    return ((uint64_t)rank << 56U) + ((uint64_t)operation << 32U);
}

static uint64_t pattern_word(uint64_t seed, uint64_t index) {
    uint64_t word = (seed + index) * PATTERN_FIRST_FACTOR;
    word = (word ^ (word >> 32U)) * PATTERN_SECOND_FACTOR;
    return GUINT64_TO_LE((word ^ (word >> 32U)) | PATTERN_TOP_BITS);
}

void pattern_generate(uint64_t seed, uint64_t offset, size_t size, uint8_t *bytes) {
    for (size_t done = 0; done < size;) {
        const uint64_t word = pattern_word(seed, (offset + done) / WORD_BYTES);
        const size_t skipped = (offset + done) % WORD_BYTES;
        if (skipped == 0 && size - done >= WORD_BYTES) {
            memcpy(bytes + done, &word, WORD_BYTES);
            done += WORD_BYTES;
        } else {
            bytes[done++] = ((const uint8_t *)&word)[skipped];
        }
    }
}

uint64_t paint_extent(const struct paint *paint) {
    if (paint->layout.block == 0 || paint->size == 0) {
        return paint->size;
    }
    const uint64_t last = paint->size - 1;
    return last / paint->layout.block * paint->layout.stride + last % paint->layout.block + 1;
}

void paint_render(const struct paint *paint, cw_ptr address, uint64_t size, uint8_t *window) {
    if (paint->size == 0) {
        return;
    }
    const uint64_t block = paint->layout.block != 0 ? paint->layout.block : paint->size;
    const uint64_t stride = paint->layout.block != 0 ? paint->layout.stride : paint->size;
    const cw_ptr end = MIN(address + size, paint->address + paint_extent(paint));
    uint64_t row = address > paint->address ? (address - paint->address) / stride : 0;
    for (; paint->address + row * stride < end; row++) {
        const cw_ptr row_start = paint->address + row * stride;
        const cw_ptr from = MAX(row_start, address);
        const cw_ptr to = MIN(row_start + block, end);
        if (from >= to) {
            continue;
        }
        uint8_t *bytes = window + (from - address);
        if (paint->filler != FILLER_NONE) {
            memset(bytes, (int)paint->filler, to - from);
        } else {
            pattern_generate(paint->seed, paint->offset + row * block + (from - row_start),
                             to - from, bytes);
        }
    }
}
