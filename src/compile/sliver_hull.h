/* The edges of a polyhedron around a pair of triangles, a solid or a segment, and the boxes of its
 * slices. */
#pragma once

#include "kernel/flat/geometry.h"
#include "math/box.h"
#include "math/floats.h"

typedef struct {
    Float4 edges[12][2];
    int count;
} SliverHull;

static inline int longest_axis_of(Box box) {
    Float4 sides = box.high - box.low;
    int axis = sides[1] > sides[0];
    return sides[2] > sides[axis] ? 2 : axis;
}

static inline float longest_side(Box box) { return (box.high - box.low)[longest_axis_of(box)]; }

static inline Float4 corner_of(const FlatPair *pair, int corner) {
    const float *at = pair->corners[corner];
    return (Float4){at[0], at[1], at[2], 0};
}

/* These set the three sides of a slanted box around the shape, and return the corner where they
 * start. */

static inline Float4 sides_of_solid(const FlatSolid *solid, Float4 sides[3]) {
    const float(*rows)[4] = solid->affine.outward;
    for (int i = 0; i < 3; i++) sides[i] = (Float4){rows[0][i], rows[1][i], rows[2][i], 0};
    Float4 corner = (Float4){rows[0][3], rows[1][3], rows[2][3], 0} - sides[0] - sides[2];
    sides[0] *= 2;
    sides[1] *= solid->form == SOLID_BALL ? -2 : solid->bottom;
    sides[2] *= 2;
    return corner;
}

static inline Float4 sides_of_segment(const FlatSegment *segment, Float4 sides[3]) {
    RtVec3 axis = read_floats(segment->axis), side = read_floats(segment->side);
    float radius = 1.001F * fmaxf(segment->start_radius, segment->end_radius) + segment->slack;
    Float4 units[] = {float4_of(side), float4_of(axis), float4_of(rt_cross(side, axis))};
    for (int i = 0; i < 3; i++) sides[i] = units[i] * (2 * radius + (i == 1 ? segment->length : 0));
    return float4_of(read_floats(segment->start)) - (units[0] + units[1] + units[2]) * radius;
}

static inline Float4 sides_of(Ref shape, const void *record, Float4 sides[3]) {
    return ref_kind(shape) == KIND_SOLID ? sides_of_solid(record, sides)
                                         : sides_of_segment(record, sides);
}

/* The sum of a parallelogram's areas as seen along the three axes. */
static inline float projected_area(Float4 u, Float4 v) {
    return fabsf(u[1] * v[2] - u[2] * v[1]) + fabsf(u[2] * v[0] - u[0] * v[2]) +
           fabsf(u[0] * v[1] - u[1] * v[0]);
}

/* What the box_area of its pieces would add up to, were they ever so small. */
static inline float least_area(const FlatGeometry *geometry, Ref shape) {
    const void *record = shape_record(geometry, shape);
    if (ref_kind(shape) == KIND_PAIR) {
        Float4 b = corner_of(record, 1), diagonal = corner_of(record, 3) - b;
        return 0.5F * (projected_area(corner_of(record, 0) - b, diagonal) +
                       projected_area(corner_of(record, 2) - b, diagonal));
    }
    Float4 sides[3];
    sides_of(shape, record, sides);
    return projected_area(sides[0], sides[1]) + projected_area(sides[1], sides[2]) +
           projected_area(sides[2], sides[0]);
}

static inline void add_edge(SliverHull *hull, Float4 from, Float4 to) {
    hull->edges[hull->count][0] = from;
    hull->edges[hull->count++][1] = to;
}

static inline SliverHull hull_of(const FlatGeometry *geometry, Ref shape) {
    const void *record = shape_record(geometry, shape);
    SliverHull hull = {0};
    if (ref_kind(shape) == KIND_PAIR) {
        for (int i = 0; i < 4; i++)
            add_edge(&hull, corner_of(record, i), corner_of(record, (i + 1) % 4));
        add_edge(&hull, corner_of(record, 1), corner_of(record, 3));
        return hull;
    }
    Float4 sides[3], corner = sides_of(shape, record, sides);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 4; i++) {
            Float4 from = corner + sides[(axis + 1) % 3] * (float)(i & 1) +
                          sides[(axis + 2) % 3] * (float)(i >> 1);
            add_edge(&hull, from, from + sides[axis]);
        }
    return hull;
}

/* Around the part that is between two planes, within the box of the `whole`. Its corners are all
 * on the edges. It is grown by what rounding can do to those, and to a ray's test of the shape. */
static inline Box box_of_slice(const SliverHull *hull, Box whole, int axis, float from, float to) {
    Float4 sizes = float4_max(-whole.low, whole.high);
    float slack = 0x1p-19F * fmaxf(sizes[0], fmaxf(sizes[1], sizes[2]));
    Box box = box_empty();
    for (int i = 0; i < hull->count; i++) {
        Float4 start = hull->edges[i][0], along = hull->edges[i][1] - start;
        float pace = 1 / (along[axis] == 0 ? 1e-30F : along[axis]);
        float a = (from - slack - start[axis]) * pace, b = (to + slack - start[axis]) * pace;
        float enter = a < b ? a : b, leave = a < b ? b : a;
        if (enter > 1 || leave < 0) continue;
        Float4 p = start + along * (enter > 0 ? enter : 0),
               q = start + along * (leave < 1 ? leave : 1);
        box = box_union(box, (Box){float4_min(p, q), float4_max(p, q)});
    }
    return (Box){float4_max(box.low - slack, whole.low), float4_min(box.high + slack, whole.high)};
}
