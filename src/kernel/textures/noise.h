/* The noises of math/noise.h, in floats. They come from a hash of the unit cubes, so there is no
 * table and no period. */
#pragma once

#include "kernel/lanes/elementary.h"
#include "kernel/lanes/hash.h"

INLINE Floats ten_bits(Words hash, int shift) { return to_floats(hash >> shift & 1023) - 511.5F; }

INLINE Vecs spread(Words hash) {
    return (Vecs){ten_bits(hash, 0), ten_bits(hash, 10), ten_bits(hash, 20)};
}
INLINE Floats share_of_hash(Words hash) { return uniform_of(mix(hash)); }

/* A unit cube, and a place in it. */
typedef struct {
    Words key;
    Vecs within;
} Cube;

#define CUBE_KEY(x, y, z) ((x)*0x9E3779B1U + (y)*0x85EBCA77U + (z)*0xC2B2AE3DU)

INLINE Cube cube_around(Vecs p) {
    Vecs low = {round_down(p.x), round_down(p.y), round_down(p.z)};
    return (Cube){CUBE_KEY(to_words(low.x), to_words(low.y), to_words(low.z)) + 1, sub(p, low)};
}

/* Of the cube that is (x, y, z) cubes on. */
INLINE Words hash_beside(const Cube *cube, int x, int y, int z) {
    return mix(cube->key + CUBE_KEY((uint32_t)x, (uint32_t)y, (uint32_t)z));
}

INLINE Floats cell_noise(Vecs p) { return share_of_hash(mix(cube_around(p).key)); }

/* From -1 to 1, with features about a unit apart. */
INLINE Floats perlin(Vecs p) {
    Cube cube = cube_around(p);
    Vecs within = cube.within;
    Vecs far = {smooth_step(within.x), smooth_step(within.y), smooth_step(within.z)};
    Floats sum = splat(0);
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        Vecs gradient = unit(spread(hash_beside(&cube, x, y, z)));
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

typedef struct {
    Floats nearest, second; /* the distances to two sites */
    Floats patch;           /* a random number for the nearest */
} Sites;

INLINE Sites voronoi(Vecs p) {
    Cube cube = cube_around(p);
    Vecs middle = sub(grey(splat(0.5F)), cube.within);
    Floats nearest = splat(16), second = nearest; /* squared */
    Words owner = {0};
    for (int z = -1; z <= 1; z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++) {
                Words hash = hash_beside(&cube, x, y, z);
                Vecs beside = {middle.x + (float)x, middle.y + (float)y, middle.z + (float)z};
                Vecs site = add_scaled(beside, splat(0.35F / 512), spread(hash));
                Floats squared = dot(site, site);
                owner = choose_words(squared < nearest, hash, owner);
                second = minimum(maximum(nearest, squared), second);
                nearest = minimum(squared, nearest);
            }
    return (Sites){square_root(nearest), square_root(second), share_of_hash(owner)};
}
