/* Centripetal Catmull-Rom splines go through their points, and have no cusp or loop between two of
 * them (Yuksel et al. 2011). There they are cubic Bezier curves. */
#pragma once

#include "math/angle.h"

/* The way from a point to its control point on the side of `next`. Neither neighbour may lie on it.
 */
static inline RtVec3 spline_handle(RtVec3 previous, RtVec3 point, RtVec3 next) {
    RtVec3 ahead = rt_sub(next, point), behind = rt_sub(point, previous);
    double a = sqrt(rt_length(ahead)), b = sqrt(rt_length(behind));
    return rt_scale(rt_add(rt_scale(ahead, b), rt_scale(behind, a * a / b)), 1 / (3 * (a + b)));
}

static inline RtVec3 bezier_at(const RtVec3 controls[4], double t) {
    RtVec3 a = rt_lerp(controls[0], controls[1], t), b = rt_lerp(controls[1], controls[2], t),
           c = rt_lerp(controls[2], controls[3], t);
    return rt_lerp(rt_lerp(a, b, t), rt_lerp(b, c, t), t);
}

/* In radians. The curve turns by no more than its control points do. */
static inline double bezier_turn(const RtVec3 controls[4]) {
    RtVec3 middle = rt_sub(controls[2], controls[1]);
    return angle_between(rt_sub(controls[1], controls[0]), middle) +
           angle_between(middle, rt_sub(controls[3], controls[2]));
}
