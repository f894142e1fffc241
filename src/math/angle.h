/* Angles, and directions that are evenly spread. */
#pragma once

#include "rtlua/vec3.h"
#include <math.h>

#define GOLDEN_ANGLE 2.39996323

static inline double radians(double degrees) { return degrees * (M_PI / 180); }

static inline double angle_between(RtVec3 a, RtVec3 b) {
    return atan2(rt_length(rt_cross(a, b)), rt_dot(a, b));
}

/* One of `count` directions that wind up the unit sphere, each a golden angle on from the last. */
static inline RtVec3 spiral_direction(int number, int count) {
    double y = (2 * number + 1.0) / count - 1, radius = sqrt(1 - y * y);
    return rt_vec3(radius * cos(GOLDEN_ANGLE * number), y, radius * sin(GOLDEN_ANGLE * number));
}
