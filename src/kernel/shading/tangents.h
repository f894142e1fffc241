/* How a point moves over its shape as u and v grow: the derivatives of coordinates.h's mappings. */
#pragma once

#include "kernel/shading/coordinates.h"
#include "kernel/shapes/pair.h"

/* Either may be zero, infinite or NaN, where the mapping is degenerate. */
typedef struct {
    Vecs u, v;
} Tangents;

INLINE Tangents choose_tangents(Mask mask, Tangents yes, Tangents no) {
    return (Tangents){choose3(mask, yes.u, no.u), choose3(mask, yes.v, no.v)};
}

INLINE Tangents tangents_through(const Matrices *m, Tangents tangents) {
    return (Tangents){times(m, tangents.u), times(m, tangents.v)};
}

/* uv is linear in the corners' weights, so weights that sum to 0 give its change along an edge. */
INLINE Square uv_along(const Lookup *lookup, Vecs weights, Mask second) {
    Vertices change;
    blend_vertices(lookup, weights, &change);
    return choose_square((lookup->face != 0) & (absolute(change.uv.u) < INFINITY), change.uv,
                         pair_uv(weights, second));
}

INLINE Tangents pair_tangents(const Lookup *lookup) {
    Mask second = (lookup->shape & FACE_MASK) == 1;
    Corners corners = gather_corners(&lookup->records);
    Vecs tip = choose3(second, corners.c, corners.a);
    Vecs to_b = sub(corners.b, tip), to_d = sub(corners.d, tip);
    Square b = uv_along(lookup, (Vecs){splat(-1), splat(1), splat(0)}, second),
           d = uv_along(lookup, (Vecs){splat(-1), splat(0), splat(1)}, second);
    Floats inverse = 1 / (b.u * d.v - b.v * d.u);
    return (Tangents){scale(sub(scale(to_b, d.v), scale(to_d, b.v)), inverse),
                      scale(sub(scale(to_d, b.u), scale(to_b, d.u)), inverse)};
}

/* Blends a mesh's tangents. The face's `own` stands in at a vertex that has none, or whose faces
 * disagree, as they do where uvs are mirrored. A file's tangents always count, and set
 * `handedness` to 1 or -1. It is 0 for the others. */
APART Vecs blend_tangents(const Lookup *lookup, Vecs weights, Vecs own, Floats *handedness) {
    static const VertexTangent none;
    *handedness = splat(0);
    Mask plain = lookup->face == 0;
    if (!any(~plain)) return own;
    Vecs tangents[3];
    for (uint32_t corner = 0; corner < 3; corner++) {
        Places places;
        for (int lane = 0; lane < LANES; lane++) {
            const FlatGeometry *geometry = lookup->geometries[lane];
            uint32_t vertex = vertex_at_corner(lookup, lane, corner);
            places.at[lane] =
                vertex < geometry->tangent_count ? &geometry->tangents[vertex] : &none;
        }
        Floats4 sum = gather4(&places, 0);
        *handedness =
            zero_unless(sum.w < 0, choose(sum.w == (float)LEFT_HANDED, splat(-1), splat(1)));
        tangents[corner] =
            choose3(dot(first_three(sum), own) > 0.3F * sum.w, unit(first_three(sum)), own);
    }
    return choose3(plain, own, blend(weights, tangents[0], tangents[1], tangents[2]));
}

/* In the solid's inner space. */
INLINE Tangents solid_tangents(Vecs p, Words face, Words form, Floats4 profile) {
    Floats zero = splat(0), two = splat(2), up = choose(form == SOLID_DISK, two, p.y + 0.5F);
    Floats taper = zero_unless(profile.x < 0, 1 / (p.y - square_root(-profile.y / profile.x)));
    Tangents tangents = {{2 * PI * p.z, zero, -2 * PI * p.x}, {p.x * taper, splat(1), p.z * taper}};
    Floats way = choose(form == SOLID_FUNNEL, splat(-1), splat(1));
    tangents = (Tangents){scale(tangents.u, way), scale(tangents.v, way)};
    tangents.u = choose3(face == FACE_X, (Vecs){zero, zero, -times_sign(two, p.x)}, tangents.u);
    tangents.u = choose3(face == FACE_Z, (Vecs){times_sign(two, p.z), zero, zero}, tangents.u);
    return choose_tangents(face == FACE_Y,
                           (Tangents){{two, zero, zero}, {zero, zero, -times_sign(two, up)}},
                           tangents);
}

/* `spoke` leads from the centre to the surface. */
INLINE Tangents sphere_tangents(Vecs normal, Vecs spoke) {
    Floats radius = dot(spoke, unit_of_any(spoke));
    Vecs east = {normal.z, splat(0), -normal.x};
    return (Tangents){scale(east, 2 * PI * radius), scale(unit(cross(normal, east)), PI * radius)};
}

/* In the coordinates of the shape's constructor, in which `normal` is the intersection's. An sdf
 * counts as a sphere about the middle of its box. */
INLINE Tangents tangents_at(const Lookup *lookup, const Intersection *intersection,
                            const Matrices *way_back, Vecs normal) {
    _Static_assert(offsetof(FlatSolid, affine) == offsetof(FlatSdf, affine), "read as one");
    Mask pair = of_kind(lookup->shape, KIND_PAIR), solid = of_kind(lookup->shape, KIND_SOLID);
    Tangents found = {0};
    if (any(pair)) found = tangents_through(way_back, pair_tangents(lookup));
    if (!any(~pair)) return found;

    Vecs unused, p = intersection->within;
    Matrices outward = gather_rows(&lookup->records, offsetof(FlatSolid, affine), &unused);
    Vecs spoke = choose3(solid | of_kind(lookup->shape, KIND_SDF),
                         times(&outward, (Vecs){p.x, choose(solid, p.y + 1, p.y), p.z}),
                         scale(p, gather4(&lookup->records, offsetof(FlatSphere, center)).w));
    found = choose_tangents(pair, found, sphere_tangents(normal, times(way_back, spoke)));

    Words form = form_of(lookup);
    Tangents inner = solid_tangents(p, lookup->shape & FACE_MASK, form,
                                    gather4(&lookup->records, offsetof(FlatSolid, curve)));
    found = choose_tangents(form != SOLID_BALL,
                            tangents_through(way_back, tangents_through(&outward, inner)), found);
    Mask segment = of_kind(lookup->shape, KIND_SEGMENT);
    if (any(segment)) {
        segment_tangents(&lookup->records, p, &inner.u, &inner.v);
        found = choose_tangents(segment, tangents_through(way_back, inner), found);
    }
    Vecs right = level_along(normal);
    return choose_tangents(form == SOLID_PLANE, (Tangents){right, cross(normal, right)}, found);
}
