/* The noises in doubles. kernel/textures/noise.h has the same ones in floats. */
#pragma once

#include "rtlua/vec3.h"

typedef struct {
    double nearest, second; /* the distances to two sites */
    double patch;           /* a random number for the nearest */
} Voronoi;

/* Whatever the gradients at a cube's corners, Perlin's noise is no larger and no steeper than this.
 * The nearest site is no farther than that of the point's own cube can be. */
#define PERLIN_PEAK 0.8661
#define PERLIN_SLOPE 2.3
#define VORONOI_PEAK 1.48

double noise_perlin(RtVec3 p);
double noise_hash(RtVec3 p);
Voronoi noise_voronoi(RtVec3 p);
