/* A world's volumes, in a geometry apart from its surfaces. */
#pragma once

#include "compile/cache.h"

/* A geometry in `space` with an instance of each volume's boundary. The caller frees it. */
Geometry *fog_compile(Cache *cache, const RtShape *world, Space space, RtError *error);

FlatVolumes fog_volumes(const Geometry *fog);

/* A sphere or a solid, which is then the first of its loose shapes. */
bool fog_is_one_convex_shape(const FlatGeometry *boundary);
