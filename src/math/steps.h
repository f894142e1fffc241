/* A transform in the form in which it is animated. */
#pragma once

#include "math/transform.h"

/* It scales first, then turns, and then moves. */
typedef struct {
    RtVec3 translation;
    double rotation[4]; /* a quaternion, with w last. It need not be unit */
    RtVec3 scale;
} Steps;

Transform transform_of_steps(const Steps *steps);

/* Turns `from` by this share of the shorter way to `to`. Both are unit quaternions. */
void slerp(double from[4], const double to[4], double share);
