/* Random points on a shape's surface. */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/probe.h"

RT_BEGIN_API

#define RT_MAX_SCATTER 10000000 /* points; and shapes to put them on, counting each use */

typedef struct {
    RtVec3 point;
    RtVec3 normal; /* unit, to the front or the outside, and smooth where the mesh is */
} RtSurfacePoint;

/* Writes `count` points that are evenly spread by area, as the shutter opens. Lamps and fog have no
 * surface, and a plane is an error. The same seed gives the same points. */
bool rt_shape_scatter(RtProbe *probe, const RtShape *shape, uint64_t seed, RtSurfacePoint *points,
                      size_t count, RtError *error);

RT_END_API
