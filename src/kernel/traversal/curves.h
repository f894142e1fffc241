/* One ray against a leaf of segments. A curve is the union of its segments, so a hit on one counts
 * only if it is not buried in another. Fog and CSG need no such test: their winding numbers make
 * the union. */
#pragma once

#include "kernel/shapes/segment.h"
#include "kernel/traversal/leaves.h"

enum { BURIAL_STACK = 1024 };

/* Cuts one lane's span by the plane of a flat end. Later segments have parts of the same disk,
 * which are left to the one that ends there. */
INLINE void cut_by_end(const FlatEnd *end, bool is_own, Rays rays, Floats radius, Mask chosen,
                       Passage *passage) {
    Floats approach = dot(rays.direction, splat3(end->normal));
    Floats distance = -height_over_end(end, rays.origin) * safe_inverse(approach);
    Vecs aside = sub(add_scaled(rays.origin, distance, rays.direction), splat3(end->center));
    Words face =
        choose_words(length(aside) < radius, splat_word(is_own ? FACE_FLAT_END : FACE_MASK),
                     splat_word(FACE_FLAT_END));
    Mask leaves = (Ints)approach >= 0;
    Mask front = chosen & ~leaves & (distance > passage->span.enter),
         back = chosen & leaves & (distance < passage->span.leave);
    *passage = (Passage){
        {choose(front, distance, passage->span.enter), choose(back, distance, passage->span.leave)},
        choose_words(front, face, passage->enter_face),
        choose_words(back, face, passage->leave_face)};
}

/* The face FACE_MASK then marks a hit that is not this segment's to offer. */
APART void cut_passages(const FlatGeometry *geometry, const Cell *leaf, uint32_t lanes, Rays rays,
                        Passage *passage) {
    for (; lanes; lanes &= lanes - 1) {
        const FlatSegment *segment = shape_record(geometry, leaf[__builtin_ctz(lanes)].word);
        for (int end = 0; end < 2; end++)
            if (segment->flags & flag_at_end(SEGMENT_CUT, end))
                cut_by_end(&curve_of(geometry, segment)->ends[end],
                           segment->flags & flag_at_end(SEGMENT_OUTERMOST, end), rays,
                           splat(segment->start_radius), mask_of_lanes(lanes & -lanes), passage);
    }
}

/* Those of the `lanes` whose point is deeper in their segment than `error`. */
APART uint32_t lanes_that_bury(const FlatGeometry *geometry, const Places *records, uint32_t lanes,
                               Vecs points, Floats error) {
    Segments segments = gather_segments(records);
    SweptBall ball = swept_ball_at(&segments, points);
    lanes &= bits_of(length(ball.spoke) + error < ball.radius);
    for (uint32_t left = lanes; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        const FlatSegment *segment = records->at[lane];
        for (int end = 0; end < 2; end++)
            if (segment->flags & flag_at_end(SEGMENT_CUT, end) &&
                (height_over_end(&curve_of(geometry, segment)->ends[end], points) + error)[lane] >
                    0)
                lanes &= ~(1U << lane);
    }
    return lanes;
}

/* Of the `lanes`, those whose point is not buried in a neighbour. Where two segments share a ball,
 * it is the first one's. */
APART uint32_t clear_of_neighbours(const FlatGeometry *geometry, const Cell *leaf, uint32_t lanes,
                                   const Segments *segments, Vecs points, Floats run) {
    Places neighbours[2];
    Floats slack = splat(0);
    uint32_t on_first_ball = bits_of(swept_ball_at(segments, points).share == 0), tried[] = {0, 0};
    for (int lane = 0; lane < LANES; lane++)
        neighbours[0].at[lane] = neighbours[1].at[lane] = geometry->records[KIND_SEGMENT];
    for (uint32_t left = lanes; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        const FlatSegment *segment = shape_record(geometry, leaf[lane].word);
        if (segment->flags & SEGMENT_SHARES_START) lanes &= ~(on_first_ball & 1U << lane);
        slack[lane] = segment->slack;
        for (int end = 0; end < 2; end++) {
            neighbours[end].at[lane] = next_to(geometry, segment, end);
            tried[end] |= (uint32_t)(neighbours[end].at[lane] != segment) << lane;
        }
    }
    for (int end = 0; end < 2; end++)
        if (lanes & tried[end])
            lanes &= ~lanes_that_bury(geometry, &neighbours[end], lanes & tried[end], points,
                                      curve_error(slack, points, run));
    return lanes;
}

INLINE bool is_buried_in_leaf(const FlatGeometry *geometry, const Cell *leaf, Ref shape, Vecs point,
                              Floats run) {
    const FlatSegment *own = shape_record(geometry, shape);
    const FlatCurve *curve = curve_of(geometry, own);
    Words shapes = (Words)row_of(leaf, LEAF_SHAPE);
    Words number = (shapes - shape_ref(KIND_SEGMENT, 0)) >> FACE_BITS;
    Mask others = (number - curve->first < curve->count) & (shapes != shape);
    if (!any(others)) return false;
    Places records =
        places_in(geometry->records[KIND_SEGMENT], sizeof(FlatSegment), (Words)others & number);
    return lanes_that_bury(geometry, &records, bits_of(others), point,
                           curve_error(splat(own->slack), point, run));
}

/* In any other segment of its curve. The BVH finds those whose boxes hold the point, which is the
 * same in all lanes. */
APART bool is_buried(const FlatGeometry *geometry, Ref shape, Vecs point, Floats run) {
    Ref stack[BURIAL_STACK + LANES];
    stack[0] = geometry->root;
    for (uint32_t top = 1; top-- > 0;) {
        size_t cell = (size_t)ref_index(stack[top]) * LANES;
        if (ref_kind(stack[top]) == KIND_SEGMENT &&
            is_buried_in_leaf(geometry, geometry->leaves + cell, shape, point, run))
            return true;
        if (ref_kind(stack[top]) != KIND_NODE || top >= BURIAL_STACK) continue;
        const Cell *node = geometry->nodes + cell;
        uint32_t around = ALL_LANES;
        for (size_t axis = 0; axis < 3; axis++)
            around &= bits_at_most(row_of(node, NODE_LOW_X + 2 * axis), component(point, axis)) &
                      bits_at_most(component(point, axis), row_of(node, NODE_HIGH_X + 2 * axis));
        store_packed(stack + top, (Words)row_of(node, NODE_CHILD), around);
        top += count_bits(around);
    }
    return false;
}

/* A ray and a leaf, as the tests for burial need them. */
typedef struct {
    Segments segments;
    Rays rays;
    const FlatGeometry *geometry;
    const Cell *leaf;
    float reach;
    bool is_thorough;
} Burial;

/* The `chosen` hits that are within reach and on the curve's surface. A ray from outside meets
 * that surface first, so in an opaque curve it is enough to ask the neighbours. */
INLINE Mask exposed_hits(const Burial *burial, Mask chosen, Floats distances, Words face) {
    uint32_t lanes =
        bits_of(chosen & (distances > 0) & (distances <= burial->reach) & (face != FACE_MASK));
    if (!lanes) return (Mask){0};
    const Segments *segments = &burial->segments;
    Vecs points = add_scaled(burial->rays.origin, distances, burial->rays.direction);
    Floats run = distances * largest_magnitude(burial->rays.direction),
           height = dot(sub(points, segments->start), segments->axis);
    uint32_t near_ends = lanes &
                         bits_at_most(minimum(height, segments->length - height),
                                      absolute(row_of(burial->leaf, SEGMENT_MARGIN))) &
                         bits_of(face != FACE_FLAT_END);
    if (near_ends)
        lanes ^= near_ends ^ clear_of_neighbours(burial->geometry, burial->leaf, near_ends,
                                                 segments, points, run);
    for (uint32_t left = burial->is_thorough ? lanes : 0; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        Vecs point = {splat(points.x[lane]), splat(points.y[lane]), splat(points.z[lane])};
        if (is_buried(burial->geometry, burial->leaf[lane].word, point, splat(run[lane])))
            lanes &= ~(1U << lane);
    }
    return mask_of_lanes(lanes);
}

INLINE uint32_t offer_exposed(Visit visit, const Burial *burial, Mask met, Passage passage,
                              uint32_t found) {
    Mask enters = exposed_hits(burial, met, passage.span.enter, passage.enter_face);
    found = offer(visit, zero_unless(enters, passage.span.enter), passage.enter_face, found);
    if (visit.traversal->goal < FIND_ALL && any(enters)) /* only a nearer way out could matter */
        met &= passage.span.leave <
               -greatest_lane(-choose(enters, passage.span.enter, splat(INFINITY)));
    Mask leaves = exposed_hits(burial, met, passage.span.leave, passage.leave_face);
    return offer(visit, zero_unless(leaves, passage.span.leave), passage.leave_face, found);
}

INLINE uint32_t visit_segments(Visit visit, uint32_t found) {
    const Traversal *traversal = visit.traversal;
    const Cell *leaf = visit.leaf;
    Segments segments = {rows_of(leaf, SEGMENT_START), rows_of(leaf, SEGMENT_AXIS),
                         row_of(leaf, SEGMENT_LENGTH), row_of(leaf, SEGMENT_START_RADIUS),
                         row_of(leaf, SEGMENT_END_RADIUS)};
    Rays rays = rays_of(visit);
    Floats slowness = slot_row(traversal, visit.slot, SLOT_SLOWNESS);
    AxialRays axial = axial_rays(&segments, rays, slowness);
    if (!any(passes_near(&segments, &axial))) return found;

    const FlatGeometry *geometry = geometry_in(traversal, visit.slot);
    Passage passage = {.span = segment_span(&segments, &axial, rays.direction, slowness)};
    uint32_t cut =
        bits_of((passage.span.enter < passage.span.leave) & (row_of(leaf, SEGMENT_MARGIN) < 0));
    if (cut) cut_passages(geometry, leaf, cut, rays, &passage);
    Mask met = passage.span.enter < passage.span.leave;
    if (!any(met)) return found;
    if (counts_crossings(traversal)) {
        passage =
            (Passage){{zero_unless(met, passage.span.enter), zero_unless(met, passage.span.leave)},
                      passage.enter_face & FACE_FLAT_END,
                      passage.leave_face & FACE_FLAT_END};
        return offer_passage(visit, passage, found);
    }
    Burial burial = {segments,
                     rays,
                     geometry,
                     leaf,
                     reach_in(traversal, visit.slot),
                     has_clear_curves(traversal->world)};
    return offer_exposed(visit, &burial, met, passage, found);
}
