/* GEOS clips ears and then flips edges. A narrow band has few ears at a time, so that takes time in
 * the square of its length. It is first cut across into short pieces. */
#include "outline/geos_calls.h"
#include <stdlib.h>

/* False unless the triangles cover the polygon just once. `mirror` is exact and its own inverse. */
static bool try_to_triangulate(Geos *geos, Area *polygon, Affine mirror, List *corners) {
    Area *mirrored = MAKE(Geom_transformXY, polygon, map_point, &mirror);
    Area *triangles = MAKE(ConstrainedDelaunayTriangulation, mirrored);
    double wanted = 0, covered = 0;
    for (size_t i = 0; i < area_polygon_count(geos, triangles); i++) {
        Point p[4];
        const GEOSGeometry *ring = CALL(GetExteriorRing, area_polygon(geos, triangles, i));
        CALL(CoordSeq_copyToBuffer, CALL(Geom_getCoordSeq, ring), &p->x, 0, 0);
        Point *added = list_extend(corners, 3, sizeof *added, geos->error);
        if (!geos_check(geos, added)) return false;
        /* GEOS's run clockwise, by a test that is exact even for slivers. */
        bool flips = point_cross(mirror.x, mirror.y) < 0;
        for (int j = 0; j < 3; j++) added[j] = affine_point(mirror, p[flips ? j : 2 - j]);
        covered += fabs(signed_area(added, 3));
    }
    if (geos->failed) return false;
    CALL(Area, polygon, &wanted);
    Point size = rect_size(area_bounds(geos, polygon));
    if (fabs(covered - wanted) <= 1e-9 * point_dot(size, size)) return true;
    geos_fail("its triangles overlap", geos);
    return false;
}

/* GEOS joins each hole to the shell by a cut toward one side. Before 3.12 that fails for some
 * polygons, which are then tried from another side. */
static bool triangulate_each(Geos *geos, Area *area, List *corners) {
    static const Affine MIRRORS[] = {{.x = {1, 0}, .y = {0, 1}},  {.x = {0, 1}, .y = {1, 0}},
                                     {.x = {-1, 0}, .y = {0, 1}}, {.x = {0, -1}, .y = {-1, 0}},
                                     {.x = {1, 0}, .y = {0, -1}}, {.x = {-1, 0}, .y = {0, -1}}};
    for (size_t i = 0; i < area_polygon_count(geos, area); i++) {
        Area *polygon = area_polygon(geos, area, i);
        size_t start = corners->count;
        for (size_t j = 0; !try_to_triangulate(geos, polygon, MIRRORS[j], corners); j++) {
            if (j + 1 == COUNT_OF(MIRRORS) || is_out_of_memory(geos->error)) return false;
            corners->count = start;
            geos->failed = false;
        }
    }
    return !geos->failed;
}

enum { POINTS_BETWEEN_CUTS = 12, MOST_CUTS = 2000 };

static size_t nearest_on_shell(const Region *region, Point to) {
    const Point *points = region->points.items;
    size_t nearest = 0;
    double least = HUGE_VAL;
    for (size_t i = 0; i < ((Ring *)region->rings.items)->count; i++) {
        double squared = point_dot(point_sub(points[i], to), point_sub(points[i], to));
        if (squared >= least) continue;
        least = squared;
        nearest = i;
    }
    return nearest;
}

/* Whether a and b are on one side of a line, beyond all doubt of rounding. */
static bool are_beside(Point from, Point to, Point a, Point b) {
    Point along = point_sub(to, from), u = point_sub(a, from), v = point_sub(b, from);
    double doubt = 1e-10 * point_dot(along, along) * sqrt(point_dot(u, u) * point_dot(v, v));
    return point_cross(along, u) * point_cross(along, v) > doubt;
}

/* Each is two points. They may share one end. */
static inline bool segments_clash(const Point *a, const Point *b) {
    double left = a[a[1].x < a[0].x].x, right = a[a[1].x > a[0].x].x;
    if ((b[0].x < left && b[1].x < left) || (b[0].x > right && b[1].x > right)) return false;
    int shared = 0;
    for (int i = 0; i < 4; i++) shared += point_equal(a[i / 2], b[i % 2]);
    if (shared) return shared > 1;
    return !are_beside(a[0], a[1], b[0], b[1]) && !are_beside(b[0], b[1], a[0], a[1]);
}

static bool is_clear(const Region *region, const List *cuts, const Point cut[2]) {
    for (size_t i = 0; i < region->rings.count; i++) {
        Ring ring = ((Ring *)region->rings.items)[i];
        const Point *points = (Point *)region->points.items + ring.first;
        for (size_t j = 0; j < ring.count; j++)
            if (segments_clash(cut, points + j)) return false;
    }
    for (size_t i = 0; i < cuts->count; i++)
        if (segments_clash(cut, (Point *)cuts->items + 2 * i)) return false;
    return true;
}

/* From points of the holes to the nearest of the shell. Marks their ends, and returns how many
 * lines it made. */
static size_t draw_cuts(Geos *geos, const Region *region, bool *is_end) {
    const Point *points = region->points.items;
    const Ring *rings = region->rings.items;
    size_t stride = POINTS_BETWEEN_CUTS + region->points.count / MOST_CUTS;
    List cuts = {0};
    for (const Ring *hole = rings + 1; hole < rings + region->rings.count; hole++)
        for (size_t from = hole->first; from < hole->first + hole->count; from += stride) {
            size_t to = nearest_on_shell(region, points[from]);
            const Point cut[] = {points[from], points[to]};
            if (!is_clear(region, &cuts, cut) || !line_through(geos, cut, 2)) continue;
            is_end[from] = is_end[to] = true;
            geos_check(geos, list_add(&cuts, cut, sizeof cut, geos->error));
        }
    free(cuts.items);
    return cuts.count;
}

static size_t draw_rings(Geos *geos, const Region *region, const bool *is_end) {
    size_t lines = 0;
    for (size_t i = 0; i < region->rings.count; i++) {
        Ring ring = ((Ring *)region->rings.items)[i];
        for (size_t from = ring.first, to = from + 1; to <= ring.first + ring.count; to++) {
            if (!is_end[to] && to < ring.first + ring.count) continue;
            lines +=
                line_through(geos, (Point *)region->points.items + from, to - from + 1) != NULL;
            from = to;
        }
    }
    return lines;
}

static bool is_inside(const Region *region, Point at) {
    int winding = 0;
    for (size_t i = 0; i < region->rings.count; i++) {
        Ring ring = ((Ring *)region->rings.items)[i];
        winding += winding_number((Point *)region->points.items + ring.first, ring.count, at);
    }
    return winding;
}

/* The faces that the cuts leave are the pieces, and the holes. */
static bool triangulate_pieces(Geos *geos, const Region *region, List *corners) {
    bool *is_end = allocate(region->points.count, sizeof *is_end, geos->error);
    if (!geos_check(geos, is_end)) return false;
    size_t count = draw_cuts(geos, region, is_end);
    count += draw_rings(geos, region, is_end);
    free(is_end);
    Area *lines = collect_last(geos, GEOS_MULTILINESTRING, count),
         *faces = MAKE(Polygonize, &lines, 1);
    for (size_t i = 0; i < area_polygon_count(geos, faces); i++) {
        Area *face = area_polygon(geos, faces, i), *inside = MAKE(PointOnSurface, face);
        if (is_inside(region, area_bounds(geos, inside).low)) triangulate_each(geos, face, corners);
    }
    return !geos->failed;
}

/* Rings that touch may hide a face, and any that is lost or gained changes the count, which Euler's
 * formula gives. */
static bool try_in_pieces(Geos *geos, Area *polygon, List *corners) {
    Region region = {0};
    size_t start = corners->count;
    bool ok = CALL(GetNumInteriorRings, polygon) > 0 && region_of_area(geos, polygon, &region) &&
              triangulate_pieces(geos, &region, corners) &&
              corners->count - start == 3 * (region.points.count + region.rings.count - 4);
    region_free(&region);
    if (geos->failed) geos->failed = is_out_of_memory(geos->error);
    if (!ok) corners->count = start;
    return ok;
}

bool area_triangulate(Geos *geos, Area *area, List *corners) {
    for (size_t i = 0; i < area_polygon_count(geos, area); i++) {
        Area *polygon = area_polygon(geos, area, i);
        if (!try_in_pieces(geos, polygon, corners)) triangulate_each(geos, polygon, corners);
    }
    return !geos->failed;
}
