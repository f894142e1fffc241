/* Perlin's gradient noise. The gradients come from a hash, so there is no table and no period. */
#pragma once

#include "kernel/functions.h"
#include "kernel/sampler.h"

INLINE Floats ten_bits(Words hash, int shift) { return to_floats(hash >> shift & 1023) - 511.5F; }

INLINE Vecs lattice_gradient(Words x, Words y, Words z) {
    Words hash = mix(x * 0x9E3779B1U + y * 0x85EBCA77U + z * 0xC2B2AE3DU + 1);
    return unit((Vecs){ten_bits(hash, 0), ten_bits(hash, 10), ten_bits(hash, 20)});
}

INLINE Floats smooth_step(Floats t) { return t * t * (3 - 2 * t); }

/* From -1 to 1, with features about a unit apart. */
INLINE Floats perlin(Vecs p) {
    Vecs cell = {round_down(p.x), round_down(p.y), round_down(p.z)}, within = sub(p, cell);
    Vecs far = {smooth_step(within.x), smooth_step(within.y), smooth_step(within.z)};
    Floats sum = splat(0);
    for (uint32_t corner = 0; corner < 8; corner++) {
        uint32_t x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        Vecs gradient =
            lattice_gradient(to_words(cell.x) + x, to_words(cell.y) + y, to_words(cell.z) + z);
        Vecs offset = {within.x - (float)x, within.y - (float)y, within.z - (float)z};
        Floats weight = (x ? far.x : 1 - far.x) * (y ? far.y : 1 - far.y) * (z ? far.z : 1 - far.z);
        sum = mul_add(weight, dot(gradient, offset), sum);
    }
    return sum;
}

/* Each octave is twice as fine as the last, and half as strong. */
INLINE Floats fractal_noise(Vecs p, int octaves) {
    Floats sum = splat(0);
    for (int octave = 0; octave < octaves; octave++) {
        float fineness = (float)(1 << octave);
        sum += perlin(scale(p, splat(fineness))) / fineness;
    }
    return sum;
}
