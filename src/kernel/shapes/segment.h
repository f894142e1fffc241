/* The segments of curves. Each is a round cone: two balls, and the cone that touches both. */
#pragma once

#include "kernel/shapes/sphere.h"
#include <math.h>

/* Beside the bit that fog uses. */
enum { FACE_FLAT_END = 2 };

typedef struct {
    Vecs start, axis;
    Floats length, start_radius, end_radius;
} Segments;

INLINE Segments gather_segments(const Places *records) {
    Floats4 start = gather4(records, offsetof(FlatSegment, start)),
            axis = gather4(records, offsetof(FlatSegment, axis));
    return (Segments){first_three(start), first_three(axis), axis.w, start.w,
                      gather4(records, offsetof(FlatSegment, end_radius)).x};
}

INLINE uint32_t flag_at_end(uint32_t flag, int end) { return flag << end; }

/* The one before it if `end` is 0, and else the one after. Where there is none, it is itself. */
INLINE const FlatSegment *next_to(const FlatGeometry *geometry, const FlatSegment *segment,
                                  int end) {
    ptrdiff_t step = end ? 1 : -1;
    if (!(segment->flags & flag_at_end(SEGMENT_OUTERMOST, end))) return segment + step;
    const FlatCurve *curve = curve_of(geometry, segment);
    return curve->is_ring ? segment - step * ((ptrdiff_t)curve->count - 1) : segment;
}

/* The sine of the angle by which the cone narrows. From 1 up, one ball holds the other. */
INLINE Floats taper_of(const Segments *segments) {
    return (segments->start_radius - segments->end_radius) / segments->length;
}

/* Rays, split into their parts along each axis and across it. They start `skipped` further on,
 * where they pass the segment, or from afar the quadratics would lose their digits. */
typedef struct {
    Rays across;
    Floats height, climb, skipped;
} AxialRays;

/* `slowness` is 1 over the squared length of the direction. */
INLINE AxialRays axial_rays(const Segments *segments, Rays rays, Floats slowness) {
    Vecs origin = sub(rays.origin, segments->start), axis = segments->axis;
    Floats height = dot(origin, axis), climb = dot(rays.direction, axis);
    Vecs aside = add_scaled(origin, -height, axis),
         drift = add_scaled(rays.direction, -climb, axis);
    Floats first = -dot(origin, rays.direction) * slowness,
           last = mul_add(segments->length * climb, slowness, first);
    Floats skipped =
        clamp(-dot(aside, drift) / dot(drift, drift), minimum(first, last), maximum(first, last));
    return (AxialRays){{add_scaled(aside, skipped, drift), drift},
                       mul_add(skipped, climb, height),
                       climb,
                       skipped};
}

INLINE Mask passes_near(const Segments *segments, const AxialRays *rays) {
    Floats radius = maximum(segments->start_radius, segments->end_radius);
    return dot(rays->across.origin, rays->across.origin) <= radius * radius;
}

/* A NaN changes nothing. */
INLINE Span span_with(Span span, Span more) {
    return (Span){minimum(more.enter, span.enter), maximum(more.leave, span.leave)};
}

INLINE Span span_with_cone(Span span, const Segments *segments, const AxialRays *rays) {
    Vecs aside = rays->across.origin, drift = rays->across.direction;
    Floats taper = taper_of(segments), squared_cosine = 1 - taper * taper;
    Floats girth = mul_add(-taper, rays->height, segments->start_radius),
           loss = taper * rays->climb;
    Floats a = mul_add(squared_cosine, dot(drift, drift), -loss * loss),
           b = mul_add(squared_cosine, dot(aside, drift), girth * loss),
           c = mul_add(squared_cosine, dot(aside, aside), -girth * girth);
    Floats q = -(b + times_sign(square_root(b * b - a * c), b)), roots[] = {c / q, q / a};
    Floats bottom = taper * segments->start_radius,
           top = mul_add(taper, segments->end_radius, segments->length);
    for (int i = 0; i < 2; i++) {
        Floats height = mul_add(roots[i], rays->climb, rays->height);
        Floats root = choose((height >= bottom) & (height <= top), roots[i], splat(NAN));
        span = span_with(span, (Span){root, root});
    }
    return span;
}

/* A segment is convex, so a ray is in it from the first of its parts to the last. For a miss, the
 * span runs backward from infinity. */
INLINE Span segment_span(const Segments *segments, const AxialRays *rays, Vecs direction,
                         Floats slowness) {
    Rays near = {add_scaled(rays->across.origin, rays->height, segments->axis), direction};
    Span span = {splat(INFINITY), splat(-INFINITY)};
    span = span_with(span, sphere_span(near, slowness, grey(splat(0)),
                                       segments->start_radius * segments->start_radius));
    span = span_with(span, sphere_span(near, slowness, scale(segments->axis, segments->length),
                                       segments->end_radius * segments->end_radius));
    span = span_with_cone(span, segments, rays);
    return (Span){span.enter + rays->skipped, span.leave + rays->skipped};
}

/* Of the balls that sweep out a segment, the one that a point is deepest in, or nearest to. */
typedef struct {
    Floats share; /* of the way from the first to the last */
    Floats radius;
    Vecs spoke; /* from its centre to the point */
} SweptBall;

INLINE SweptBall swept_ball_at(const Segments *segments, Vecs point) {
    Vecs offset = sub(point, segments->start);
    Floats height = dot(offset, segments->axis), taper = taper_of(segments);
    Floats lean = taper / square_root(maximum(1 - taper * taper, splat(1e-12F)));
    Floats foot = mul_add(-lean, length(add_scaled(offset, -height, segments->axis)), height);
    Floats share = clamp(foot / segments->length, splat(0), splat(1));
    return (SweptBall){
        share,
        mul_add(share, segments->end_radius - segments->start_radius, segments->start_radius),
        add_scaled(offset, -share * segments->length, segments->axis)};
}

/* How far a point is beyond a flat end. */
INLINE Floats height_over_end(const FlatEnd *end, Vecs point) {
    return dot(sub(point, splat3(end->center)), splat3(end->normal));
}

/* Rounding misplaces a point of a curve by less than this, if it was found by a ray this long. */
INLINE Floats curve_error(Floats slack, Vecs point, Floats distance) {
    return mul_add(largest_magnitude(point) + distance, splat(8 * ROUNDING), slack);
}

/* The point is kept from the rim, or a ray that leaves it could start outside the side. */
APART void put_on_flat_end(const FlatCurve *curve, int lane, Vecs point, Floats radius,
                           Intersection *intersection) {
    bool is_last = fabsf(height_over_end(&curve->ends[1], point)[lane]) <
                   fabsf(height_over_end(&curve->ends[0], point)[lane]);
    const FlatEnd *end = &curve->ends[is_last];
    Vecs center = splat3(end->center), normal = splat3(end->normal);
    Vecs aside = add_scaled(sub(point, center), -height_over_end(end, point), normal);
    Floats gap = radius - length(aside), inset = minimum(2 * intersection->ray_offset, radius / 4);
    aside = add_scaled(aside, zero_unless(absolute(gap) < inset, gap - inset), unit(aside));
    Mask chosen = lane_numbers() == (uint32_t)lane;
    intersection->point = choose3(chosen, add(center, aside), intersection->point);
    intersection->normal = choose3(chosen, normal, intersection->normal);
}

/* `within` has the normal's parts along the segment's side and across that, and then the share of
 * its length. */
APART Intersection segment_intersection(const Places *records,
                                        const FlatGeometry *const *geometries, Mask on_flat_end,
                                        Rays rays, Floats distance) {
    Segments segments = gather_segments(records);
    Vecs near = add_scaled(rays.origin, distance, rays.direction);
    SweptBall ball = swept_ball_at(&segments, near);
    Vecs normal = unit(ball.spoke),
         side = first_three(gather4(records, offsetof(FlatSegment, side)));
    Vecs point = add_scaled(add_scaled(segments.start, ball.share * segments.length, segments.axis),
                            ball.radius, normal);
    Floats slack = gather4(records, offsetof(FlatSegment, end_radius)).y;
    Intersection intersection = {
        point,
        normal,
        2 * curve_error(slack, point, splat(0)),
        {dot(normal, side), dot(normal, cross(segments.axis, side)), ball.share}};
    for (uint32_t left = bits_of(on_flat_end); left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        put_on_flat_end(curve_of(geometries[lane], records->at[lane]), lane, near, ball.radius,
                        &intersection);
    }
    return intersection;
}
