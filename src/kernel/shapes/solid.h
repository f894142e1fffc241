/* Ellipsoids, cylinders, cones, boxes, disks and planes. In its inner space each is where a slab of
 * y meets one more convex region (see Profile). A ray is inside for one span of its length, so
 * there is no seam between side and cap. */
#pragma once

#include "kernel/shapes/affine.h"
#include <math.h>

enum { FACE_CURVED, FACE_X, FACE_Y, FACE_Z };

typedef struct {
    Floats curve, girth, bottom;
} Profiles;

typedef struct {
    Span span;
    Words enter_face, leave_face;
} Passage;

/* Leaves a NaN of the passage in place. */
INLINE Passage within_slab(Passage passage, Floats origin, Floats direction, Span slab,
                           uint32_t face) {
    Floats inverse = safe_inverse(direction);
    Floats low = (slab.enter - origin) * inverse, high = (slab.leave - origin) * inverse;
    Floats enter = minimum(low, high), leave = maximum(low, high);
    return (Passage){
        {maximum(enter, passage.span.enter), minimum(leave, passage.span.leave)},
        choose_words(enter >= passage.span.enter, splat_word(face), passage.enter_face),
        choose_words(leave <= passage.span.leave, splat_word(face), passage.leave_face)};
}

/* The quadratic is set up where the ray passes the origin, or from afar it would lose digits. */
INLINE Span curved_span(Rays rays, const Profiles *profile) {
    Floats slowness = 1 / length(rays.direction), lift = maximum(profile->curve, splat(0));
    Floats tapering = -profile->curve * profile->girth;
    if (any(tapering > 0)) lift = choose(tapering > 0, square_root(tapering), lift);
    Vecs d = scale(rays.direction, slowness);
    Floats passing = -dot(rays.origin, d);
    Vecs o = add_scaled(rays.origin, passing, d);
    Floats slope = mul_add(profile->curve, o.y, lift);
    Floats a = dot(d, (Vecs){d.x, profile->curve * d.y, d.z}), b = dot(d, (Vecs){o.x, slope, o.z});
    Floats c = dot(o, (Vecs){o.x, slope + lift, o.z}) - profile->girth;
    a = times_sign(maximum(absolute(a), splat(1e-18F)), a);
    Mask steep = a < 0; /* within a cone's angle, so it runs on for ever inside */
    Floats squared = b * b - a * c;
    Floats q = -(b + times_sign(square_root(choose(steep, absolute(squared), squared)), b));
    Floats low = (minimum(c / q, q / a) + passing) * slowness,
           high = (maximum(c / q, q / a) + passing) * slowness;
    Mask sinks = d.y < 0;
    return (Span){choose(steep, choose(sinks, high, splat(-INFINITY)), low),
                  choose(steep, choose(sinks, splat(INFINITY), low), high)};
}

/* For rays in the solid's inner space. */
INLINE Passage solid_passage(Rays rays, const Profiles *profile) {
    Passage passage = {.span = {splat(-INFINITY), splat(INFINITY)}};
    Mask box = profile->girth < 0;
    if (any(box)) {
        Span sides = {splat(-1), splat(1)};
        passage = within_slab(passage, rays.origin.x, rays.direction.x, sides, FACE_X);
        passage = within_slab(passage, rays.origin.z, rays.direction.z, sides, FACE_Z);
    }
    if (any(~box)) {
        Span curved = curved_span(rays, profile);
        passage = (Passage){{choose(box, passage.span.enter, curved.enter),
                             choose(box, passage.span.leave, curved.leave)},
                            (Words)box & passage.enter_face,
                            (Words)box & passage.leave_face};
    }
    if (any(profile->curve <= 0))
        passage = within_slab(passage, rays.origin.y, rays.direction.y,
                              (Span){profile->bottom, maximum(profile->curve, splat(0))}, FACE_Y);
    Words missed = ~(Words)(passage.span.enter <= passage.span.leave); /* all ones is a NaN */
    passage.span = (Span){(Floats)((Words)passage.span.enter | missed),
                          (Floats)((Words)passage.span.leave | missed)};
    return passage;
}

INLINE Words first_face(const Passage *passage) {
    return choose_words(passage->span.enter > 0, passage->enter_face, passage->leave_face);
}

/* Each of the next three puts a point that rounding has left near a surface back on it. The last
 * two also keep it `inset` from the edges, so that no ray can start on the far side of the next
 * face. */

INLINE Intersection on_ball(Vecs p) {
    Vecs from_center = {p.x, p.y + 1, p.z};
    Floats distance = length(from_center),
           height = dot(p, (Vecs){p.x, p.y + 2, p.z}) / (distance + 1);
    Vecs normal = scale(from_center, 1 / distance), point = add_scaled(p, -height, normal);
    return (Intersection){point, normal,
                          24 * ROUNDING * (largest_magnitude(point) + absolute(height)), point};
}

INLINE Intersection on_box(Vecs p, Words face, Vecs inset) {
    Vecs normal = {zero_unless(face == FACE_X, times_sign(splat(1), p.x)),
                   zero_unless(face == FACE_Y, times_sign(splat(1), p.y + 0.5F)),
                   zero_unless(face == FACE_Z, times_sign(splat(1), p.z))};
    Vecs point = {
        choose(face == FACE_X, normal.x, clamp(p.x, inset.x - 1, 1 - inset.x)),
        choose(face == FACE_Y, minimum(normal.y, splat(0)), clamp(p.y, inset.y - 1, -inset.y)),
        choose(face == FACE_Z, normal.z, clamp(p.z, inset.z - 1, 1 - inset.z))};
    return (Intersection){point, normal, splat(0), point};
}

INLINE Intersection on_lathe(Vecs p, Words face, Vecs inset, const Profiles *profile) {
    Floats gap = largest(inset), radius = length((Vecs){p.x, splat(0), p.z});
    Floats top = square_root(profile->girth), taper = square_root(-profile->curve);
    Mask low = p.y + 0.5F < 0;
    Mask cap = (face == FACE_Y) & (low | (top > 0)); /* or else it is a tip */
    Floats y = choose(cap, zero_unless(low, profile->bottom), clamp(p.y, gap - 1, -gap));
    Floats rim = top - taper * y;
    Vecs radial = choose3(radius > 0, scale((Vecs){p.x, splat(0), p.z}, 1 / radius),
                          (Vecs){splat(1), splat(0), splat(0)});
    Floats reach = choose(cap, minimum(radius, rim * (1 - 2 * gap)), rim);
    Vecs point = {radial.x * reach, y, radial.z * reach};
    Vecs side = unit((Vecs){radial.x, taper, radial.z});
    Vecs flat = {splat(0), choose(low & (profile->bottom < 0), splat(-1), splat(1)), splat(0)};
    return (Intersection){point, choose3(cap, flat, side), zero_unless(~cap, splat(24 * ROUNDING)),
                          point};
}

INLINE Intersection solid_intersection(const Places *records, Mask live, Words face, Rays rays,
                                       Floats distance) {
    Affines map = gather_affines(records, offsetof(FlatSolid, affine), splat(0));
    Floats4 shape = gather4(records, offsetof(FlatSolid, curve));
    Profiles profile = {shape.x, shape.y, shape.z};
    Vecs offset = add_scaled(sub(rays.origin, map.position), distance, rays.direction);
    Vecs p = times(&map.inward, offset);
    Mask ball = profile.curve > 0, box = profile.girth < 0;
    Intersection intersection = {0};
    if (any(live & ball)) intersection = on_ball(p);
    if (any(live & ~ball)) {
        Matrices gain = magnitudes_of(&map.inward);
        Vecs inset =
            times(&gain, grey(64 * ROUNDING *
                              (largest_magnitude(offset) + largest_magnitude(map.position))));
        inset = (Vecs){minimum(inset.x, splat(0.1F)), minimum(inset.y, splat(0.1F)),
                       minimum(inset.z, splat(0.1F))};
        if (any(live & box))
            intersection = choose_intersection(box, on_box(p, face, inset), intersection);
        if (any(live & ~ball & ~box))
            intersection =
                choose_intersection(~ball & ~box, on_lathe(p, face, inset, &profile), intersection);
    }
    return intersection_outward(&map, intersection);
}
