/* Axis-aligned boxes in floats. The fourth lane of a corner means nothing. */
#pragma once

#include "math/float4.h"
#include <math.h>

typedef struct {
    Float4 low, high;
} Box;

static inline Box box_empty(void) {
    return (Box){{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}};
}

static inline Box box_union(Box a, Box b) {
    return (Box){float4_min(a.low, b.low), float4_max(a.high, b.high)};
}

static inline Float4 box_center(Box box) { return (box.low + box.high) * 0.5F; }

/* Half the surface area. The chance that a random ray meets a box is in proportion to it. */
static inline float box_area(Box box) {
    Float4 size = box.high - box.low;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}
