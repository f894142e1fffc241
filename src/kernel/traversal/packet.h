/* Finds the hits of camera rays, a pixel's worth at a time.
 *
 * They are so nearly alike that they can go down the BVH as one packet, which meets a box if any
 * ray between their extremes would. Only the few shapes that the packet touches are tried on the
 * rays themselves. A packet that is too wide for that gives up, and leaves its rays to the stream.
 */
#pragma once

#include "kernel/shapes/pair.h"
#include "kernel/traversal/loose.h"
#include "kernel/traversal/nodes.h"

enum { MAX_PACKET_VECTORS = MAX_ROUND_SAMPLES / LANES, PACKET_STACK = 128 };

/* The shapes and tables that a packet may try, before single rays would have been quicker. */
enum { PACKET_PATIENCE = 192 };

typedef struct {
    ShearedRays sheared[MAX_PACKET_VECTORS];
    size_t axes[3]; /* in rotation, with the one that it mostly runs along last */
    RayQueue *queue;
    uint32_t first, vectors;

    /* The first ray reaches a plane after p * inverse[0] + shift[0], and the last by [1]. */
    float inverse[2][3], shift[2][3];
    uint32_t backward[3], order_shift;
    float reach, tie_base;
    const FlatWorld *world;
} Packet;

/* The least and the greatest of a packet's values. */
INLINE void range_in(const Packet *packet, const float *values, float range[2]) {
    Floats low = load(values + packet->first), high = low;
    for (size_t i = 1; i < packet->vectors; i++) {
        low = minimum(low, load(values + packet->first + i * LANES));
        high = maximum(high, load(values + packet->first + i * LANES));
    }
    range[0] = -greatest_lane(-low);
    range[1] = greatest_lane(high);
}

INLINE void set_reach(Packet *packet) {
    float distances[2];
    range_in(packet, packet->queue->distance, distances);
    packet->reach = tie_reach(packet->world, splat(packet->tie_base), splat(distances[1]))[0];
}

/* Returns the least speed of its rays along the axis, which is negative if they go both ways. */
INLINE float bound_packet(Packet *packet, size_t axis) {
    float origins[2], directions[2];
    range_in(packet, packet->queue->origin[axis], origins);
    range_in(packet, packet->queue->direction[axis], directions);
    uint32_t backward = packet->backward[axis] = directions[1] < 0;
    for (uint32_t last = 0; last < 2; last++) {
        float direction = directions[last == backward];
        float inverse = copysignf(1 / (fabsf(direction) + 1e-18F), backward ? -1.0F : 1.0F);
        packet->inverse[last][axis] = inverse;
        packet->shift[last][axis] = -origins[last == backward] * inverse;
    }
    return backward ? -directions[1] : directions[0];
}

INLINE bool prepare_packet(Packet *packet) {
    float speeds[3];
    for (size_t axis = 0; axis < 3; axis++) speeds[axis] = bound_packet(packet, axis);
    size_t main = speeds[0] > speeds[1] ? 0 : 1;
    main = speeds[main] > speeds[2] ? main : 2;
    for (size_t i = 0; i < 3; i++) packet->axes[i] = (main + 1 + i) % 3;
    packet->order_shift =
        4 * (packet->backward[0] | packet->backward[1] << 1 | packet->backward[2] << 2);
    packet->tie_base = greatest_lane(tie_base(load3(packet->queue->origin, packet->first)));
    set_reach(packet);
    return speeds[0] >= 0 && speeds[1] >= 0 && speeds[2] >= 0 && speeds[main] > 0.25F;
}

INLINE Vecs in_packet_axes(const Packet *packet, const FloatsRow *rows, size_t vector) {
    size_t at = packet->first + vector * LANES;
    return (Vecs){load(&rows[packet->axes[0]][at]), load(&rows[packet->axes[1]][at]),
                  load(&rows[packet->axes[2]][at])};
}

INLINE void shear_packet(Packet *packet) {
    const RayQueue *queue = packet->queue;
    for (size_t i = 0; i < packet->vectors; i++) {
        Vecs direction = in_packet_axes(packet, queue->direction, i);
        Floats inverse = 1 / direction.z;
        packet->sheared[i] = (ShearedRays){in_packet_axes(packet, queue->origin, i),
                                           direction.x * inverse, direction.y * inverse, inverse};
    }
}

/* Narrows the span to where some ray may be between the two planes of each box. */
INLINE void clip_packet(const Packet *packet, size_t axis, Floats near, Floats far, Span *span) {
    span->enter = maximum(
        span->enter, mul_add(near, splat(packet->inverse[0][axis]), splat(packet->shift[0][axis])));
    span->leave = minimum(
        span->leave, mul_add(far, splat(packet->inverse[1][axis]), splat(packet->shift[1][axis])));
}

/* A bit for each shape of the leaf whose box the packet meets. Unused columns are NaN, and miss. */
INLINE uint32_t touched_in(const Packet *packet, Kind kind, const Cell *leaf) {
    if (kind == KIND_SOLID) return bits_of((Words)row_of(leaf, LEAF_SHAPE) != UINT32_MAX);
    Span span = {splat(0), splat(packet->reach)};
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
               half = times_sign(0.5F * (high - low) + reach, splat(packet->inverse[0][axis]));
        clip_packet(packet, axis, middle - half, middle + half, &span);
    }
    return bits_at_most(span.enter * (1 - 16 * ROUNDING), span.leave);
}

/* As a stream does, it takes the lower shape at equal distances, and no hit twice. */
INLINE void keep_if_nearer(const Packet *packet, size_t vector, Floats distance, Words shape) {
    size_t at = packet->first + vector * LANES;
    Nearest nearest = load_nearest(packet->queue, at);
    distance = zero_unless(shape != nearest.shape, distance);
    Mask is_lower = (distance == nearest.distance) & (shape < nearest.shape);
    take_if_nearer(&nearest, distance, shape);
    nearest.shape = choose_words(is_lower, shape, nearest.shape);
    store_nearest(packet->queue, at, nearest);
}

INLINE Vecs splat_rows(const Cell *column, size_t row, const size_t axes[3]) {
    column += row * LANES;
    return (Vecs){splat(column[axes[0] * LANES].number), splat(column[axes[1] * LANES].number),
                  splat(column[axes[2] * LANES].number)};
}

INLINE void try_pair(const Packet *packet, const Cell *column) {
    Corners corners = {splat_rows(column, PAIR_CORNERS, packet->axes),
                       splat_rows(column, PAIR_CORNERS + 3, packet->axes),
                       splat_rows(column, PAIR_CORNERS + 6, packet->axes),
                       splat_rows(column, PAIR_CORNERS + 9, packet->axes)};
    Words shape = splat_word(column[LEAF_SHAPE * LANES].word);
    for (size_t i = 0; i < packet->vectors; i++) {
        Piercing piercing = pierce_pair(&packet->sheared[i], &corners, false);
        Mask first = pierces(&piercing, 0), second = pierces(&piercing, 1);
        Floats distance =
            triangle_distance(&packet->sheared[i], choose3(first, corners.a, corners.c), &corners);
        keep_if_nearer(packet, i, zero_unless(first | second, distance),
                       shape + ((Words)~first & 1));
        if (any(first & second))
            keep_if_nearer(
                packet, i,
                zero_unless(second, triangle_distance(&packet->sheared[i], corners.c, &corners)),
                shape + 1);
    }
}

INLINE void try_sphere(const Packet *packet, const Cell *column) {
    Vecs center = splat_rows(column, SPHERE_CENTER, (size_t[]){0, 1, 2});
    Floats radius_squared = splat(column[SPHERE_RADIUS_SQUARED * LANES].number);
    for (size_t i = 0; i < packet->vectors; i++) {
        Span span = sphere_span(load_rays(packet->queue, packet->first + (uint32_t)i * LANES),
                                splat(1), center, radius_squared);
        keep_if_nearer(packet, i, first_ahead(span), splat_word(column[LEAF_SHAPE * LANES].word));
    }
}

APART void try_solid(const Packet *packet, const FlatGeometry *geometry, const Cell *column) {
    Ref shape = column[LEAF_SHAPE * LANES].word;
    for (size_t i = 0; i < packet->vectors; i++) {
        Hits hits = hit_loose_solid(shape_record(geometry, shape),
                                    load_rays(packet->queue, packet->first + (uint32_t)i * LANES));
        keep_if_nearer(packet, i, hits.distance, hits.shape + shape);
    }
}

/* Returns the number of shapes that it tried. */
INLINE uint32_t packet_through_leaf(Packet *packet, const FlatGeometry *geometry, Kind kind,
                                    const Cell *leaf) {
    uint32_t touched = touched_in(packet, kind, leaf);
    if (!touched) return 0;
    for (uint32_t bits = touched; bits; bits &= bits - 1) {
        const Cell *column = leaf + __builtin_ctz(bits);
        if (kind == KIND_SPHERE) try_sphere(packet, column);
        if (kind == KIND_PAIR) try_pair(packet, column);
        if (kind == KIND_SOLID) try_solid(packet, geometry, column);
    }
    set_reach(packet);
    return count_bits(touched);
}

/* Pushes the children that the packet meets, the nearest last, and counts them. */
INLINE uint32_t packet_through_node(const Packet *packet, const Cell *node, Ref *refs,
                                    float *distances) {
    Span span = {splat(0), splat(packet->reach)};
    for (size_t axis = 0; axis < 3; axis++)
        clip_packet(packet, axis, row_of(node, 2 * axis + packet->backward[axis]),
                    row_of(node, 2 * axis + 1 - packet->backward[axis]), &span);
    return push_children(node, packet->order_shift, span, refs, distances);
}

/* False if it gave up. The hits that it found by then are still good. */
INLINE bool trace_packet(const FlatWorld *world, RayQueue *queue, uint32_t first, uint32_t count) {
    const FlatGeometry *geometry = world->top;
    Packet packet;
    packet.world = world;
    packet.queue = queue;
    packet.first = first;
    packet.vectors = count / LANES;
    if (!prepare_packet(&packet)) return false;
    if (world->kinds & 1U << KIND_PAIR) shear_packet(&packet);
    Ref refs[PACKET_STACK + LANES];
    float distances[PACKET_STACK + LANES];
    refs[0] = geometry->root;
    distances[0] = 0;
    for (uint32_t top = 1, work = 0; top-- > 0; work++) {
        Ref ref = refs[top];
        if (distances[top] > packet.reach) continue;
        if (work > PACKET_PATIENCE || top >= PACKET_STACK) return false;
        size_t cell = (size_t)ref_index(ref) * LANES;
        switch (ref_kind(ref)) {
        case KIND_NODE:
            top +=
                packet_through_node(&packet, geometry->nodes + cell, refs + top, distances + top);
            break;
        case KIND_SPHERE:
            work += packet_through_leaf(&packet, geometry, KIND_SPHERE, geometry->leaves + cell);
            break;
        case KIND_PAIR:
            work += 2 * packet_through_leaf(&packet, geometry, KIND_PAIR, geometry->leaves + cell);
            break;
        case KIND_SOLID:
            work += 2 * packet_through_leaf(&packet, geometry, KIND_SOLID, geometry->leaves + cell);
            break;
        default: return false;
        }
    }
    return true;
}
