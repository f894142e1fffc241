/* Whether faces close up and agree on which side is out. Each edge adds a number to a sum, which
 * the same edge backward takes away. So the sum is then 0. */
#pragma once

#include "rtlua/vec3.h"
#include <stdint.h>
#include <string.h>

/* Equal for equal places, and -0 is 0. */
static inline uint64_t place_hash(RtVec3 place) {
    uint64_t bits[3], hash = 0;
    place = rt_add(place, rt_splat(0));
    memcpy(bits, &place, sizeof bits);
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ bits[i] ^ bits[i] >> 32) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}

/* Around a pair of triangles. */
static inline uint64_t edge_sum(const RtVec3 corners[4]) {
    uint64_t sum = 0, from = place_hash(corners[3]);
    for (int corner = 0; corner < 4; corner++) {
        uint64_t to = place_hash(corners[corner]);
        sum += from * (to >> 7) - to * (from >> 7);
        from = to;
    }
    return sum;
}
