/* Points, boxes and affine maps in x and y. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double x, y;
} Point;

static inline Point point_add(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }
static inline Point point_sub(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }
static inline Point point_scale(Point a, double s) { return (Point){a.x * s, a.y * s}; }
static inline Point point_middle(Point a, Point b) { return point_scale(point_add(a, b), 0.5); }
static inline double point_dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
static inline double point_cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
static inline double point_length(Point a) { return sqrt(point_dot(a, a)); }
static inline bool point_equal(Point a, Point b) { return a.x == b.x && a.y == b.y; }

/* From left to right, and then upward. */
static inline bool point_precedes(Point a, Point b) { return a.x != b.x ? a.x < b.x : a.y < b.y; }

static inline Point point_unit(Point a) {
    double length = point_length(a);
    return length > 0 ? point_scale(a, 1 / length) : a;
}

/* From 0 to pi, and 0 if either is zero. */
static inline double angle_between(Point a, Point b) {
    return atan2(fabs(point_cross(a, b)), point_dot(a, b) + 0.0);
}

static inline double signed_area(const Point *points, size_t count) {
    double sum = 0;
    for (size_t i = 2; i < count; i++)
        sum += point_cross(point_sub(points[i - 1], points[0]), point_sub(points[i], points[0]));
    return sum / 2;
}

/* How often a closed ring goes counter-clockwise around a point. */
static inline int winding_number(const Point *points, size_t count, Point at) {
    int winding = 0;
    for (size_t to = 0, from = count - 1; to < count; from = to++) {
        bool rises = points[to].y > at.y;
        if (rises == (points[from].y > at.y)) continue;
        double side = point_cross(point_sub(points[to], points[from]), point_sub(at, points[from]));
        if (rises == (side > 0)) winding += rises ? 1 : -1;
    }
    return winding;
}

typedef struct {
    Point low, high;
} Rect;

#define EMPTY_RECT ((Rect){{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}})

static inline Rect rect_join(Rect a, Rect b) {
    return (Rect){{fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y)},
                  {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y)}};
}

static inline Rect rect_moved(Rect a, Point by) {
    return (Rect){point_add(a.low, by), point_add(a.high, by)};
}

static inline bool rects_touch(Rect a, Rect b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline Point rect_size(Rect a) { return point_sub(a.high, a.low); }

/* The images of the axes and of the origin, in the order of SVG's matrix(). */
typedef struct {
    Point x, y, offset;
} Affine;

static inline Affine affine_translation(Point by) { return (Affine){{1, 0}, {0, 1}, by}; }
static inline Affine affine_scaling(double x, double y) { return (Affine){{x, 0}, {0, y}, {0, 0}}; }

static inline bool affine_is_identity(Affine map) {
    return point_equal(map.x, (Point){1, 0}) && point_equal(map.y, (Point){0, 1}) &&
           point_equal(map.offset, (Point){0, 0});
}

/* Quarter turns are exact, so that edges that were flush stay so. */
static inline Affine affine_rotation(double degrees) {
    double angle = fmod(degrees, 360) * M_PI / 180;
    Point x = {cos(angle), sin(angle)};
    if (fmod(degrees, 90) == 0) x = (Point){round(x.x), round(x.y)};
    return (Affine){x, {-x.y, x.x}, {0, 0}};
}

static inline Point affine_vector(Affine map, Point v) {
    return point_add(point_scale(map.x, v.x), point_scale(map.y, v.y));
}

static inline Point affine_point(Affine map, Point p) {
    return point_add(affine_vector(map, p), map.offset);
}

/* `inner` applies first. */
static inline Affine affine_compose(Affine outer, Affine inner) {
    return (Affine){affine_vector(outer, inner.x), affine_vector(outer, inner.y),
                    affine_point(outer, inner.offset)};
}

/* Far enough from overflow for products of several coordinates. */
#define MAX_COORDINATE 1e15

static inline bool point_is_usable(Point p) {
    return fabs(p.x) <= MAX_COORDINATE && fabs(p.y) <= MAX_COORDINATE;
}
