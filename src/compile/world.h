/* From a shape to all that the kernel reads about it. */
#pragma once

#include "compile/cache.h"

typedef struct {
    FlatWorld flat;
    const Geometry *top; /* the cache's */
    Geometry *fog;
} World;

/* Afterwards the cache holds this world's geometries and no others. `shape` may be NULL. A failure
 * leaves nothing to free. */
bool world_compile(World *world, Cache *cache, const RtShape *shape, Anchor anchor, RtError *error);

/* Leaves all zeros, which may be freed again. */
void world_free(World *world);
