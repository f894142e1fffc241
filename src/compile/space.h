/* The kernel's space. Floats are precise near zero and overflow when squared far from it, so the
 * world is moved and scaled, in doubles, until its detail is near the origin and about one unit
 * in size. The choice depends on the world alone, so a moving camera never changes it. */
#pragma once

#include "rtlua/scene.h"

typedef struct {
    RtVec3 origin;
    double scale; /* a power of two, which rounds nothing */
} Space;

/* `world` may be NULL. */
Space space_for(const RtShape *world);

static inline RtVec3 space_point(const Space *space, RtVec3 point) {
    return rt_scale(rt_sub(point, space->origin), space->scale);
}

/* Whether the kernel can work with a point of its space: areas and squares of it stay finite. */
static inline bool space_holds(RtVec3 point) {
    return rt_finite(point) && rt_largest(rt_abs(point)) < 1e14;
}

static inline void write_floats(float to[3], RtVec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

/* Where a sphere's surface is nearest to the origin, as a unit direction from its centre. */
static inline RtVec3 toward_origin(RtVec3 center) {
    return rt_equal(center, rt_splat(0)) ? rt_vec3(0, 1, 0) : rt_scale(rt_unit(center), -1);
}
