/* Where in a volume its light comes from. */
#pragma once

#include "compile/geometry.h"

/* For a world whose only volume glows, somewhere in the box. The grid's mean is the emission's. It
 * runs the baseline kernel, so that every CPU gets the same. The caller frees the result. */
Geometry *glow_grid_survey(const FlatWorld *world, Extent box, uint32_t cells, RtError *error);
