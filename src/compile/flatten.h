/* From a shape to a geometry of its surfaces. Each part of it is either copied in where it stands,
 * or gets a geometry of its own and an instance. The choice depends on the shape and anchor alone,
 * so a geometry from the cache is bit for bit the one that a fresh build would give. */
#pragma once

#include "compile/cache.h"

/* The cache owns the results. */

/* For the top of a world. */
const Geometry *flatten_world(Cache *cache, const RtShape *shape, Anchor anchor, RtError *error);

/* For the instance that bounds a volume: it leaves the kernel one level to spare, and has each
 * shape in one leaf. */
const Geometry *flatten_boundary(Cache *cache, const RtShape *shape, RtError *error);
