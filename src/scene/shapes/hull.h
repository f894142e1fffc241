/* A few blobs that reach, in every direction, exactly as far as a solid does. */
#pragma once

#include "kernel/flat/geometry.h"
#include "math/extent.h"

enum { MAX_HULL = 8 };

/* `t` places the solid's inner space. Returns the number of blobs, which for a plane is 0. */
static inline int solid_hull(Solid solid, float top, const Transform *t, Blob hull[MAX_HULL]) {
    RtVec3 bottom = rt_sub(t->offset, t->y);
    hull[0] = (Blob){.x = t->x, .z = t->z, .offset = t->offset};
    hull[1] = (Blob){.x = t->x, .z = t->z, .offset = bottom};
    switch (solid) {
    case SOLID_BALL: hull[0] = (Blob){t->x, t->y, t->z, bottom}; return 1;
    case SOLID_DISK: return 1;
    case SOLID_CYLINDER: return 2;
    case SOLID_CONE:
    case SOLID_FUNNEL:
        hull[0].x = rt_scale(t->x, (double)top);
        hull[0].z = rt_scale(t->z, (double)top);
        return 2;
    case SOLID_PLANE: return 0;
    case SOLID_BOX: break;
    }
    for (int i = 0; i < 8; i++)
        hull[i] = blob_at(transform_point(t, extent_corner((Extent){{-1, -1, -1}, {1, 0, 1}}, i)));
    return 8;
}
