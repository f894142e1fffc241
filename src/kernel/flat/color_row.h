#pragma once

#include "math/float4.h"
#include <stdint.h>

/* Pixels side by side, for a formula of (color, u, v) to replace. Each is premultiplied by its
 * fourth number, which stays as it is. */
typedef struct {
    Float4 *colors;
    uint32_t count;
    float first_u, step_u, v;
} ColorRow;
