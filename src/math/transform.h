/* Affine maps of space. */
#pragma once

#include "rtlua/vec3.h"

/* x, y and z are where the unit axes go, and offset is where the origin goes. */
typedef struct {
    RtVec3 x, y, z, offset;
} Transform;

Transform transform_identity(void);
Transform transform_translation(RtVec3 offset);
Transform transform_scaling(double factor);

/* Counter-clockwise as seen from the tip of `axis`, which need not be unit. */
Transform transform_rotation(RtVec3 axis, double degrees);

/* First `inner`, then `outer`. */
Transform transform_compose(const Transform *outer, const Transform *inner);

static inline RtVec3 transform_direction(const Transform *t, RtVec3 v) {
    return rt_add(rt_add(rt_scale(t->x, v.x), rt_scale(t->y, v.y)), rt_scale(t->z, v.z));
}

static inline RtVec3 transform_point(const Transform *t, RtVec3 p) {
    return rt_add(transform_direction(t, p), t->offset);
}

/* The factor by which lengths grow, for a transform that scales all directions alike. */
static inline double transform_stretch(const Transform *t) { return rt_length(t->x); }
