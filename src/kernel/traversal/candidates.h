/* What becomes of the hits that a flock's steps find. */
#pragma once

#include "kernel/traversal/instances.h"

/* Orders hits by distance and then by shape, so that a tie does not depend on the tree. */
INLINE uint64_t hit_rank(float distance, Ref shape) {
    return (uint64_t)(Cell){.number = distance}.word << 32 | shape;
}

INLINE void keep_nearer(const Walk *walk, size_t slot, uint64_t rank) {
    RayQueue *queue = walk->queue;
    size_t ray = walk->first + ray_in(walk, slot);
    uint64_t best = hit_rank(queue->distance[ray], queue->shape[ray]);
    if (walk->nested && rank < best) record_trail(walk, slot);
    best = rank < best ? rank : best;
    queue->shape[ray] = (Ref)best;
    queue->distance[ray] = (Cell){.word = (uint32_t)(best >> 32)}.number;
}

/* Drops what begins beyond `reach` from the top LANES entries of the ray's stack. What stays lower
 * down costs at most a wasted step. */
INLINE void drop_hidden(const Walk *walk, size_t ray, float reach) {
    uint32_t top = walk->flock->top[ray], size = top - (uint32_t)ray * walk->stacks.stride;
    uint32_t count = size < LANES ? size : LANES, from = top - count;
    Floats distances = load(walk->stacks.distance + from);
    uint32_t kept = bits_at_most(distances, splat(reach)) & ((1U << count) - 1);
    store_packed(walk->stacks.ref + from, load_words(walk->stacks.ref + from), kept);
    store_packed(walk->stacks.distance + from, (Words)distances, kept);
    walk->flock->top[ray] = from + count_bits(kept);
}

INLINE void accept_candidates(const Walk *walk, uint32_t found) {
    const Candidates *candidates = &walk->flock->candidates;
    for (uint32_t i = 0; i < found; i++) {
        size_t slot = candidates->slot[i], ray = ray_in(walk, slot);
        if (is_in_fog(walk)) {
            note_crossing(walk, slot, candidates->distance[i], candidates->shape[i]);
        } else if (walk->goal == FIND_ANY) {
            walk->queue->shape[walk->first + ray] = candidates->shape[i];
            /* Only where it may have an alpha does it matter what the blocker is. */
            if (walk->nested && has_sheets(walk->world)) record_trail(walk, slot);
            walk->flock->top[ray] = (uint32_t)ray * walk->stacks.stride + 1;
        } else {
            keep_nearer(walk, slot, hit_rank(candidates->distance[i], candidates->shape[i]));
            drop_hidden(walk, ray, candidates->distance[i]);
        }
    }
}
