/* What a material is told about the place where it was hit, in the world's space. The normals are
 * unit and on the side that the ray came from. In fog they are zero. */
#pragma once

#include "kernel/shapes/intersection.h"

typedef struct {
    Vecs point;
    Vecs normal;         /* of the face */
    Vecs smooth;         /* of the curved surface that a smooth mesh stands for */
    Vecs shading;        /* that one, after normal and bump maps */
    Mask front;          /* the ray came from outside */
    Floats ray_offset;   /* see Intersection */
    Floats lift;         /* how far above the face that curved surface is, if `is_smoothed` */
    Words light;         /* its number among the world's lights, if it is one */
    bool is_smoothed;    /* `smooth` may differ from `normal` in some lane */
    bool is_mapped;      /* and `shading` from `smooth` */
    bool has_directions; /* some lane has one of the next two; otherwise they mean nothing */
    Vecs coat;           /* the coat's normal, which follows only a map of its own */
    Vecs tangent;        /* of anisotropy, or zero */
} Surface;

INLINE void face_ray(Surface *surface, Vecs direction, const Intersection *intersection,
                     Mask inside_out, Words light) {
    Mask against = dot(direction, intersection->normal) < 0;
    Vecs normal = scale(intersection->normal, choose(against, splat(1), splat(-1)));
    surface->point = intersection->point;
    surface->normal = normal;
    surface->smooth = normal;
    surface->shading = normal;
    surface->front = against ^ inside_out;
    surface->ray_offset = intersection->ray_offset;
    surface->light = light;
    surface->is_smoothed = surface->is_mapped = surface->has_directions = false;
}

/* Turns a normal to the ray's side. Near a silhouette it can still face away from the ray, and no
 * material could reflect that. There it is bent until it does not. Zero gives the face's own. */
INLINE Vecs usable_normal(const Surface *surface, Vecs direction, Vecs normal) {
    Floats agreement = dot(normal, surface->normal);
    normal = scale(normal, times_sign(splat(1), agreement));
    normal =
        unit(add_scaled(normal, minimum(-dot(normal, direction) - 0.01F, splat(0)), direction));
    return choose3(absolute(agreement) > 0, normal, surface->normal);
}

INLINE void smooth_surface(Surface *surface, Vecs direction, Vecs normal, Floats lift) {
    surface->smooth = surface->shading = usable_normal(surface, direction, normal);
    surface->lift = lift;
    surface->is_smoothed = true;
}

/* Before the maps of a lane that has a coat or anisotropy. */
INLINE void open_directions(Surface *surface) {
    if (surface->has_directions) return;
    surface->has_directions = true;
    surface->coat = surface->shading;
    surface->tangent = grey(splat(0));
}

/* For glass. On one of its sides the curved surface lies behind the face, and no ray can start
 * there. */
INLINE void keep_to_faces(Surface *surface, Mask chosen) {
    if (!any(chosen)) return;
    surface->smooth = choose3(chosen, surface->normal, surface->smooth);
    surface->lift = zero_unless(~chosen, surface->lift);
    surface->is_mapped = true;
}

/* Whether light from this direction would have to come through the surface. */
INLINE Mask is_behind(const Surface *surface, Vecs direction) {
    return dot(direction, surface->smooth) < 0;
}

/* Where rays start, just clear of the surface. The offset comes from error bounds: a constant one
 * gives acne in a large scene and leaks light in a small one. */
INLINE Vecs point_before(const Surface *surface) {
    return add_scaled(surface->point, surface->ray_offset, surface->normal);
}

INLINE Vecs point_behind(const Surface *surface) {
    return add_scaled(surface->point, -surface->ray_offset, surface->normal);
}

INLINE Vecs point_beside(const Surface *surface, Mask behind) {
    Floats step = choose(behind, -surface->ray_offset, surface->ray_offset);
    return add_scaled(surface->point, step, surface->normal);
}
