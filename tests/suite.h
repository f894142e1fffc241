/* What every test written in C includes. */
#pragma once

#include "rtlua/rtlua.h"
#include <check.h>
#include <stdlib.h>

/* The program's list of tests. */
void add_tests(TCase *tests);

/* A seeded stream of numbers in [0, 1), apart from the renderer's own: SplitMix64. */
static inline double uniform(uint64_t *state) {
    uint64_t x = *state += 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return (double)((x ^ x >> 31) >> 11) * 0x1p-53;
}

static inline RtVec3 uniform_in_cube(uint64_t *state, double half_side) {
    double x = uniform(state), y = uniform(state), z = uniform(state);
    return rt_scale(rt_vec3(2 * x - 1, 2 * y - 1, 2 * z - 1), half_side);
}
