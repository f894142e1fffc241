/* Works out the forms of a ray that a flock's slot holds. */
#pragma once

#include "kernel/traversal/flock.h"

/* Returns 1 in the lanes whose ray runs backward on this axis. */
INLINE Words aim_along(Floats aim[AIM_ROWS], uint32_t axis, Floats origin, Floats direction) {
    Floats inverse = safe_inverse(direction);
    Words backward = (Words)direction >> 31;
    aim[AIM_INVERSE + axis] = inverse;
    aim[AIM_SHIFT + axis] = -origin * inverse;
    aim[AIM_NEAR_ROW + axis] = (Floats)((2 * axis + backward) * LANES);
    aim[AIM_ORIGIN + axis] = origin;
    aim[AIM_DIRECTION + axis] = direction;
    return backward;
}

INLINE void aim_for_triangles(Floats aim[AIM_ROWS], Vecs d) {
    Floats most = largest_magnitude(d);
    Mask x = absolute(d.x) == most, y = ~x & (absolute(d.y) == most);
    Floats inverse =
        choose(x, aim[AIM_INVERSE], choose(y, aim[AIM_INVERSE + 1], aim[AIM_INVERSE + 2]));
    aim[AIM_MAIN_AXIS] = (Floats)(2 + 2 * x + y); /* a set lane of a mask is -1 */
    aim[AIM_SHEAR_X] = choose(x, d.y, choose(y, d.z, d.x)) * inverse;
    aim[AIM_SHEAR_Y] = choose(x, d.z, choose(y, d.x, d.y)) * inverse;
}

INLINE void take_aim(const Walk *walk, Floats aim[AIM_ROWS], Rays rays) {
    Words octant = aim_along(aim, 0, rays.origin.x, rays.direction.x) |
                   aim_along(aim, 1, rays.origin.y, rays.direction.y) << 1 |
                   aim_along(aim, 2, rays.origin.z, rays.direction.z) << 2;
    aim[AIM_ORDER] = (Floats)(4 * octant);
    aim[AIM_SLOWNESS] = walk->nested ? 1 / dot(rays.direction, rays.direction) : splat(1);
    aim_for_triangles(aim, rays.direction);
}
