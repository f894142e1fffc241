/* Rounding decides which of two surfaces in the same place a ray finds first. So a search looks a
 * little past its nearest hit, and notes the runner-up. The two are tied if they are close enough
 * that they may coincide, and visibility/coincident.h then finds out. A tie too many costs only
 * time. */
#pragma once

#include "kernel/rays.h"
#include <math.h>

/* 512 roundings, since a slant stretches the error across a surface along the ray. */
#define TIE_SHARE 0x1p-15F

/* However coarse a shape somewhere in the world is, it widens a tie by no more than this. */
#define WIDEST_TIE_SHARE 0x1p-8F

/* The part of a tie's width that comes from where the ray starts. */
INLINE Floats tie_base(Vecs origin) { return TIE_SHARE * largest_magnitude(origin); }

/* How far a runner-up may be, to be tied with a hit at this distance. */
INLINE Floats tie_reach(const FlatWorld *world, Floats base, Floats distance) {
    return mul_add(distance, splat(1 + TIE_SHARE), base) +
           minimum(distance * WIDEST_TIE_SHARE, splat(world->coarseness));
}

INLINE Floats tie_reach_at(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    return tie_reach(world, tie_base(load3(queue->origin, at)), load(&queue->distance[at]));
}

INLINE Mask tied_at(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    return hit_something_at(queue, at) &
           (load(&queue->runner_up[at]) <= tie_reach_at(world, queue, at));
}

/* The nearest hit of each lane's ray so far. */
typedef struct {
    Floats distance, runner_up;
    Words shape;
} Nearest;

/* `distance` is NaN or not above 0 for a miss. */
INLINE void take_if_nearer(Nearest *nearest, Floats distance, Words shape) {
    distance = choose(distance > 0, distance, splat(INFINITY));
    nearest->runner_up = minimum(nearest->runner_up, maximum(distance, nearest->distance));
    nearest->shape = choose_words(distance < nearest->distance, shape, nearest->shape);
    nearest->distance = minimum(distance, nearest->distance);
}

INLINE Nearest load_nearest(const RayQueue *queue, size_t at) {
    return (Nearest){load(&queue->distance[at]), load(&queue->runner_up[at]),
                     load_words(&queue->shape[at])};
}

INLINE void store_nearest(RayQueue *queue, size_t at, Nearest nearest) {
    store(&queue->distance[at], nearest.distance);
    store(&queue->runner_up[at], nearest.runner_up);
    store_words(&queue->shape[at], nearest.shape);
}
