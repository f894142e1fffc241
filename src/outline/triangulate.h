#pragma once

#include "outline/geos.h"

/* The constrained Delaunay triangulation of what lies inside an odd number of the rings, which may
 * touch but not cross. Adds three of their Points, counter-clockwise, for each triangle. */
bool triangulate(Geos *geos, const Region *region, List *corners);
