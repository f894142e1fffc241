/* How far apart the points of a scan are. */
#pragma once

#include "rtlua/vec3.h"
#include <stddef.h>

/* The radius at which balls on them close up into a surface. It is 1 if they are all in one place.
 */
double radius_to_cover(const RtVec3 *points, size_t count);
