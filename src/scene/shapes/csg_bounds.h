/* The box around what CSG leaves, which may be far smaller than its operands' boxes say. */
#pragma once

#include "math/extent.h"
#include "scene/shapes/walk.h"

/* Moves each side of `extent` in as far as it can prove that nothing is there, with `share` of the
 * most work that it may take. False if nothing is left. */
bool csg_shrink(const Csg *csg, const Placement *placement, double share, Extent *extent);
