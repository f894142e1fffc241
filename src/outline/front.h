/* The front of an extruded polygon: a flat top, and a bevel that runs down from it to the walls. */
#pragma once

#include "outline/geos.h"
#include "rtlua/vec3.h"

typedef struct {
    Point at;
    double drop; /* below the top */
    RtVec3 normal;
} FrontVertex;

typedef struct {
    List vertices;
    List corners; /* a uint32_t for each corner of each triangle */
    double bevel; /* as much as there was room for, which is the drop at the polygon's edge */
} Front;

/* The caller frees the lists, even after a failure. */
Front front_of(Geos *geos, Area *polygon, double bevel);
