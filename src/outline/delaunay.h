#pragma once

#include "base/error.h"
#include "outline/plane.h"

/* Flips the edges that two triangles share, until no circle through a triangle holds a neighbour's
 * corner. Each triangle is three corners, counter-clockwise. */
bool make_delaunay(Point *corners, size_t count, RtError *error);
