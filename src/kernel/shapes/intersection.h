/* What a shape says about the place where it was hit, in the space of its geometry. */
#pragma once

#include "kernel/flat/geometry.h"
#include "kernel/lanes/vectors.h"

/* The most by which rounding changes a float, as a share of it. */
#define ROUNDING 0x1p-24F

typedef struct {
    Vecs point;
    Vecs normal; /* unit, and outward unless the shape's header says that it is inside out */
    Floats
        ray_offset; /* this far from `point`, the shape's own test knows which side a ray is on */
    Vecs within;    /* the weights of a triangle's corners, or the point in a solid's inner space */
} Intersection;

INLINE Intersection choose_intersection(Mask mask, Intersection yes, Intersection no) {
    return (Intersection){choose3(mask, yes.point, no.point), choose3(mask, yes.normal, no.normal),
                          choose(mask, yes.ray_offset, no.ray_offset),
                          choose3(mask, yes.within, no.within)};
}

INLINE Mask of_kind(Words refs, uint32_t kind) { return refs >> REF_INDEX_BITS == kind; }

/* Where a ray goes into a convex shape and where it comes out. NaN if it misses. */
typedef struct {
    Floats enter, leave;
} Span;

/* NaN or not above 0 for a miss. */
INLINE Floats first_ahead(Span span) { return choose(span.enter > 0, span.enter, span.leave); }

/* A finite inverse keeps 0 * infinity, a NaN, out of the test of a ray between two planes. */
INLINE Floats safe_inverse(Floats a) {
    return times_sign(1 / maximum(absolute(a), splat(1e-18F)), a);
}
