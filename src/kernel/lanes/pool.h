/* A pool holds rays in the midst of some work: a row for each member of a struct of vectors. */
#pragma once

#include "kernel/lanes/lanes.h"

enum { POOL = 256 };

typedef uint32_t PoolRow[POOL + 16]; /* with room for the junk of a packed store */

INLINE void load_rows(void *vectors, const void *rows, size_t count, uint32_t at) {
#pragma GCC unroll 32
    for (size_t row = 0; row < count; row++)
        store_words((Words *)vectors + row,
                    load_words((const char *)rows + row * sizeof(PoolRow) + at * sizeof(uint32_t)));
}

/* Writes the chosen lanes side by side from `at` on, and returns where they end. */
INLINE uint32_t pack_rows(PoolRow *rows, size_t count, uint32_t at, const void *vectors,
                          uint32_t bits) {
#pragma GCC unroll 32
    for (size_t row = 0; row < count; row++)
        store_packed(&rows[row][at], load_words((const Words *)vectors + row), bits);
    return at + count_bits(bits);
}
