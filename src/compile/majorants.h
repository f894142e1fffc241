/* Bounds on the density of fog that varies, which interval arithmetic proves from its formula. A
 * script's `max_density` may be far higher, and most of a cloud's box is far thinner. */
#pragma once

#include "compile/cache.h"

typedef struct {
    RtFormula *formula;
    double max_density;
    Extent box;     /* in the formula's coordinates */
    double width;   /* of the box, in the units of the density */
    double volumes; /* in the world, which share the time that this may take */
} MajorantPlan;

/* Sets `*greatest` to the bound for the whole box. `*grid` gets a geometry from the cache that has
 * `majorants` and no shapes, or NULL where a grid would not pay. */
bool majorants_for(Cache *cache, const MajorantPlan *plan, double *greatest, const Geometry **grid,
                   RtError *error);
