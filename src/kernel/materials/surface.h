/* What a material is told about the place where it was hit, in the world's space. In fog, the
 * normals are zero. */
#pragma once

#include "kernel/shapes/intersection.h"

typedef struct {
    Vecs point;
    Vecs normal;       /* unit, and against the ray */
    Vecs shading;      /* the same, or a smooth mesh's normal on that side */
    Mask front;        /* the ray came from outside */
    Floats ray_offset; /* see Contact */
    Words light;       /* its number among the world's lights, if it is one */
    bool smooth;       /* the two normals differ in some lane */
} Surface;

INLINE void face_ray(Surface *surface, Vecs direction, const Intersection *intersection,
                     Mask inside_out, Words light) {
    Mask against = dot(direction, intersection->normal) < 0;
    surface->point = intersection->point;
    surface->normal = surface->shading =
        scale(intersection->normal, choose(against, splat(1), splat(-1)));
    surface->front = against ^ inside_out;
    surface->ray_offset = intersection->ray_offset;
    surface->light = light;
    surface->smooth = false;
}

/* Near a silhouette a smooth normal can face away from the ray, and no material could reflect it.
 * There it is bent until it does not. A zero normal leaves the face flat. */
INLINE void smooth_surface(Surface *surface, Vecs direction, Vecs normal) {
    Floats agreement = dot(normal, surface->normal);
    normal = scale(normal, times_sign(splat(1), agreement));
    normal =
        unit(add_scaled(normal, minimum(-dot(normal, direction) - 0.01F, splat(0)), direction));
    surface->shading = choose3(absolute(agreement) > 0, normal, surface->normal);
    surface->smooth = true;
}

/* A ray that starts just clear of the surface, on the side that it heads for. The ray offset comes
 * from error bounds: a constant one gives acne in a large scene and leaks light in a small one. */
INLINE Rays leave_surface(const Surface *surface, Vecs direction) {
    Floats step = times_sign(surface->ray_offset, dot(direction, surface->normal));
    return (Rays){add_scaled(surface->point, step, surface->normal), direction};
}
