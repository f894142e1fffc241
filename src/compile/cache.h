/* The geometries that have been compiled, so that each is built once: within a frame, however often
 * it is used, and from one frame to the next. */
#pragma once

#include "base/table.h"
#include "compile/geometry.h"

/* With the rest zeros, it is empty. */
typedef struct {
    uint32_t lanes; /* of the kernel that its geometries are for */
    int threads;
    bool keeps_materials; /* all of them, for geometry_material */
    size_t bytes;         /* roughly */
    List geometries;
    Table numbers; /* for each key, 1 more than the geometry's place in the list */
} Cache;

/* Sets `*geometry` to NULL if there is none. */
bool cache_find(Cache *cache, Digest key, Geometry **geometry, RtError *error);

/* Takes over the geometry, even if it fails. */
bool cache_add(Cache *cache, Digest key, Geometry *geometry, RtError *error);

/* Spares the geometry, if it is one, and all that is inside it, from the next sweep. Returns the
 * size of their BVHs. */
size_t cache_spare(const Geometry *geometry);
void cache_sweep(Cache *cache);

void cache_free(Cache *cache);
