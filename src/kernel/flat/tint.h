/* The colour of a point or of a curve's joint, in one word. Each channel has ten bits for its
 * square root, which are spaced about as the eye would have them. */
#pragma once

#include "rtlua/vec3.h"
#include <stdint.h>

/* 0 is none, which is white. The bits of each channel count down from there. */
typedef uint32_t Tint;

enum { TINT_BITS = 10, TINT_STEPS = (1 << TINT_BITS) - 1, TINT_GIVEN = 1 << 3 * TINT_BITS };

static inline Tint tint_channel(double value) {
    return (Tint)(TINT_STEPS * (1 - sqrt(value > 0 ? value : 0)) + 0.5);
}

/* No channel is above 1. */
static inline Tint tint_of(RtVec3 color) {
    return TINT_GIVEN | tint_channel(color.x) | tint_channel(color.y) << TINT_BITS |
           tint_channel(color.z) << 2 * TINT_BITS;
}
