/* The noises in doubles. kernel/textures/noise.h has the same ones in floats. */
#pragma once

#include "rtlua/vec3.h"

typedef struct {
    double nearest, second; /* the distances to two sites */
    double patch;           /* a random number for the nearest */
} Voronoi;

double noise_perlin(RtVec3 p);
double noise_hash(RtVec3 p);
Voronoi noise_voronoi(RtVec3 p);
