/* Spheres described from a point of their surface (see VastSphere). Near that anchor, errors are
 * in proportion to the distance from it and not to the radius, so a ball can rest on a planet. */
#pragma once

#include "kernel/flat.h"
#include "kernel/surface.h"
#include <math.h>

/* |point - centre|^2 - radius^2, with the two large terms cancelled by algebra. */
INLINE Floats vast_sphere_power(Vecs from_anchor, Vecs spoke) {
    return dot(from_anchor, add_scaled(from_anchor, splat(2), spoke));
}

INLINE Floats vast_sphere_distance(const VastSphere *sphere, Rays rays) {
    Vecs spoke = splat3(sphere->spoke), from_anchor = sub(rays.origin, splat3(sphere->anchor));
    Floats power = vast_sphere_power(from_anchor, spoke);
    Vecs from_center = add(from_anchor, spoke);
    Floats closest = -dot(from_center, rays.direction);
    /* Two forms of the squared half chord: the first is precise nearby, the second far away. */
    Floats radius_squared = splat(sphere->radius * sphere->radius);
    Vecs gap = add_scaled(from_center, closest, rays.direction);
    Floats squared = choose(power < radius_squared, mul_add(closest, closest, -power),
                            radius_squared - dot(gap, gap));
    /* The roots multiply to `power`, which gives the small one without a subtraction. */
    Floats large = closest + times_sign(square_root(squared), closest), small = power / large;
    return minimum(choose(small > 0, small, splat(INFINITY)),
                   choose(large > 0, large, splat(INFINITY)));
}

INLINE Surface vast_sphere_surface(const VastSphere *sphere, Rays rays, Floats distance) {
    Vecs anchor = splat3(sphere->anchor), spoke = splat3(sphere->spoke);
    Vecs from_anchor = add_scaled(sub(rays.origin, anchor), distance, rays.direction);
    Vecs radial = unit(add(from_anchor, spoke));
    /* One step of Newton's method takes out the error that grew along the ray. */
    Floats height = vast_sphere_power(from_anchor, spoke) * (0.5F / fabsf(sphere->radius));
    from_anchor = add_scaled(from_anchor, -height, radial);
    Vecs point = add(anchor, from_anchor);
    Floats margin = ROUNDING * (24 * (largest_magnitude(from_anchor) + absolute(height)) +
                                4 * largest_magnitude(point));
    Vecs outward = scale(radial, splat(copysignf(1, sphere->radius)));
    return surface_facing(rays.direction, point, outward, margin, splat_word(sphere->material));
}
