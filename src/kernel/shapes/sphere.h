/* Round spheres. Those that are stretched or vast are solids. */
#pragma once

#include "kernel/shapes/intersection.h"

/* `slowness` is 1 over the squared length of the direction. The half chord comes from the ray's
 * closest approach: the schoolbook b^2 - c loses all its digits on a small sphere far away. */
INLINE Span sphere_span(Rays rays, Floats slowness, Vecs center, Floats radius_squared) {
    Vecs to_center = sub(center, rays.origin);
    Floats closest = dot(to_center, rays.direction) * slowness;
    Vecs gap = add_scaled(to_center, -closest, rays.direction);
    Floats half_chord = square_root((radius_squared - dot(gap, gap)) * slowness);
    return (Span){closest - half_chord, closest + half_chord};
}

INLINE Intersection sphere_intersection(Vecs center, Floats radius, Rays rays, Floats distance) {
    Vecs radial = unit(add_scaled(sub(rays.origin, center), distance, rays.direction));
    /* Built again from the centre, the point is as precise however far the ray has come. */
    Vecs point = add_scaled(center, radius, radial);
    Floats ray_offset = ROUNDING * (24 * radius + 4 * largest_magnitude(point));
    return (Intersection){point, radial, ray_offset, radial};
}
