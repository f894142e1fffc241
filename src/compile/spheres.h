/* The kernel's forms of a sphere. Lengths here are in the kernel's space. */
#pragma once

#include "bvh/bvh.h"
#include "scene/shape.h"

/* Adds the sphere to the world's vast ones, if it is one and there is room. A crowded world has
 * more spheres than there are such places. */
bool add_if_vast(FlatWorld *world, RtVec3 center, double radius, Ref material, bool crowded);

BvhItem sphere_item(const FlatWorld *world, uint32_t index);
void write_sphere_leaf(Cell *leaf, size_t lanes, const FlatWorld *world, const BvhItem *items,
                       uint32_t count);
