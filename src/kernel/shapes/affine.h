/* Carrying rays into the inner space of a solid or an instance, and hits back out of it. */
#pragma once

#include "kernel/shapes/intersection.h"

typedef struct {
    Vecs x, y, z; /* rows */
} Matrices;

typedef struct {
    Matrices outward, inward;
    Vecs position;
} Affines;

INLINE Vecs times(const Matrices *m, Vecs v) {
    return (Vecs){dot(m->x, v), dot(m->y, v), dot(m->z, v)};
}
INLINE Vecs times_transposed(const Matrices *m, Vecs v) { return blend(v, m->x, m->y, m->z); }

INLINE Matrices magnitudes_of(const Matrices *m) {
    return (Matrices){magnitudes(m->x), magnitudes(m->y), magnitudes(m->z)};
}

/* Three rows of four floats. The fourth of each goes to `last`. */
INLINE Matrices gather_rows(const Places *places, size_t offset, Vecs *last) {
    Floats4 x = gather4(places, offset), y = gather4(places, offset + 16),
            z = gather4(places, offset + 32);
    *last = (Vecs){x.w, y.w, z.w};
    return (Matrices){first_three(x), first_three(y), first_three(z)};
}

INLINE Affines gather_affines(const Places *places, size_t offset, Floats time) {
    Affines map;
    Vecs velocity;
    map.outward = gather_rows(places, offset + offsetof(Affine, outward), &map.position);
    map.inward = gather_rows(places, offset + offsetof(Affine, inward), &velocity);
    map.position = add_scaled(map.position, time, velocity);
    return map;
}

INLINE Matrices splat_inward(const Affine *map) {
    return (Matrices){splat3(map->inward[0]), splat3(map->inward[1]), splat3(map->inward[2])};
}

INLINE Vecs splat_position(const Affine *map) {
    return (Vecs){splat(map->outward[0][3]), splat(map->outward[1][3]), splat(map->outward[2][3])};
}

INLINE Affines splat_affine(const Affine *map, Floats time) {
    Vecs velocity = {splat(map->inward[0][3]), splat(map->inward[1][3]), splat(map->inward[2][3])};
    return (Affines){{splat3(map->outward[0]), splat3(map->outward[1]), splat3(map->outward[2])},
                     splat_inward(map),
                     add_scaled(splat_position(map), time, velocity)};
}

/* The direction is not made unit again, so distances along the ray stay as they are. */
INLINE Rays rays_inward(const Matrices *inward, Vecs position, Rays rays) {
    return (Rays){times(inward, sub(rays.origin, position)), times(inward, rays.direction)};
}

/* For a map that stands still, and is the same in all lanes. */
INLINE Rays rays_into(const Affine *map, Rays rays) {
    Matrices inward = splat_inward(map);
    return rays_inward(&inward, splat_position(map), rays);
}

/* The ray offset grows by what rounding can do along the normal, on the way out and back in.
 * Counting each axis apart keeps it small on a shape that is wide and thin. */
INLINE Intersection intersection_outward(const Affines *map, Intersection inner) {
    Vecs point = add(times(&map->outward, inner.point), map->position);
    Vecs gradient = times_transposed(&map->inward, inner.normal);
    Floats thickness = 1 / length(gradient);
    Matrices outward = magnitudes_of(&map->outward), inward = magnitudes_of(&map->inward);
    Floats lever = dot(times_transposed(&inward, magnitudes(inner.normal)),
                       times(&outward, magnitudes(inner.point)));
    Floats ray_offset = (inner.ray_offset + 12 * ROUNDING * lever) * thickness +
                        4 * ROUNDING * largest_magnitude(point);
    return (Intersection){point, scale(gradient, thickness), ray_offset, inner.within};
}
