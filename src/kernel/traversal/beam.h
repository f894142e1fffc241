/* Finds the hits of camera rays, a pixel's worth at a time.
 *
 * They are so nearly alike that they can go down the tree as one beam, which meets a box if any ray
 * between their extremes would. Only the few shapes that the beam touches are tried on the rays
 * themselves. A beam that is too wide for that gives up, and leaves its rays to the flock. */
#pragma once

#include "kernel/shapes/pair.h"
#include "kernel/traversal/loose.h"
#include "kernel/traversal/nodes.h"

enum { MAX_BEAM_VECTORS = MAX_ROUND_SAMPLES / LANES, BEAM_STACK = 128 };

/* The shapes and tables that a beam may try, before single rays would have been quicker. */
enum { BEAM_PATIENCE = 192 };

typedef struct {
    ShearedRays sheared[MAX_BEAM_VECTORS];
    size_t axes[3]; /* in rotation, with the one that it mostly runs along last */
    RayQueue *queue;
    uint32_t first, vectors;

    /* The first ray reaches a plane after p * inverse[0] + shift[0], and the last by [1]. */
    float inverse[2][3], shift[2][3];
    uint32_t backward[3], order_shift;
    float reach;
} Beam;

/* The least and the greatest of a beam's values. */
INLINE void range_in(const Beam *beam, const float *values, float range[2]) {
    Floats low = load(values + beam->first), high = low;
    for (size_t i = 1; i < beam->vectors; i++) {
        low = minimum(low, load(values + beam->first + i * LANES));
        high = maximum(high, load(values + beam->first + i * LANES));
    }
    range[0] = -greatest_lane(-low);
    range[1] = greatest_lane(high);
}

/* Returns the least speed of its rays along the axis, which is negative if they go both ways. */
INLINE float bound_beam(Beam *beam, size_t axis) {
    float origins[2], directions[2];
    range_in(beam, beam->queue->origin[axis], origins);
    range_in(beam, beam->queue->direction[axis], directions);
    uint32_t backward = beam->backward[axis] = directions[1] < 0;
    for (uint32_t last = 0; last < 2; last++) {
        float direction = directions[last == backward];
        float inverse = copysignf(1 / (fabsf(direction) + 1e-18F), backward ? -1.0F : 1.0F);
        beam->inverse[last][axis] = inverse;
        beam->shift[last][axis] = -origins[last == backward] * inverse;
    }
    return backward ? -directions[1] : directions[0];
}

INLINE bool aim_beam(Beam *beam) {
    float speeds[3], distances[2];
    for (size_t axis = 0; axis < 3; axis++) speeds[axis] = bound_beam(beam, axis);
    size_t main = speeds[0] > speeds[1] ? 0 : 1;
    main = speeds[main] > speeds[2] ? main : 2;
    for (size_t i = 0; i < 3; i++) beam->axes[i] = (main + 1 + i) % 3;
    beam->order_shift = 4 * (beam->backward[0] | beam->backward[1] << 1 | beam->backward[2] << 2);
    range_in(beam, beam->queue->distance, distances);
    beam->reach = distances[1];
    return speeds[0] >= 0 && speeds[1] >= 0 && speeds[2] >= 0 && speeds[main] > 0.25F;
}

INLINE Vecs in_beam_axes(const Beam *beam, const PathFloats *rows, size_t vector) {
    size_t at = beam->first + vector * LANES;
    return (Vecs){load(&rows[beam->axes[0]][at]), load(&rows[beam->axes[1]][at]),
                  load(&rows[beam->axes[2]][at])};
}

INLINE void shear_beam(Beam *beam) {
    const RayQueue *queue = beam->queue;
    for (size_t i = 0; i < beam->vectors; i++) {
        Vecs direction = in_beam_axes(beam, queue->direction, i);
        Floats inverse = 1 / direction.z;
        beam->sheared[i] = (ShearedRays){in_beam_axes(beam, queue->origin, i),
                                         direction.x * inverse, direction.y * inverse, inverse};
    }
}

/* Narrows the span to where some ray may be between the two planes of each box. */
INLINE void clip_beam(const Beam *beam, size_t axis, Floats near, Floats far, Span *span) {
    span->enter = maximum(
        span->enter, mul_add(near, splat(beam->inverse[0][axis]), splat(beam->shift[0][axis])));
    span->leave = minimum(span->leave,
                          mul_add(far, splat(beam->inverse[1][axis]), splat(beam->shift[1][axis])));
}

/* A bit for each shape of the leaf whose box the beam meets. Unused columns are NaN, and miss. */
INLINE uint32_t touched_in(const Beam *beam, Kind kind, const Cell *leaf) {
    if (kind == KIND_SOLID) return bits_of((Words)row_of(leaf, LEAF_SHAPE) != UINT32_MAX);
    Span span = {splat(0), splat(beam->reach)};
    Floats radius = kind == KIND_SPHERE
                        ? square_root(row_of(leaf, SPHERE_RADIUS_SQUARED)) * (1 + 32 * ROUNDING)
                        : splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        Floats low = row_of(leaf, (kind == KIND_SPHERE ? SPHERE_CENTER : PAIR_CORNERS) + axis),
               high = low;
        for (size_t corner = 1; kind == KIND_PAIR && corner < 4; corner++) {
            low = minimum(low, row_of(leaf, PAIR_CORNERS + 3 * corner + axis));
            high = maximum(high, row_of(leaf, PAIR_CORNERS + 3 * corner + axis));
        }
        Floats reach = mul_add(absolute(low) + absolute(high), splat(8 * ROUNDING), radius);
        Floats middle = 0.5F * (low + high),
               half = times_sign(0.5F * (high - low) + reach, splat(beam->inverse[0][axis]));
        clip_beam(beam, axis, middle - half, middle + half, &span);
    }
    return bits_at_most(span.enter * (1 - 16 * ROUNDING), span.leave);
}

INLINE void keep_if_nearer(const Beam *beam, size_t vector, Floats distance, Words shape) {
    float *distances = &beam->queue->distance[beam->first + vector * LANES];
    Ref *shapes = &beam->queue->shape[beam->first + vector * LANES];
    Floats best = load(distances);
    Mask nearer =
        (distance > 0) & ((distance < best) | ((distance == best) & (shape < load_words(shapes))));
    store(distances, choose(nearer, distance, best));
    store_words(shapes, choose_words(nearer, shape, load_words(shapes)));
}

INLINE Vecs splat_rows(const Cell *column, size_t row, const size_t axes[3]) {
    column += row * LANES;
    return (Vecs){splat(column[axes[0] * LANES].number), splat(column[axes[1] * LANES].number),
                  splat(column[axes[2] * LANES].number)};
}

INLINE void try_pair(const Beam *beam, const Cell *column) {
    Corners corners = {splat_rows(column, PAIR_CORNERS, beam->axes),
                       splat_rows(column, PAIR_CORNERS + 3, beam->axes),
                       splat_rows(column, PAIR_CORNERS + 6, beam->axes),
                       splat_rows(column, PAIR_CORNERS + 9, beam->axes)};
    Words shape = splat_word(column[LEAF_SHAPE * LANES].word);
    float lead = column[PAIR_LEAD * LANES].number;
    for (size_t i = 0; i < beam->vectors; i++) {
        Piercing piercing = pierce_pair(&beam->sheared[i], &corners, false);
        Mask first = piercing.with[0] | piercing.against[0],
             second = piercing.with[1] | piercing.against[1];
        Floats distance = lead * triangle_distance(&beam->sheared[i],
                                                   choose3(first, corners.a, corners.c), &corners);
        keep_if_nearer(beam, i, zero_unless(first | second, distance), shape + ((Words)~first & 1));
        if (any(first & second))
            keep_if_nearer(beam, i,
                           zero_unless(second, lead * triangle_distance(&beam->sheared[i],
                                                                        corners.c, &corners)),
                           shape + 1);
    }
}

INLINE void try_sphere(const Beam *beam, const Cell *column) {
    Vecs center = splat_rows(column, SPHERE_CENTER, (size_t[]){0, 1, 2});
    Floats radius_squared = splat(column[SPHERE_RADIUS_SQUARED * LANES].number);
    for (size_t i = 0; i < beam->vectors; i++) {
        Span span = sphere_span(load_rays(beam->queue, beam->first + (uint32_t)i * LANES), splat(1),
                                center, radius_squared);
        keep_if_nearer(beam, i, first_ahead(span), splat_word(column[LEAF_SHAPE * LANES].word));
    }
}

APART void try_solid(const Beam *beam, const FlatModel *model, const Cell *column) {
    Ref shape = column[LEAF_SHAPE * LANES].word;
    for (size_t i = 0; i < beam->vectors; i++) {
        Hits hits = hit_loose_solid(shape_record(model, shape),
                                    load_rays(beam->queue, beam->first + (uint32_t)i * LANES));
        keep_if_nearer(beam, i, column[SOLID_LEAD * LANES].number * hits.distance,
                       hits.shape + shape);
    }
}

/* Returns the number of shapes that it tried. */
INLINE uint32_t beam_through_leaf(Beam *beam, const FlatModel *model, Kind kind, const Cell *leaf) {
    uint32_t touched = touched_in(beam, kind, leaf);
    if (!touched) return 0;
    for (uint32_t bits = touched; bits; bits &= bits - 1) {
        const Cell *column = leaf + __builtin_ctz(bits);
        if (kind == KIND_SPHERE) try_sphere(beam, column);
        if (kind == KIND_PAIR) try_pair(beam, column);
        if (kind == KIND_SOLID) try_solid(beam, model, column);
    }
    float distances[2];
    range_in(beam, beam->queue->distance, distances);
    beam->reach = distances[1];
    return count_bits(touched);
}

/* Pushes the children that the beam meets, the nearest last, and counts them. */
INLINE uint32_t beam_through_node(const Beam *beam, const Cell *node, Ref *refs, float *distances) {
    Span span = {splat(0), splat(beam->reach)};
    for (size_t axis = 0; axis < 3; axis++)
        clip_beam(beam, axis, row_of(node, 2 * axis + beam->backward[axis]),
                  row_of(node, 2 * axis + 1 - beam->backward[axis]), &span);
    return push_children(node, beam->order_shift, span, refs, distances);
}

/* False if it gave up. The hits that it found by then are still good. */
INLINE bool trace_beam(const FlatWorld *world, RayQueue *queue, uint32_t first, uint32_t count) {
    const FlatModel *model = world->top;
    Beam beam;
    beam.queue = queue;
    beam.first = first;
    beam.vectors = count / LANES;
    if (!aim_beam(&beam)) return false;
    if (world->kinds & 1U << KIND_PAIR) shear_beam(&beam);
    Ref refs[BEAM_STACK + LANES];
    float distances[BEAM_STACK + LANES];
    refs[0] = model->root;
    distances[0] = 0;
    for (uint32_t top = 1, work = 0; top-- > 0; work++) {
        Ref ref = refs[top];
        if (distances[top] > beam.reach) continue;
        if (work > BEAM_PATIENCE || top >= BEAM_STACK) return false;
        size_t cell = (size_t)ref_index(ref) * LANES;
        switch (ref_kind(ref)) {
        case KIND_NODE:
            top += beam_through_node(&beam, model->nodes + cell, refs + top, distances + top);
            break;
        case KIND_SPHERE:
            work += beam_through_leaf(&beam, model, KIND_SPHERE, model->leaves + cell);
            break;
        case KIND_PAIR:
            work += 2 * beam_through_leaf(&beam, model, KIND_PAIR, model->leaves + cell);
            break;
        case KIND_SOLID:
            work += 2 * beam_through_leaf(&beam, model, KIND_SOLID, model->leaves + cell);
            break;
        default: return false;
        }
    }
    return true;
}
