/* What varies over a curve: its colour, its uv, and the derivatives of that. Points have a colour
 * too. */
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
