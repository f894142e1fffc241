/* Which of a geometry's shapes are tried on every ray, instead of being found through its BVH. In
 * the BVH, a ground would swell every box above it. */
#pragma once

#include "bvh/bvh.h"
#include "compile/geometry.h"

/* Fills in the geometry's list of them, and moves their items to the end. */
bool loose_choose(Geometry *geometry, BvhItem *items, uint32_t count, RtError *error);

/* Whether its two triangles lie in one plane and are alike, as far as floats can tell. */
bool is_parallelogram(const FlatPair *pair);
