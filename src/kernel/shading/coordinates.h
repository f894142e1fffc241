/* Where a hit lies on its shape, for a texture to be looked up. */
#pragma once

#include "kernel/shading/segments.h"
#include "kernel/shapes/solid.h"
#include "kernel/textures/texture.h"

/* What a mesh has at its vertices. */
typedef struct {
    Vecs normal, color;
    Square uv;
    Vecs normals[3]; /* at the corners, in the order of the weights */
} Vertices;

INLINE uint32_t vertex_at_corner(const Lookup *lookup, int lane, uint32_t corner) {
    uint32_t which = corner ? 2 * corner - 1 : 2 * (lookup->shape[lane] & 1);
    return lookup->geometries[lane]->faces[lookup->face[lane]].corners[which];
}

/* Face 0 of each geometry is white, and has a zero normal. */
APART void blend_vertices(const Lookup *lookup, Vecs weights, Vertices *blended) {
    Floats4 first[3], second[3];
    for (uint32_t corner = 0; corner < 3; corner++) {
        Places places;
        for (int lane = 0; lane < LANES; lane++) {
            places.at[lane] =
                &lookup->geometries[lane]->vertices[vertex_at_corner(lookup, lane, corner)];
        }
        first[corner] = gather4(&places, offsetof(Vertex, normal));
        second[corner] = gather4(&places, offsetof(Vertex, color));
        blended->normals[corner] = first_three(first[corner]);
    }
    Mask plain = lookup->face == 0;
    weights = choose3(plain, (Vecs){splat(1), splat(0), splat(0)}, weights);
    blended->normal =
        unit(blend(weights, first_three(first[0]), first_three(first[1]), first_three(first[2])));
    blended->color =
        blend(weights, first_three(second[0]), first_three(second[1]), first_three(second[2]));
    blended->uv = (Square){dot(weights, (Vecs){first[0].w, first[1].w, first[2].w}),
                           dot(weights, (Vecs){second[0].w, second[1].w, second[2].w})};
}

/* As in the book: u runs around the y axis from -x, and v from pole to pole. */
INLINE Square sphere_uv(Vecs radial) {
    Floats from_axis = length((Vecs){radial.x, splat(0), radial.z});
    return (Square){turns_to(radial.x, -radial.z) + 0.5F, 2 * turns_to(-radial.y, from_axis)};
}

/* A pair spans the unit square, with a at (0, 0) and b at (1, 0). */
INLINE Square pair_uv(Vecs weights, Mask second) {
    Floats tip = zero_unless(second, weights.x);
    return (Square){weights.y + tip, weights.z + tip};
}

/* Each flat face shows the whole square, the right way round from outside. */
INLINE Square solid_uv(Vecs p, Words face, Mask is_disk) {
    Floats up = choose(is_disk, splat(1), p.y + 0.5F);
    Floats across = choose(face == FACE_X, -times_sign(p.z, p.x),
                           choose(face == FACE_Z, times_sign(p.x, p.z), p.x));
    return (Square){choose(face == FACE_CURVED, turns_to(p.x, -p.z) + 0.5F, 0.5F + 0.5F * across),
                    choose(face == FACE_Y, 0.5F - 0.5F * times_sign(p.z, up), p.y + 1)};
}

/* To the right on a plane, seen from the front. */
INLINE Vecs level_along(Vecs normal) {
    Vecs level = {normal.z, splat(0), -normal.x};
    return choose3(dot(level, level) > 1e-8F, unit(level), (Vecs){splat(1), splat(0), splat(0)});
}

/* A unit of u or v is one of length. v runs uphill, and on a floor along -z. */
INLINE Square plane_uv(Vecs point, Vecs normal) {
    Vecs right = level_along(normal);
    return (Square){dot(point, right), dot(point, cross(normal, right))};
}

/* By the inverse transpose, which is the matrix of cofactors but for its length. */
INLINE Vecs normal_through(const Matrices *m, Vecs normal) {
    Floats shrink = 1 / largest((Vecs){largest_magnitude(m->x), largest_magnitude(m->y),
                                       largest_magnitude(m->z)});
    Vecs x = scale(m->x, shrink), y = scale(m->y, shrink), z = scale(m->z, shrink);
    Matrices cofactors = {cross(y, z), cross(z, x), cross(x, y)};
    return scale(unit_of_any(times(&cofactors, normal)), times_sign(splat(1), dot(x, cofactors.x)));
}

/* What is no solid counts as a ball. */
INLINE Words form_of(const Lookup *lookup) {
    Mask solid = of_kind(lookup->shape, KIND_SOLID);
    if (!any(solid)) return splat_word(SOLID_BALL);
    return choose_words(solid, (Words)gather4(&lookup->records, offsetof(FlatSolid, curve)).w,
                        splat_word(SOLID_BALL));
}

INLINE Square uv_at(const Lookup *lookup, const Intersection *intersection,
                    const Coordinates *where, Square mesh_uv) {
    Words form = form_of(lookup), face = lookup->shape & FACE_MASK;
    Mask solid = form != SOLID_BALL;
    Square uv = choose_square(solid, solid_uv(intersection->within, face, form == SOLID_DISK),
                              sphere_uv(where->normal));
    uv = choose_square((form == SOLID_FUNNEL) & (face == FACE_CURVED), (Square){1 - uv.u, 1 - uv.v},
                       uv);
    uv = choose_square(form == SOLID_PLANE, plane_uv(where->point, where->normal), uv);
    Mask segment = of_kind(lookup->shape, KIND_SEGMENT);
    if (any(segment))
        uv = choose_square(segment, segment_uv(&lookup->records, intersection->within), uv);
    return choose_square(of_kind(lookup->shape, KIND_PAIR),
                         choose_square((lookup->face != 0) & (absolute(mesh_uv.u) < INFINITY),
                                       mesh_uv, pair_uv(intersection->within, face == 1)),
                         uv);
}

/* The smooth normal where there is one, turned to the shape's outside. */
INLINE Vecs outward_normal(const Lookup *lookup, Vecs flat, Vecs smooth) {
    Floats agreement = dot(flat, smooth);
    Vecs normal =
        choose3(absolute(agreement) > 0, scale(smooth, times_sign(splat(1), agreement)), flat);
    return scale(normal, choose((lookup->object_space & 1) != 0, splat(-1), splat(1)));
}

APART void find_directions(const Lookup *lookup, const Intersection *intersection,
                           const Vertices *vertices, const Matrices *way_back, uint32_t inputs,
                           Coordinates *where) {
    if (inputs & READS_UV) {
        where->normal = normal_through(way_back, intersection->normal);
        where->uv = uv_at(lookup, intersection, where, vertices->uv);
    }
    if (inputs & READS_NORMAL)
        where->normal = normal_through(
            way_back, outward_normal(lookup, intersection->normal, vertices->normal));
}

/* From a geometry's space to those of the shapes' constructors. Mostly the lanes have the same one.
 */
INLINE Matrices ways_back(const Lookup *lookup, uint32_t lanes, Vecs *offset) {
    int first = __builtin_ctz(lanes);
    uint32_t alike = lanes_at(lookup->geometries, lookup->geometries[first]) &
                     bits_of(lookup->object_space == lookup->object_space[first]);
    if (lanes & ~alike) {
        Places object_spaces;
        for (int i = 0; i < LANES; i++)
            object_spaces.at[i] =
                &lookup->geometries[i]->object_spaces[lookup->object_space[i] / 2];
        return gather_rows(&object_spaces, 0, offset);
    }
    const float(*rows)[4] =
        lookup->geometries[first]->object_spaces[lookup->object_space[first] / 2].rows;
    *offset = (Vecs){splat(rows[0][3]), splat(rows[1][3]), splat(rows[2][3])};
    return (Matrices){splat3(rows[0]), splat3(rows[1]), splat3(rows[2])};
}

/* For these lanes, of which there is at least one. `intersection` is where it would be had the
 * shape not moved. Of the normal and uv, only what is among `inputs` is written. */
INLINE void find_coordinates(const Lookup *lookup, uint32_t lanes, const Intersection *intersection,
                             const Vertices *vertices, uint32_t inputs, Coordinates *where) {
    Vecs offset;
    Matrices way_back = ways_back(lookup, lanes, &offset), gain = magnitudes_of(&way_back);
    Vecs point = where->point = add(times(&way_back, intersection->point), offset);
    if (inputs & ~(uint32_t)READS_POINT) {
        Matrices copy = way_back; /* so that the others can keep it in registers */
        find_directions(lookup, intersection, vertices, &copy, inputs, where);
    }

    /* A floor often lies just between two cells of a pattern. Rounding must not choose one. */
    Vecs error = add_scaled(times(&gain, grey(intersection->ray_offset)), splat(8 * ROUNDING),
                            add(magnitudes(offset), magnitudes(point)));
    Mask may_be_flat = of_kind(lookup->shape, KIND_PAIR) | (form_of(lookup) != SOLID_BALL);
    where->point = choose3(may_be_flat, add(point, error), point);
}
