/* Polygons with holes, by way of GEOS.
 *
 * A Geos owns all the areas that it makes, until it is closed. After a failure, which sets its
 * error, every function returns NULL and takes it too, so a chain of them needs one check. */
#pragma once

#include "base/library.h"
#include "outline/path.h"
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

/* clang-format off */
#define GEOS_FUNCTIONS(F) \
    F(GEOS_init_r) F(GEOS_finish_r) F(GEOSContext_setErrorMessageHandler_r) \
    F(GEOSCoordSeq_copyFromBuffer_r) F(GEOSCoordSeq_copyToBuffer_r) F(GEOSCoordSeq_getSize_r) \
    F(GEOSGeom_createLineString_r) F(GEOSGeom_createLinearRing_r) F(GEOSGeom_createPolygon_r) \
    F(GEOSGeom_createCollection_r) F(GEOSGeom_clone_r) F(GEOSGeom_destroy_r) \
    F(GEOSGeom_getCoordSeq_r) F(GEOSGeom_getExtent_r) F(GEOSGeom_transformXY_r) \
    F(GEOSGeomTypeId_r) F(GEOSGetNumGeometries_r) F(GEOSGetGeometryN_r) F(GEOSGetExteriorRing_r) \
    F(GEOSGetNumInteriorRings_r) F(GEOSGetInteriorRingN_r) F(GEOSisEmpty_r) F(GEOSisValid_r) \
    F(GEOSIntersects_r) F(GEOSPointOnSurface_r) F(GEOSPolygonize_r) F(GEOSUnaryUnion_r) \
    F(GEOSDifference_r) F(GEOSIntersection_r) F(GEOSBufferWithStyle_r) F(GEOSOrientationIndex_r) \
    F(GEOSPrepare_r) F(GEOSPreparedContainsProperly_r) F(GEOSPreparedGeom_destroy_r)
/* clang-format on */

typedef struct {
    struct {
        GEOS_FUNCTIONS(LIBRARY_MEMBER)
    } call;
    GEOSContextHandle_t context;
    List owned;
    RtError *error;
    bool failed;
} Geos;

/* Any number of polygons that do not overlap. */
typedef const GEOSGeometry Area;

/* It must not move while it is open, and is closed even if this fails. */
bool geos_open(Geos *geos, RtError *error);
void geos_close(Geos *geos);

/* Notes the failure of something else, which has set the error. Returns `ok`. */
static inline bool geos_check(Geos *geos, bool ok) {
    geos->failed |= !ok;
    return ok;
}

typedef enum { FILL_NONZERO, FILL_EVEN_ODD } FillRule;

typedef struct {
    double width, miter_limit;
    enum GEOSBufCapStyles cap;
    enum GEOSBufJoinStyles join;
} Stroke;

Area *area_of_fill(Geos *geos, const Path *path, FillRule rule);
Area *area_of_stroke(Geos *geos, const Path *path, const Stroke *stroke);
Area *area_of_rect(Geos *geos, Rect rect);

Area *area_union(Geos *geos, Area *const *areas, size_t count);
Area *area_difference(Geos *geos, Area *a, Area *b);
Area *area_intersection(Geos *geos, Area *a, Area *b);
Area *area_offset(Geos *geos, Area *area, double distance, enum GEOSBufJoinStyles join);
Area *area_transform(Geos *geos, Area *area, Affine map);

bool area_is_empty(Geos *geos, Area *area);
bool areas_touch(Geos *geos, Area *a, Area *b);
bool area_surrounds(Geos *geos, Area *outer, Area *inner); /* and their edges do not touch */
Rect area_bounds(Geos *geos, Area *area);

/* 1 if a point is left of a line, -1 if it is right, and 0 if it is on it, even for slivers. */
int side_of(Geos *geos, Point from, Point to, Point at);

size_t area_polygon_count(Geos *geos, Area *area);
Area *area_polygon(Geos *geos, Area *area, size_t index);

/* An area as plain data. A polygon is a shell and then its holes. Each ring has the inside on its
 * left, and repeats its first point after its `count`. */
typedef struct {
    size_t first, count;
    bool is_hole;
} Ring;

typedef struct {
    List points, rings;
    Rect bounds;
} Region;

/* Adds to a region, which starts as all zeros, and must be freed even if this fails. */
bool region_of_area(Geos *geos, Area *area, Region *region);
Area *area_of_region(Geos *geos, const Region *region, Affine map);
void region_free(Region *region);
