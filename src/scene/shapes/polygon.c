#include "scene/shapes/polygon.h"
#include "rtlua/scene.h"
#include <string.h>

typedef struct {
    const RtVec3 *vertices;
    const uint32_t *corners;
    uint32_t count;
    RtVec3 normal;
    double hair; /* the square of a length that is only a rounding, beside its size */
} Polygon;

static RtVec3 corner_at(const Polygon *polygon, uint32_t i) {
    return polygon->vertices[polygon->corners[i % polygon->count]];
}

/* Above 0 if the way from a through b to c turns as the polygon does. */
static double turn_of(const Polygon *polygon, RtVec3 a, RtVec3 b, RtVec3 c) {
    return rt_dot(rt_cross(rt_sub(b, a), rt_sub(c, b)), polygon->normal);
}

static RtVec3 normal_of(const Polygon *polygon) {
    RtVec3 sum = {0}, first = corner_at(polygon, 0);
    for (uint32_t i = 2; i < polygon->count; i++)
        sum = rt_add(sum, rt_cross(rt_sub(corner_at(polygon, i - 1), first),
                                   rt_sub(corner_at(polygon, i), first)));
    return sum;
}

static RtVec3 edge_after(const Polygon *polygon, uint32_t i) {
    return rt_sub(corner_at(polygon, i + 1), corner_at(polygon, i));
}

/* A corner that is given twice, as the first often is at the end, would hide its own turn. */
static bool is_repeated(const Polygon *polygon, uint32_t i) {
    RtVec3 edge = edge_after(polygon, i);
    return rt_dot(edge, edge) <= polygon->hair;
}

static bool is_convex(const Polygon *polygon) {
    uint32_t last = polygon->count - 1;
    while (last > 0 && is_repeated(polygon, last)) last--;
    RtVec3 before = edge_after(polygon, last);
    for (uint32_t i = 0; i <= last; i++) {
        if (is_repeated(polygon, i)) continue;
        RtVec3 edge = edge_after(polygon, i);
        if (rt_dot(rt_cross(before, edge), polygon->normal) < 0) return false;
        before = edge;
    }
    return true;
}

/* Gives the polygon `corners` in place of its own, with none of them twice in a row. */
static void drop_repeats(Polygon *polygon, uint32_t *corners) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->count; i++)
        if (!is_repeated(polygon, i)) corners[count++] = polygon->corners[i];
    polygon->corners = corners;
    polygon->count = count;
}

/* Whether the three corners from i on make a triangle that holds no other corner. */
static bool is_ear(const Polygon *polygon, uint32_t i) {
    RtVec3 a = corner_at(polygon, i), b = corner_at(polygon, i + 1), c = corner_at(polygon, i + 2);
    if (turn_of(polygon, a, b, c) <= 0) return false;
    for (uint32_t other = i + 3; other < i + polygon->count; other++) {
        RtVec3 p = corner_at(polygon, other);
        if (turn_of(polygon, c, a, p) >= 0 && turn_of(polygon, a, b, p) >= 0 &&
            turn_of(polygon, b, c, p) >= 0 && !rt_equal(p, a) && !rt_equal(p, b) && !rt_equal(p, c))
            return false;
    }
    return true;
}

/* Stops early where there is no ear, as in a polygon that crosses itself. */
static void clip_ears(Polygon *polygon, uint32_t *corners, TriangleSink *sink, void *context) {
    for (uint32_t i = 0, misses = 0; polygon->count > 3 && misses < polygon->count;
         i = (i + 1) % polygon->count) {
        misses++;
        if (!is_ear(polygon, i)) continue;
        uint32_t tip = (i + 1) % polygon->count;
        sink(context, corners[i], corners[tip], corners[(i + 2) % polygon->count]);
        memmove(corners + tip, corners + tip + 1, (--polygon->count - tip) * sizeof *corners);
        misses = 0;
    }
}

bool polygon_cut(const RtVec3 *vertices, const uint32_t *corners, uint32_t count,
                 TriangleSink *sink, void *context, RtError *error) {
    Polygon polygon = {.vertices = vertices, .corners = corners, .count = count};
    uint32_t left[RT_MAX_CONCAVE_CORNERS];
    if (count > 3) {
        polygon.normal = normal_of(&polygon);
        polygon.hair = 1e-24 * rt_length(polygon.normal);
    }
    if (count > 3 && !is_convex(&polygon)) {
        if (count > RT_MAX_CONCAVE_CORNERS)
            return FAIL(error, "a concave face has %u corners: the limit is %d", count,
                        RT_MAX_CONCAVE_CORNERS);
        drop_repeats(&polygon, left);
        clip_ears(&polygon, left, sink, context);
    }
    for (uint32_t i = 2; i < polygon.count; i++)
        sink(context, polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]);
    return true;
}
