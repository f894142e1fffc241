/* For the files that call GEOS themselves, with a `geos` in scope. */
#pragma once

#include "outline/geos.h"

#define CALL(name, ...) geos->call.GEOS##name##_r(geos->context, __VA_ARGS__)
#define MAKE(name, ...) (geos->failed ? NULL : geos_own(geos, CALL(name, __VA_ARGS__)))

Area *geos_own(Geos *geos, GEOSGeometry *made);
void geos_fail(const char *message, void *context);

Area *line_through(Geos *geos, const Point *points, size_t count);

/* A collection of the last `count` geometries that were made, which it takes over. */
Area *collect_last(Geos *geos, int type, size_t count);

/* For GEOSGeom_transformXY_r, with an Affine. */
int map_point(double *x, double *y, void *map);
