/* Between the scene's doubles and the kernel's floats. */
#pragma once

#include "math/float4.h"
#include "rtlua/vec3.h"

static inline void write_floats(float to[3], RtVec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

static inline Float4 float4_of(RtVec3 v) { return (Float4){(float)v.x, (float)v.y, (float)v.z, 0}; }

static inline RtVec3 read_float4(Float4 v) {
    return rt_vec3((double)v[0], (double)v[1], (double)v[2]);
}

static inline RtVec3 read_floats(const float from[3]) {
    return rt_vec3((double)from[0], (double)from[1], (double)from[2]);
}
