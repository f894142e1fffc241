/* Points, directions and colours, in doubles. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} RtVec3;

static inline RtVec3 rt_vec3(double x, double y, double z) {
    RtVec3 v = {x, y, z};
    return v;
}

static inline RtVec3 rt_add(RtVec3 a, RtVec3 b) { return rt_vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline RtVec3 rt_sub(RtVec3 a, RtVec3 b) { return rt_vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline RtVec3 rt_mul(RtVec3 a, RtVec3 b) { return rt_vec3(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline RtVec3 rt_div(RtVec3 a, RtVec3 b) { return rt_vec3(a.x / b.x, a.y / b.y, a.z / b.z); }
static inline RtVec3 rt_scale(RtVec3 a, double s) { return rt_vec3(a.x * s, a.y * s, a.z * s); }
static inline RtVec3 rt_splat(double s) { return rt_vec3(s, s, s); }
static inline RtVec3 rt_abs(RtVec3 a) { return rt_vec3(fabs(a.x), fabs(a.y), fabs(a.z)); }
static inline double rt_dot(RtVec3 a, RtVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double rt_length(RtVec3 a) { return sqrt(rt_dot(a, a)); }
static inline double rt_largest(RtVec3 a) { return fmax(a.x, fmax(a.y, a.z)); }
static inline bool rt_equal(RtVec3 a, RtVec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
static inline bool rt_finite(RtVec3 a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }

static inline RtVec3 rt_min(RtVec3 a, RtVec3 b) {
    return rt_vec3(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z));
}

static inline RtVec3 rt_max(RtVec3 a, RtVec3 b) {
    return rt_vec3(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z));
}

static inline RtVec3 rt_cross(RtVec3 a, RtVec3 b) {
    return rt_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Exactly a at t = 0, and exactly b at t = 1. */
static inline RtVec3 rt_lerp(RtVec3 a, RtVec3 b, double t) {
    return rt_add(rt_scale(a, 1 - t), rt_scale(b, t));
}

/* The zero vector stays the zero vector. */
static inline RtVec3 rt_unit(RtVec3 a) {
    double length = rt_length(a);
    if (length == 0 || isinf(length)) length = hypot(hypot(a.x, a.y), a.z); /* squares overflowed */
    return length == 0 ? a : rt_div(a, rt_splat(length));
}

/* About a unit axis, by the angle that has this cosine and sine: Rodrigues' formula. */
static inline RtVec3 rt_turn(RtVec3 v, RtVec3 axis, double cosine, double sine) {
    RtVec3 along = rt_scale(axis, rt_dot(axis, v));
    RtVec3 across = rt_sub(v, along), ahead = rt_cross(axis, v);
    return rt_add(along, rt_add(rt_scale(across, cosine), rt_scale(ahead, sine)));
}
