/* What a shape tells a material about the place where it was hit. */
#pragma once

#include "kernel/vectors.h"

/* The most by which rounding changes a float, as a share of it. */
#define ROUNDING 0x1p-24F

typedef struct {
    Vecs point;
    Vecs normal;    /* unit, and against the ray */
    Mask front;     /* the ray came from outside */
    Floats margin;  /* this far from `point`, the shape's own test knows which side a ray is on */
    Words material; /* a Ref */
} Surface;

INLINE Surface surface_facing(Vecs direction, Vecs point, Vecs outward, Floats margin,
                              Words material) {
    Mask front = dot(direction, outward) < 0;
    Vecs normal = scale(outward, choose(front, splat(1), splat(-1)));
    return (Surface){point, normal, front, margin, material};
}

INLINE Surface choose_surface(Mask mask, Surface yes, Surface no) {
    return (Surface){choose3(mask, yes.point, no.point), choose3(mask, yes.normal, no.normal),
                     (mask & yes.front) | (~mask & no.front), choose(mask, yes.margin, no.margin),
                     choose_words(mask, yes.material, no.material)};
}

/* A ray that starts just clear of the surface, on the side that it heads for. The margin comes
 * from error bounds: a constant one gives acne in a large scene and leaks light in a small one. */
INLINE Rays leave_surface(const Surface *surface, Vecs direction) {
    Floats step = times_sign(surface->margin, dot(direction, surface->normal));
    return (Rays){add_scaled(surface->point, step, surface->normal), direction};
}
