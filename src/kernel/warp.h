/* Maps from the unit square to discs and spheres. None rejects a point, so samples that are well
 * spread on the square stay well spread. */
#pragma once

#include "kernel/sampler.h"
#include "kernel/vectors.h"

#define PI 3.14159265358979F

/* Taylor's series, good to a float's precision within a quarter turn of 0. */
INLINE Floats small_sine(Floats x) {
    static const float terms[] = {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1};
    Floats sum = splat(-1.0F / 39916800.0F);
    for (int i = 0; i < 5; i++) sum = mul_add(sum, x * x, splat(terms[i]));
    return sum * x;
}

/* The point at height z of a circle around the z axis, for `turn` in 0..1. */
INLINE Vecs on_circle(Floats radius, Floats turn, Floats z) {
    Floats from_half = absolute(turn - 0.5F);
    Floats cosine = small_sine(2 * PI * (0.25F - from_half));
    Floats sine = small_sine(2 * PI * minimum(from_half, 0.5F - from_half));
    return (Vecs){radius * cosine, radius * times_sign(sine, turn - 0.5F), z};
}

INLINE Vecs in_disc(Square at) { return on_circle(square_root(at.u), at.v, splat(0)); }

/* Uniform over the part of the unit sphere that lies above z = lowest. */
INLINE Vecs on_cap(Square at, float lowest) {
    Floats z = 1 - at.u * (1 - lowest);
    return on_circle(square_root((1 - z) * (1 + z)), at.v, z);
}

/* Density z / pi: a uniform point of the disc, lifted to the hemisphere. */
INLINE Vecs cosine_weighted(Square at) {
    return on_circle(square_root(at.u), at.v, square_root(1 - at.u));
}
