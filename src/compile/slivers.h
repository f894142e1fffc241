/* A sliver is a long, thin shape that runs across the axes, so that its box is nearly empty. Where
 * many overlap, a ray has to try them all. So each gets several items in the BVH, with boxes around
 * its pieces, as in Karras and Aila, "Fast Parallel Construction of High-Quality Bounding Volume
 * Hierarchies". The shape stays whole, and a ray may find the same hit from several leaves. */
#pragma once

#include "bvh/bvh.h"
#include "compile/geometry.h"

/* For the BvhItems of a sealed geometry. Those of its loose shapes come last, and stay so. */
bool slivers_split(const FlatGeometry *geometry, List *items, int threads, RtError *error);
