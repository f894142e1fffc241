/* What varies over a curve: its colour, its shading normal, its uv, and the derivatives of that.
 * Points have a colour too. */
#pragma once

#include "kernel/lanes/elementary.h"
#include "kernel/shading/lookup.h"
#include "kernel/shapes/segment.h"

INLINE Floats channel_of_tints(Words tints, int channel) {
    Floats root = to_floats(~tints >> channel * TINT_BITS & TINT_STEPS) / (float)TINT_STEPS;
    return root * root;
}

INLINE Vecs color_of_tints(Words tints) {
    return (Vecs){channel_of_tints(tints, 0), channel_of_tints(tints, 1),
                  channel_of_tints(tints, 2)};
}

INLINE Mask has_tint(const Lookup *lookup) { return lookup->tint != 0; }

/* White for a shape that has none. */
APART Vecs tint_at(const Lookup *lookup, Vecs within) {
    Vecs start = color_of_tints(lookup->tint);
    Mask segment = of_kind(lookup->shape, KIND_SEGMENT);
    if (!any(segment)) return start;
    Vecs end = color_of_tints((Words)gather4(&lookup->records, offsetof(FlatSegment, along)).z);
    return choose3(segment, add_scaled(start, within.z, sub(end, start)), start);
}

INLINE Words flags_of_segments(const Lookup *lookup) {
    return (Words)gather4(&lookup->records, offsetof(FlatSegment, end_radius)).w;
}

/* A flat end keeps its own normal, and so does the ball at a joint that does not blend. */
INLINE Mask on_blended_segment(const Lookup *lookup, Vecs within) {
    Mask segment = of_kind(lookup->shape, KIND_SEGMENT);
    if (!any(segment)) return segment;
    Words flags = flags_of_segments(lookup);
    Mask start = (flags & SEGMENT_BLENDS) != 0, end = (flags & SEGMENT_BLENDS << 1) != 0;
    return segment & ((lookup->shape & FACE_MASK) != FACE_FLAT_END) & (start | end) &
           (start | (within.z > 0)) & (end | (within.z < 1));
}

typedef struct {
    Vecs axis;
    Floats taper;
} Course;

/* At one end of each segment: midway to its neighbour's where they blend, and else its own. */
INLINE Course course_at_joint(const Lookup *lookup, Mask chosen, const Segments *own, int end) {
    Places neighbours = lookup->records;
    chosen &= (flags_of_segments(lookup) & flag_at_end(SEGMENT_BLENDS, end)) != 0;
    for (uint32_t left = bits_of(chosen); left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        neighbours.at[lane] = next_to(lookup->geometries[lane], neighbours.at[lane], end);
    }
    Segments other = gather_segments(&neighbours);
    return (Course){unit(add(own->axis, other.axis)), (taper_of(own) + taper_of(&other)) / 2};
}

/* The course is blended between the planes in which the segment meets its neighbours, so the
 * normal is continuous on the inside of a bend too. On the outside, a joint's ball reaches past its
 * plane. */
APART Vecs blended_normal(const Lookup *lookup, Mask chosen, const Intersection *intersection) {
    Segments own = gather_segments(&lookup->records);
    Course first = course_at_joint(lookup, chosen, &own, 0),
           last = course_at_joint(lookup, chosen, &own, 1);
    Vecs from_start = sub(intersection->point, own.start),
         from_end = add_scaled(from_start, -own.length, own.axis);
    Floats passed = dot(from_start, first.axis) - first.taper * own.start_radius,
           ahead = last.taper * own.end_radius - dot(from_end, last.axis);
    Floats share =
               clamp(passed / maximum(passed + ahead, splat(1e-30F)), splat(-0.5F), splat(1.5F)),
           taper =
               clamp(mul_add(share, last.taper - first.taper, first.taper), splat(-1), splat(1));
    Vecs axis = unit(add_scaled(first.axis, share, sub(last.axis, first.axis)));
    Vecs across = unit(add_scaled(intersection->normal, -dot(intersection->normal, axis), axis));
    return add_scaled(scale(across, square_root(1 - taper * taper)), taper, axis);
}

/* u runs around the curve, and v from its first point to its last, by length. */
APART Square segment_uv(const Places *records, Vecs within) {
    Floats4 along = gather4(records, offsetof(FlatSegment, along));
    Floats twist = gather4(records, offsetof(FlatSegment, side)).w;
    Floats u = turns_to(within.x, within.y) - twist * within.z;
    return (Square){u - round_down(u), mul_add(within.z, along.y, along.x)};
}

/* How a point moves as u grows, and as v does. */
APART void segment_tangents(const Places *records, Vecs within, Vecs *u, Vecs *v) {
    Segments segments = gather_segments(records);
    Vecs side = first_three(gather4(records, offsetof(FlatSegment, side)));
    Floats radius =
        mul_add(within.z, segments.end_radius - segments.start_radius, segments.start_radius);
    *u = scale(add_scaled(scale(cross(segments.axis, side), within.x), -within.y, side),
               2 * PI * radius);
    *v = scale(segments.axis, segments.length / gather4(records, offsetof(FlatSegment, along)).y);
}
