/* Where in a volume its light comes from. */
#pragma once

#include "compile/cache.h"

/* For a world whose only volume glows, and is in the space of its boundary. The grid is in that
 * space too, and its mean is the emission's. It runs the baseline kernel, so that every CPU gets
 * the same. */
const Geometry *glow_grid_survey(Cache *cache, Digest key, const FlatWorld *world, uint32_t cells,
                                 RtError *error);
