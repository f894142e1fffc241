#pragma once

#include "kernel/flat.h"
#include "kernel/surface.h"

/* How far each ray goes to its sphere; NaN or not above 0 for a miss. The half chord comes from the
 * ray's closest approach: the schoolbook b^2 - c loses all its digits on a small sphere far away.
 */
INLINE Floats sphere_distance(Rays rays, Vecs center, Floats radius_squared) {
    Vecs to_center = sub(center, rays.origin);
    Floats closest = dot(to_center, rays.direction);
    Vecs gap = add_scaled(to_center, -closest, rays.direction);
    Floats half_chord = square_root(radius_squared - dot(gap, gap)); /* NaN for a miss */
    return choose(closest > half_chord, closest - half_chord, closest + half_chord);
}

INLINE Surface sphere_surface(const FlatWorld *world, Words index, Rays rays, Floats distance) {
    Floats4 sphere = gather4(world->spheres, index);
    Vecs center = first_three(sphere);
    Floats radius = absolute(sphere.w);
    Vecs radial = unit(add_scaled(sub(rays.origin, center), distance, rays.direction));
    /* Built again from the centre, the point is as precise however far the ray has come. */
    Vecs point = add_scaled(center, radius, radial);
    Floats margin = ROUNDING * (24 * radius + 4 * largest_magnitude(point));
    Vecs outward = scale(radial, times_sign(splat(1), sphere.w));
    return surface_facing(rays.direction, point, outward, margin,
                          gather_words(world->sphere_materials, index));
}
