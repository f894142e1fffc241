/* Affine maps of space. */
#pragma once

#include "rtlua/vec3.h"

/* x, y and z are where the unit axes go, and offset is where the origin goes. */
typedef struct {
    RtVec3 x, y, z, offset;
} Transform;

Transform transform_identity(void);
Transform transform_translation(RtVec3 offset);
Transform transform_scaling(RtVec3 factor);

/* Counter-clockwise as seen from the tip of `axis`, which need not be unit. */
Transform transform_rotation(RtVec3 axis, double degrees);

/* The shortest turn that takes +y to `direction`. */
Transform transform_alignment(RtVec3 direction);

/* First `inner`, then `outer`. */
Transform transform_compose(const Transform *outer, const Transform *inner);
Transform transform_inverse(const Transform *t);

/* The factor by which lengths grow, on the mean over directions. Negative for a mirror image. */
double transform_stretch(const Transform *t);

/* Whether it keeps a sphere a sphere, as far as floats can tell. */
bool transform_is_even(const Transform *t);

static inline RtVec3 transform_direction(const Transform *t, RtVec3 v) {
    return rt_add(rt_add(rt_scale(t->x, v.x), rt_scale(t->y, v.y)), rt_scale(t->z, v.z));
}

static inline RtVec3 transform_point(const Transform *t, RtVec3 p) {
    return rt_add(transform_direction(t, p), t->offset);
}

/* It carries normals, times the determinant. Unlike an inverse, a flattening transform has one. */
static inline Transform transform_cofactors(const Transform *t) {
    return (Transform){rt_cross(t->y, t->z), rt_cross(t->z, t->x), rt_cross(t->x, t->y), {0, 0, 0}};
}

/* By the transpose. With a transform's inverse, this is how it carries normals. */
static inline RtVec3 transform_transposed(const Transform *t, RtVec3 v) {
    return rt_vec3(rt_dot(t->x, v), rt_dot(t->y, v), rt_dot(t->z, v));
}
