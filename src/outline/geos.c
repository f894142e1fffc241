#include "outline/geos.h"
#include <stdlib.h>
#include <string.h>

#define CALL(name, ...) geos->call.GEOS##name##_r(geos->context, __VA_ARGS__)
#define MAKE(name, ...) (geos->failed ? NULL : geos_own(geos, CALL(name, __VA_ARGS__)))

enum { STEPS_IN_A_QUARTER = 16 };

static void geos_fail(const char *message, void *context) {
    Geos *geos = context;
    if (geos->failed) return;
    if (strstr(message, "bad_alloc"))
        error_set(geos->error, "out of memory");
    else
        error_set(geos->error, "the outline is too tangled to work with (%s)", message);
    geos->failed = true;
}

bool geos_open(Geos *geos, RtError *error) {
    *geos = (Geos){.error = error, .failed = true};
    if (!LIBRARY_LOAD("libgeos_c.so.1", GEOS_FUNCTIONS, &geos->call, error)) return false;
    geos->context = geos->call.GEOS_init_r();
    CALL(Context_setErrorMessageHandler, geos_fail, geos);
    geos->failed = false;
    return true;
}

void geos_close(Geos *geos) {
    for (size_t i = 0; i < geos->owned.count; i++)
        CALL(Geom_destroy, ((GEOSGeometry **)geos->owned.items)[i]);
    free(geos->owned.items);
    if (geos->context) geos->call.GEOS_finish_r(geos->context);
}

static Area *geos_own(Geos *geos, GEOSGeometry *made) {
    if (!made) geos_fail("no result", geos);
    if (!made ||
        geos_check(geos, list_add(&geos->owned, (void *)&made, sizeof(void *), geos->error)))
        return made;
    CALL(Geom_destroy, made);
    return NULL;
}

/* GEOS takes over the parts of what it builds. These are the last `count` that were made. */
static GEOSGeometry **give_up_last(Geos *geos, size_t count) {
    geos->owned.count -= count;
    return count ? (GEOSGeometry **)geos->owned.items + geos->owned.count : NULL;
}

/* A collection of the last `count` geometries that were made. */
static Area *collect_last(Geos *geos, int type, size_t count) {
    return MAKE(Geom_createCollection, type, give_up_last(geos, count), (unsigned)count);
}

static GEOSCoordSequence *sequence_of(Geos *geos, const Point *points, size_t count) {
    return CALL(CoordSeq_copyFromBuffer, &points->x, (unsigned)count, 0, 0);
}

bool area_is_empty(Geos *geos, Area *area) { return geos->failed || CALL(isEmpty, area); }

size_t area_polygon_count(Geos *geos, Area *area) {
    return area_is_empty(geos, area) ? 0 : (size_t)CALL(GetNumGeometries, area);
}

Area *area_polygon(Geos *geos, Area *area, size_t index) {
    return geos->failed ? NULL : CALL(GetGeometryN, area, (int)index);
}

/* Returns how many copies it made. */
static size_t copy_polygons(Geos *geos, Area *area) {
    size_t copies = 0;
    for (size_t i = 0; i < area_polygon_count(geos, area); i++) {
        Area *part = area_polygon(geos, area, i);
        if (!area_is_empty(geos, part) && CALL(GeomTypeId, part) == GEOS_POLYGON)
            copies += MAKE(Geom_clone, part) != NULL;
    }
    return copies;
}

/* Areas that only touch intersect in lines and points. */
static Area *without_lines(Geos *geos, Area *area) {
    if (geos->failed) return NULL;
    int type = CALL(GeomTypeId, area);
    if (type == GEOS_POLYGON || type == GEOS_MULTIPOLYGON) return area;
    return collect_last(geos, GEOS_MULTIPOLYGON, copy_polygons(geos, area));
}

Area *area_union(Geos *geos, Area *const *areas, size_t count) {
    if (count == 1) return geos->failed ? NULL : areas[0];
    size_t copies = 0;
    for (size_t i = 0; i < count; i++) copies += copy_polygons(geos, areas[i]);
    Area *all = collect_last(geos, GEOS_MULTIPOLYGON, copies);
    return without_lines(geos, MAKE(UnaryUnion, all));
}

Area *area_difference(Geos *geos, Area *a, Area *b) {
    return without_lines(geos, MAKE(Difference, a, b));
}

Area *area_intersection(Geos *geos, Area *a, Area *b) {
    return without_lines(geos, MAKE(Intersection, a, b));
}

static Area *buffer(Geos *geos, Area *area, double distance, enum GEOSBufJoinStyles join) {
    return MAKE(BufferWithStyle, area, distance, STEPS_IN_A_QUARTER, GEOSBUF_CAP_ROUND, (int)join,
                2);
}

/* Rounding may push a point through an edge that it touched. A buffer of 0 mends that. */
static Area *mended(Geos *geos, Area *area) {
    if (!area || CALL(isValid, area) == 1) return area;
    return buffer(geos, area, 0, GEOSBUF_JOIN_ROUND);
}

/* GEOS 3.11 gives up on the mitres of a few tangled figures. Their corners become round. */
Area *area_offset(Geos *geos, Area *area, double distance, enum GEOSBufJoinStyles join) {
    if (geos->failed) return NULL;
    Area *moved = mended(geos, buffer(geos, area, distance, join));
    if (moved || is_out_of_memory(geos->error)) return moved;
    geos->failed = false;
    return mended(geos, buffer(geos, area, distance, GEOSBUF_JOIN_ROUND));
}

bool areas_touch(Geos *geos, Area *a, Area *b) {
    return !geos->failed && CALL(Intersects, a, b) == 1;
}

bool area_surrounds(Geos *geos, Area *outer, Area *inner) {
    const GEOSPreparedGeometry *indexed = geos->failed ? NULL : CALL(Prepare, outer);
    if (!indexed) return false;
    bool surrounds = CALL(PreparedContainsProperly, indexed, inner) == 1;
    CALL(PreparedGeom_destroy, indexed);
    return surrounds;
}

/* The header of GEOS 3.11 describes the opposite sign, wrongly. */
int side_of(Geos *geos, Point from, Point to, Point at) {
    return CALL(OrientationIndex, from.x, from.y, to.x, to.y, at.x, at.y);
}

Rect area_bounds(Geos *geos, Area *area) {
    Rect rect = EMPTY_RECT;
    if (!area_is_empty(geos, area))
        CALL(Geom_getExtent, area, &rect.low.x, &rect.low.y, &rect.high.x, &rect.high.y);
    return rect;
}

static int map_point(double *x, double *y, void *map) {
    Point p = affine_point(*(Affine *)map, (Point){*x, *y});
    *x = p.x;
    *y = p.y;
    return point_is_usable(p);
}

Area *area_transform(Geos *geos, Area *area, Affine map) {
    if (area_is_empty(geos, area) || affine_is_identity(map)) return geos->failed ? NULL : area;
    Area *moved = MAKE(Geom_transformXY, area, map_point, &map);
    if (!moved && !is_out_of_memory(geos->error))
        error_set(geos->error, "a point is not within %g of the origin", MAX_COORDINATE);
    return mended(geos, moved);
}

static Area *line_of(Geos *geos, const Path *path, Contour contour, bool is_closed) {
    Point *points = allocate(contour.count + 1, sizeof *points, geos->error);
    if (!geos_check(geos, points)) return NULL;
    memcpy(points, (Point *)path->points.items + contour.first, contour.count * sizeof *points);
    points[contour.count] = points[0];
    size_t count = contour.count + (is_closed || contour.count == 1);
    Area *line = MAKE(Geom_createLineString, sequence_of(geos, points, count));
    free(points);
    return line;
}

static Area *lines_of(Geos *geos, const Path *path, bool is_fill) {
    size_t count = 0;
    geos_check(geos, !path->failed);
    for (size_t i = 0; i < path->contours.count && !geos->failed; i++) {
        Contour contour = ((Contour *)path->contours.items)[i];
        if (!is_fill || contour.count > 2)
            count += line_of(geos, path, contour, is_fill || contour.is_closed) != NULL;
    }
    return collect_last(geos, GEOS_MULTILINESTRING, count);
}

static Rect *contour_bounds(Geos *geos, const Path *path) {
    Rect *bounds =
        geos->failed ? NULL : allocate(path->contours.count, sizeof *bounds, geos->error);
    if (!geos_check(geos, bounds)) return NULL;
    for (size_t i = 0; i < path->contours.count; i++) {
        Contour contour = ((Contour *)path->contours.items)[i];
        const Point *points = (Point *)path->points.items + contour.first;
        bounds[i] = EMPTY_RECT;
        for (size_t j = 0; j < contour.count; j++)
            bounds[i] = rect_join(bounds[i], (Rect){points[j], points[j]});
    }
    return bounds;
}

static int path_winding(const Path *path, const Rect *bounds, Point at) {
    int winding = 0;
    for (size_t i = 0; i < path->contours.count; i++) {
        if (!rects_touch(bounds[i], (Rect){at, at})) continue;
        Contour contour = ((Contour *)path->contours.items)[i];
        winding += winding_number((Point *)path->points.items + contour.first, contour.count, at);
    }
    return winding;
}

/* The contours cut the plane into faces, each of which has one winding number. */
Area *area_of_fill(Geos *geos, const Path *path, FillRule rule) {
    Area *lines = lines_of(geos, path, true), *noded = MAKE(UnaryUnion, lines);
    Area *faces = MAKE(Polygonize, &noded, 1);
    Rect *bounds = contour_bounds(geos, path);
    List filled = {0};
    for (size_t i = 0; bounds && i < area_polygon_count(geos, faces); i++) {
        Area *face = area_polygon(geos, faces, i), *inside = MAKE(PointOnSurface, face);
        int winding = path_winding(path, bounds, area_bounds(geos, inside).low);
        if (!geos->failed && (rule == FILL_EVEN_ODD ? winding % 2 : winding))
            geos_check(geos, list_add(&filled, (void *)&face, sizeof(void *), geos->error));
    }
    Area *area = area_union(geos, (Area **)filled.items, filled.count);
    free(filled.items);
    free(bounds);
    return area;
}

Area *area_of_stroke(Geos *geos, const Path *path, const Stroke *stroke) {
    Area *lines = lines_of(geos, path, false);
    return MAKE(BufferWithStyle, lines, fmin(stroke->width, MAX_COORDINATE) / 2, STEPS_IN_A_QUARTER,
                (int)stroke->cap, (int)stroke->join, stroke->miter_limit);
}

Area *area_of_rect(Geos *geos, Rect rect) {
    Path path = {.error = geos->error};
    if (!geos->failed) path_rectangle(&path, rect, (Point){0, 0});
    Area *area = area_of_fill(geos, &path, FILL_NONZERO);
    path_free(&path);
    return area;
}

static void add_ring(Geos *geos, const GEOSGeometry *line, bool is_hole, Region *region) {
    const GEOSCoordSequence *sequence = CALL(Geom_getCoordSeq, line);
    unsigned size = 0;
    CALL(CoordSeq_getSize, sequence, &size);
    Ring ring = {region->points.count, size - 1, is_hole};
    Point *points = list_extend(&region->points, size, sizeof *points, geos->error);
    if (!geos_check(geos, points && list_add(&region->rings, &ring, sizeof ring, geos->error)))
        return;
    CALL(CoordSeq_copyToBuffer, sequence, &points->x, 0, 0);
    if ((signed_area(points, size) < 0) == is_hole) return;
    for (size_t i = 0, j = ring.count; i < j; i++, j--) {
        Point swapped = points[i];
        points[i] = points[j];
        points[j] = swapped;
    }
}

bool region_of_area(Geos *geos, Area *area, Region *region) {
    Rect bounds = area_bounds(geos, area);
    region->bounds = region->rings.count ? rect_join(region->bounds, bounds) : bounds;
    for (size_t i = 0; i < area_polygon_count(geos, area); i++) {
        Area *polygon = area_polygon(geos, area, i);
        add_ring(geos, CALL(GetExteriorRing, polygon), false, region);
        for (int j = 0; j < CALL(GetNumInteriorRings, polygon) && !geos->failed; j++)
            add_ring(geos, CALL(GetInteriorRingN, polygon, j), true, region);
    }
    return !geos->failed;
}

Area *area_of_region(Geos *geos, const Region *region, Affine map) {
    const Ring *rings = region->rings.items;
    size_t polygons = 0;
    for (size_t i = 0, shell = 0; i < region->rings.count && !geos->failed; i++) {
        const Point *points = (Point *)region->points.items + rings[i].first;
        if (!MAKE(Geom_createLinearRing, sequence_of(geos, points, rings[i].count + 1))) break;
        if (i + 1 < region->rings.count && rings[i + 1].is_hole) continue;
        GEOSGeometry **parts = give_up_last(geos, i + 1 - shell);
        polygons += MAKE(Geom_createPolygon, parts[0], parts + 1, (unsigned)(i - shell)) != NULL;
        shell = i + 1;
    }
    return area_transform(geos, collect_last(geos, GEOS_MULTIPOLYGON, polygons), map);
}

void region_free(Region *region) {
    free(region->points.items);
    free(region->rings.items);
}
