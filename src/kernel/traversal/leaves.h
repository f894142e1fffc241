/* One ray against all the shapes of a leaf. Each visit adds its hits to the `found` candidates, and
 * returns how many there are then. In fog, a hit's face says whether the ray goes out there. */
#pragma once

#include "kernel/shapes/pair.h"
#include "kernel/shapes/solid.h"
#include "kernel/shapes/sphere.h"
#include "kernel/traversal/nodes.h"
#include "kernel/traversal/stream.h"

typedef struct {
    const Traversal *traversal;
    size_t slot;
    const Cell *leaf;
} Visit;

/* CSG must hear where a ray leaves each operand that it has entered, however far that is. */
INLINE uint32_t offer(Visit visit, Floats distances, Words face, uint32_t found) {
    float reach =
        visit.traversal->goal == FIND_CROSSINGS ? 1e30F : reach_in(visit.traversal, visit.slot);
    uint32_t hit = bits_of((distances > 0) & (distances <= reach));
    Candidates *candidates = &visit.traversal->stream->candidates;
    store_words(&candidates->slot[found], splat_word((uint32_t)visit.slot));
    store_packed(&candidates->distance[found], (Words)distances, hit);
    store_packed(&candidates->shape[found], (Words)row_of(visit.leaf, LEAF_SHAPE) + face, hit);
    return found + count_bits(hit);
}

/* What a search that counts crossings takes in place of a face. */
INLINE Words crossed_face(const Traversal *traversal, Words face, Mask goes_out) {
    return is_in_fog(traversal) ? (Words)goes_out & 1 : face | ((Words)goes_out & GOES_OUT);
}

/* Of a convex shape. */
INLINE uint32_t offer_passage(Visit visit, Passage passage, uint32_t found) {
    if (counts_crossings(visit.traversal))
        passage =
            (Passage){passage.span, crossed_face(visit.traversal, passage.enter_face, (Mask){0}),
                      crossed_face(visit.traversal, passage.leave_face, ~(Mask){0})};
    if (visit.traversal->goal < FIND_ALL)
        return offer(visit, first_ahead(passage.span), first_face(&passage), found);
    found = offer(visit, passage.span.enter, passage.enter_face, found);
    if (!counts_crossings(visit.traversal)) /* a flat shape is one surface */
        passage.span.leave =
            zero_unless(passage.span.leave > passage.span.enter, passage.span.leave);
    return offer(visit, passage.span.leave, passage.leave_face, found);
}

INLINE Rays rays_of(Visit visit) {
    return (Rays){slot_rows(visit.traversal, visit.slot, SLOT_ORIGIN),
                  slot_rows(visit.traversal, visit.slot, SLOT_DIRECTION)};
}

INLINE Floats time_of(Visit visit) {
    const Traversal *traversal = visit.traversal;
    return splat(traversal->queue->time[traversal->first + ray_in(traversal, visit.slot)]);
}

INLINE uint32_t visit_spheres(Visit visit, bool moving, uint32_t found) {
    const Traversal *traversal = visit.traversal;
    Vecs centers = rows_of(visit.leaf, SPHERE_CENTER);
    if (moving) centers = add_scaled(centers, time_of(visit), rows_of(visit.leaf, SPHERE_VELOCITY));
    Floats slowness = traversal->nested ? slot_row(traversal, visit.slot, SLOT_SLOWNESS) : splat(1);
    Span span =
        sphere_span(rays_of(visit), slowness, centers, row_of(visit.leaf, SPHERE_RADIUS_SQUARED));
    return offer_passage(visit, (Passage){.span = span}, found);
}

INLINE uint32_t visit_solids(Visit visit, uint32_t found) {
    const Cell *leaf = visit.leaf;
    Matrices inward = {rows_of(leaf, SOLID_INWARD), rows_of(leaf, SOLID_INWARD + 3),
                       rows_of(leaf, SOLID_INWARD + 6)};
    Profiles profile = {row_of(leaf, SOLID_CURVE), row_of(leaf, SOLID_GIRTH),
                        row_of(leaf, SOLID_BOTTOM)};
    Passage passage = solid_passage(
        rays_inward(&inward, rows_of(leaf, SOLID_POSITION), rays_of(visit)), &profile);
    return offer_passage(visit, passage, found);
}

/* Renaming the axes costs nothing here: it only changes which rows are read. */
INLINE ShearedRays shear(Visit visit, bool moving, Corners *corners) {
    static const uint8_t rotation[] = {1, 2, 0, 1, 2};
    const Traversal *traversal = visit.traversal;
    size_t slot = visit.slot, z = traversal->stream->rows[SLOT_MAIN_AXIS][slot].word;
    size_t x = rotation[z], y = rotation[z + 1];
    Vecs *each[] = {&corners->a, &corners->b, &corners->c, &corners->d};
    for (size_t i = 0; i < 4; i++) {
        const Cell *corner = visit.leaf + (PAIR_CORNERS + 3 * i) * LANES;
        *each[i] = (Vecs){row_of(corner, x), row_of(corner, y), row_of(corner, z)};
        const Cell *pace = corner + (size_t)(PAIR_VELOCITIES - PAIR_CORNERS) * LANES;
        if (moving)
            *each[i] = add_scaled(*each[i], time_of(visit),
                                  (Vecs){row_of(pace, x), row_of(pace, y), row_of(pace, z)});
    }
    Vecs origin = {slot_row(traversal, slot, SLOT_ORIGIN + x),
                   slot_row(traversal, slot, SLOT_ORIGIN + y),
                   slot_row(traversal, slot, SLOT_ORIGIN + z)};
    return (ShearedRays){origin, slot_row(traversal, slot, SLOT_SHEAR_X),
                         slot_row(traversal, slot, SLOT_SHEAR_Y),
                         slot_row(traversal, slot, SLOT_INVERSE + z)};
}

INLINE uint32_t visit_pairs(Visit visit, bool moving, uint32_t found) {
    Corners corners;
    ShearedRays rays = shear(visit, moving, &corners);
    bool once = counts_crossings(visit.traversal);
    Piercing piercing = pierce_pair(&rays, &corners, once);
    Mask first = pierces(&piercing, 0), second = pierces(&piercing, 1);
    Mask backward = rays.inverse_z < 0;
    Floats distances = triangle_distance(&rays, choose3(first, corners.a, corners.c), &corners);
    Words face = (Words)~first & 1;
    if (once)
        face = crossed_face(visit.traversal, face,
                            ((first & piercing.with[0]) | (~first & piercing.with[1])) ^ backward);
    found = offer(visit, zero_unless(first | second, distances), face, found);
    if (!any(first & second)) return found; /* as is usual: only a folded pair is pierced twice */
    distances = triangle_distance(&rays, corners.c, &corners);
    face = once ? crossed_face(visit.traversal, splat_word(1), piercing.with[1] ^ backward)
                : splat_word(1);
    return offer(visit, zero_unless(first & second, distances), face, found);
}
