/* Boxes in doubles, and the ellipsoids from which they are grown. */
#pragma once

#include "math/transform.h"

typedef struct {
    RtVec3 low, high;
} Extent;

/* The unit ball under a transform. With axes of zero it is a disk or a point. */
typedef Transform Blob;

static inline Blob blob_at(RtVec3 point) { return (Blob){.offset = point}; }

static inline Blob blob_around(RtVec3 center, double radius) {
    return (Blob){{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}, center};
}

static inline Extent extent_empty(void) {
    return (Extent){rt_splat(HUGE_VAL), rt_splat(-HUGE_VAL)};
}

static inline Extent extent_around(RtVec3 center, RtVec3 reach) {
    return (Extent){rt_sub(center, reach), rt_add(center, reach)};
}

static inline Extent extent_union(Extent a, Extent b) {
    return (Extent){rt_min(a.low, b.low), rt_max(a.high, b.high)};
}

static inline RtVec3 extent_center(Extent extent) { return rt_lerp(extent.low, extent.high, 0.5); }
static inline RtVec3 extent_reach(Extent extent) {
    return rt_scale(rt_sub(extent.high, extent.low), 0.5);
}

static inline RtVec3 extent_corner(Extent extent, int number) {
    return rt_vec3(number & 1 ? extent.high.x : extent.low.x,
                   number & 2 ? extent.high.y : extent.low.y,
                   number & 4 ? extent.high.z : extent.low.z);
}

static inline Extent extent_of_blob(const Blob *blob) {
    RtVec3 squares = rt_add(rt_add(rt_mul(blob->x, blob->x), rt_mul(blob->y, blob->y)),
                            rt_mul(blob->z, blob->z));
    return extent_around(blob->offset, rt_vec3(sqrt(squares.x), sqrt(squares.y), sqrt(squares.z)));
}

static inline Extent extent_transformed(const Transform *t, Extent extent) {
    Transform gain = {.x = rt_abs(t->x), .y = rt_abs(t->y), .z = rt_abs(t->z)};
    return extent_around(transform_point(t, extent_center(extent)),
                         transform_direction(&gain, extent_reach(extent)));
}
