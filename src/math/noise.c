#include "math/noise.h"
#include <stdint.h>

/* Farther out than this a float has no fraction, and all cells are one. */
static uint32_t cell_number(double coordinate) {
    return fabs(coordinate) < 0x1p31 ? (uint32_t)(int32_t)floor(coordinate) : 0x80000000U;
}

static uint32_t mix(uint32_t x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

/* Of the cell that is (x, y, z) cells on from the one around p. */
static uint32_t cell_hash(RtVec3 p, int x, int y, int z) {
    return mix((cell_number(p.x) + (uint32_t)x) * 0x9E3779B1U +
               (cell_number(p.y) + (uint32_t)y) * 0x85EBCA77U +
               (cell_number(p.z) + (uint32_t)z) * 0xC2B2AE3DU + 1);
}

/* Each component is from -511.5 to 511.5. */
static RtVec3 spread(uint32_t hash) {
    return rt_sub(rt_vec3(hash & 1023, hash >> 10 & 1023, hash >> 20 & 1023), rt_splat(511.5));
}

static double share_of(uint32_t hash) { return (mix(hash) >> 8) * 0x1p-24; }

static RtVec3 within_cell(RtVec3 p) {
    return rt_sub(p, rt_vec3(floor(p.x), floor(p.y), floor(p.z)));
}

static double weight_of(double within, int far) {
    double smooth = within * within * (3 - 2 * within);
    return far ? smooth : 1 - smooth;
}

double noise_perlin(RtVec3 p) {
    RtVec3 within = within_cell(p);
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        sum += weight_of(within.x, x) * weight_of(within.y, y) * weight_of(within.z, z) *
               rt_dot(rt_unit(spread(cell_hash(p, x, y, z))), rt_sub(within, rt_vec3(x, y, z)));
    }
    return sum;
}

double noise_hash(RtVec3 p) { return share_of(cell_hash(p, 0, 0, 0)); }

/* A site is at most 0.35 from the middle of its cell on each axis. So the nearest is all but always
 * in one of the 27 cells around a point. */
Voronoi noise_voronoi(RtVec3 p) {
    RtVec3 from_middle = rt_sub(within_cell(p), rt_splat(0.5));
    double nearest = 16, second = 16; /* squared */
    uint32_t owner = 0;
    for (int cell = 0; cell < 27; cell++) {
        int x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
        uint32_t hash = cell_hash(p, x, y, z);
        RtVec3 site = rt_add(rt_vec3(x, y, z), rt_scale(spread(hash), 0.35 / 512));
        double squared = rt_dot(rt_sub(site, from_middle), rt_sub(site, from_middle));
        if (squared < second) second = fmax(nearest, squared);
        if (!(squared < nearest)) continue;
        nearest = squared;
        owner = hash;
    }
    return (Voronoi){sqrt(nearest), sqrt(second), share_of(owner)};
}
