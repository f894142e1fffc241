#include "outline/rim.h"

/* Booleans and offsets give only points, so a curve is known by its look: it turns by little at a
 * time, and by very little where its edges are long. */
static bool looks_curved(Point in, Point out, double size) {
    double turn = angle_between(in, out), shorter = fmin(point_length(in), point_length(out));
    return turn < 0.07 || (turn < 0.35 && turn * shorter < 0.02 * size);
}

static Point outward(Point along) { return point_unit((Point){along.y, -along.x}); }

/* Edges count by their lengths, so a straight one stays flat up to the curve that it runs into. */
RimPoint rim_point(const Region *region, Ring ring, size_t index, double size) {
    const Point *points = (Point *)region->points.items + ring.first;
    RimPoint point = {.at = points[index],
                      .previous = points[(index + ring.count - 1) % ring.count],
                      .next = points[index + 1]};
    Point in = point_sub(point.at, point.previous), out = point_sub(point.next, point.at);
    bool is_smooth = looks_curved(in, out, size);
    point.normals[0] = outward(is_smooth ? point_add(in, out) : in);
    point.normals[1] = is_smooth ? point.normals[0] : outward(out);
    return point;
}
