/* From any bits to evenly spread ones, and from those to a number. */
#pragma once

#include "kernel/lanes/lanes.h"

INLINE Words mix(Words x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

/* In [0, 1), from the top 24 bits. */
INLINE Floats uniform_of(Words bits) { return to_floats(bits >> 8) * 0x1p-24F; }
