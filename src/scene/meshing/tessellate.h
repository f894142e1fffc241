/* Meshes that stand in for quads, triangles, spheres, solids and curves. */
#pragma once

#include "scene/meshing/topology.h"
#include "scene/shape.h"

enum { MAX_TESSELLATION_STEPS = 256 };

/* The counts of the mesh that `tessellate` would give, or a little more. False if it would give
 * none. */
bool count_tessellation(const RtShape *shape, int steps, Faces *faces, RtError *error);

/* Of a shape that has passed that. A round one gets so many steps around, and a curve half as many.
 * A mesh is returned as it is, with one more reference. */
RtShape *tessellate(RtShape *shape, int steps, RtError *error);
