/* Works out the forms of a ray that a stream's slot holds. */
#pragma once

#include "kernel/traversal/stream.h"

/* Returns 1 in the lanes whose ray runs backward on this axis. */
INLINE Words prepare_axis(Floats rows[SLOT_ROWS], uint32_t axis, Floats origin, Floats direction) {
    Floats inverse = safe_inverse(direction);
    Words backward = (Words)direction >> 31;
    rows[SLOT_INVERSE + axis] = inverse;
    rows[SLOT_SHIFT + axis] = -origin * inverse;
    rows[SLOT_NEAR_ROW + axis] = (Floats)((2 * axis + backward) * LANES);
    rows[SLOT_ORIGIN + axis] = origin;
    rows[SLOT_DIRECTION + axis] = direction;
    return backward;
}

INLINE void prepare_shear(Floats rows[SLOT_ROWS], Vecs d) {
    Floats most = largest_magnitude(d);
    Mask x = absolute(d.x) == most, y = ~x & (absolute(d.y) == most);
    Floats inverse =
        choose(x, rows[SLOT_INVERSE], choose(y, rows[SLOT_INVERSE + 1], rows[SLOT_INVERSE + 2]));
    rows[SLOT_MAIN_AXIS] = (Floats)(2 + 2 * x + y); /* a set lane of a mask is -1 */
    rows[SLOT_SHEAR_X] = choose(x, d.y, choose(y, d.z, d.x)) * inverse;
    rows[SLOT_SHEAR_Y] = choose(x, d.z, choose(y, d.x, d.y)) * inverse;
}

INLINE void prepare_slots(const Traversal *traversal, Floats rows[SLOT_ROWS], Rays rays) {
    Words octant = prepare_axis(rows, 0, rays.origin.x, rays.direction.x) |
                   prepare_axis(rows, 1, rays.origin.y, rays.direction.y) << 1 |
                   prepare_axis(rows, 2, rays.origin.z, rays.direction.z) << 2;
    rows[SLOT_ORDER] = (Floats)(4 * octant);
    rows[SLOT_SLOWNESS] = traversal->nested ? 1 / dot(rays.direction, rays.direction) : splat(1);
    prepare_shear(rows, rays.direction);
}
