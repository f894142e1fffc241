/* Where the surface of an sdf that shines may be. */
#pragma once

#include "compile/cache.h"

/* For a geometry that has a field. The grid is in that field's space, and its mean is roughly the
 * share of its box that the surface fills, as seen from outside. */
const Geometry *sdf_grid_for(Cache *cache, const Geometry *surveyed, RtError *error);
