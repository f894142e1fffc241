/* The functions of <math.h> on vectors, each good to about a float's precision. */
#pragma once

#include "kernel/lanes/vectors.h"

#define PI 3.14159265358979F
#define LN_2 0.693147180559945F

/* The coefficients run from the highest power down. */
INLINE Floats polynomial(Floats x, const float *terms, int count) {
    Floats sum = splat(terms[0]);
    for (int i = 1; i < count; i++) sum = mul_add(sum, x, splat(terms[i]));
    return sum;
}

INLINE Floats fraction(Floats x) { return x - round_down(x); }
INLINE Floats smooth_step(Floats t) { return t * t * (3 - 2 * t); }

/* Taylor's series, for within a quarter turn of 0. */
INLINE Floats small_sine(Floats x) {
    static const float terms[] = {-1.0F / 39916800.0F, 1.0F / 362880, -1.0F / 5040,
                                  1.0F / 120,          -1.0F / 6,     1};
    return x * polynomial(x * x, terms, 6);
}

/* The point at height z of a circle around the z axis. `turn` runs from 0, at -x, to 1. */
INLINE Vecs on_circle(Floats radius, Floats turn, Floats z) {
    Floats from_half = absolute(turn - 0.5F);
    Floats cosine = small_sine(2 * PI * (0.25F - from_half));
    Floats sine = small_sine(2 * PI * minimum(from_half, 0.5F - from_half));
    return (Vecs){radius * cosine, radius * times_sign(sine, turn - 0.5F), z};
}

/* The cosine in x and the sine in y. */
INLINE Vecs turned_by(Floats turns) {
    return on_circle(splat(1), fraction(turns + 0.5F), splat(0));
}

/* atan2(y, x) in turns, from -0.5 to 0.5. Symmetries bring it within a sixteenth of a turn of 0. */
INLINE Floats turns_to(Floats x, Floats y) {
    static const float terms[] = {-1.0F / 15, 1.0F / 13, -1.0F / 11, 1.0F / 9,
                                  -1.0F / 7,  0.2F,      -1.0F / 3,  1};
    Floats small = minimum(absolute(x), absolute(y)), large = maximum(absolute(x), absolute(y));
    Mask steep = small > 0.41421356F * large;
    Floats slope = choose(steep, small - large, small) /
                   maximum(choose(steep, small + large, large), splat(1e-37F));
    Floats turns = slope * polynomial(slope * slope, terms, 8) * (0.5F / PI) +
                   zero_unless(steep, splat(0.125F));
    turns = choose(absolute(y) > absolute(x), 0.25F - turns, turns);
    return times_sign(choose(x < 0, 0.5F - turns, turns), y);
}

/* A number above 0, as rest * 2^twos with the rest as near to 1 as can be. */
typedef struct {
    Floats rest, twos;
} Scientific;

INLINE Scientific scientific(Floats x) {
    Words twos = (Words)((Ints)((Words)x - (Words)splat(0.70710678F)) >> 23);
    return (Scientific){(Floats)((Words)x - (twos << 23)), to_floats(twos)};
}

/* For x above 0: the exponent's share, and the series of 2 artanh for the rest. */
INLINE Floats logarithm(Floats x) {
    static const float terms[] = {2.0F / 9, 2.0F / 7, 0.4F, 2.0F / 3, 2};
    Scientific split = scientific(x);
    Floats ratio = (split.rest - 1) / (split.rest + 1);
    return mul_add(split.twos, splat(LN_2), ratio * polynomial(ratio * ratio, terms, 5));
}

/* Taylor's series, for within half of LN_2 of 0. */
INLINE Floats small_exponential(Floats x) {
    static const float terms[] = {1.0F / 5040, 1.0F / 720, 1.0F / 120, 1.0F / 24,
                                  1.0F / 6,    0.5F,       1,          1};
    return polynomial(x, terms, 8);
}

/* 0 where the result is too small for a float. */
INLINE Floats exponential(Floats x) {
    Floats held = clamp(x, splat(-87), splat(88)), whole = round_down(held * (1 / LN_2) + 0.5F);
    Floats power_of_two = (Floats)((to_words(whole) + 127) << 23);
    return zero_unless(x > -87, power_of_two * small_exponential(held - whole * LN_2));
}
