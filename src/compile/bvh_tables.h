/* A geometry's nodes and leaves. */
#pragma once

#include "compile/cache.h"

/* For a sealed geometry, and a BvhItem for each of its shapes and instances, which this reorders.
 */
bool bvh_tables_build(Geometry *geometry, List *items, bool may_split, const Cache *cache,
                      RtError *error);
