/* Owen-scrambled Sobol points, after Burley, "Practical Hash-based Owen Scrambling".
 *
 * Each decision along a path takes a point from Sobol's first two dimensions, the best spread
 * there are. The order of the points is shuffled and their digits scrambled afresh for each pixel
 * and decision, so decisions are independent, yet any first 2^k samples of one are stratified.
 * A number depends on seed, pixel, sample index and decision, and on nothing else. */
#pragma once

#include "kernel/lanes.h"

typedef struct {
    Words pixel_key;
    Words reversed_index; /* of the sample */
} Sampler;

/* A point in [0, 1) x [0, 1). */
typedef struct {
    Floats u, v;
} Square;

/* The decisions that go with one ray of a path. The camera's are made for the first ray only. */
typedef enum {
    FOR_PIXEL,
    FOR_LENS,
    FOR_TIME,
    FOR_FOG,
    FOR_WHICH_LIGHT,
    FOR_LIGHT,
    FOR_SCATTER,
    FOR_ROULETTE,
    DECISIONS
} Decision;

INLINE Words mix(Words x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

INLINE Words swap_bits(Words x, int distance, uint32_t lower) {
    return (x >> distance & lower) | (x << distance & ~lower);
}

INLINE Words reverse_bits(Words x) {
    x = swap_bits(x >> 16 | x << 16, 8, 0x00FF00FFU);
    return swap_bits(swap_bits(swap_bits(x, 4, 0x0F0F0F0FU), 2, 0x33333333U), 1, 0x55555555U);
}

/* Flips each bit by a hash of the bits below it. On a number whose digits are reversed, that is
 * Owen's scramble. The multipliers are Vegdahl's, from "Building a Better LK Hash". */
INLINE Words scramble(Words x, Words key) {
    x ^= x * 0x3D20ADEAU;
    x = (x + key) * (key >> 16 | 1);
    x ^= x * 0x05526C56U;
    return x ^ x * 0x53A22864U;
}

/* Sobol's second dimension, digits reversed. Its matrix is Pascal's triangle modulo 2, which
 * factors into five shifts. (The first dimension, reversed, is the index itself.) */
INLINE Words second_dimension(Words x) {
    x ^= x >> 1 & 0x55555555U;
    x ^= x >> 2 & 0x33333333U;
    x ^= x >> 4 & 0x0F0F0F0FU;
    x ^= x >> 8 & 0x00FF00FFU;
    return x ^ x >> 16;
}

INLINE Floats scrambled_fraction(Words reversed, Words key) {
    return to_floats(reverse_bits(scramble(reversed, key)) >> 8) * 0x1p-24F;
}

INLINE Sampler sampler_start(uint32_t seed, Words x, Words y, Words sample_index) {
    return (Sampler){mix(mix(y << 16 | x) + seed), reverse_bits(sample_index)};
}

/* `depth` counts the rays of the path that came before this one. */
INLINE Square sample_square(Sampler sampler, uint32_t depth, Decision decision) {
    Words key = mix(sampler.pixel_key ^ (depth * DECISIONS + decision) * 0x9E3779B9U);
    Words index = reverse_bits(scramble(sampler.reversed_index, key));
    return (Square){scrambled_fraction(index, mix(key + 1)),
                    scrambled_fraction(second_dimension(index), mix(key + 2))};
}

INLINE Floats sample_line(Sampler sampler, uint32_t depth, Decision decision) {
    return sample_square(sampler, depth, decision).u;
}
