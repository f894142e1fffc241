/* Tests of the kernel's headers, compiled once for each instruction set. */
#pragma once

#include "kernel/lanes/vectors.h"
#include "suite.h"

void add_lanes_tests(TCase *tests);
void add_sampler_tests(TCase *tests);
void add_adjoint_tests(TCase *tests);
void add_material_tests(TCase *tests);
void add_principled_tests(TCase *tests);
void add_extensions_tests(TCase *tests);
void add_traversal_tests(TCase *tests);
void add_interval_tests(TCase *tests);
void add_tape_tests(TCase *tests);
void add_tape_compiler_tests(TCase *tests);

static inline Vecs in_all_lanes(RtVec3 v) {
    return (Vecs){splat((float)v.x), splat((float)v.y), splat((float)v.z)};
}
static inline RtVec3 in_lane(Vecs v, int lane) { return rt_vec3(v.x[lane], v.y[lane], v.z[lane]); }
