/* What becomes of the hits that a stream's steps find. */
#pragma once

#include "kernel/traversal/instances.h"

/* Orders hits by distance and then by shape, so that a tie does not depend on the tree. */
INLINE uint64_t hit_rank(float distance, Ref shape) {
    return (uint64_t)(Cell){.number = distance}.word << 32 | shape;
}

INLINE void keep_nearer(const Traversal *traversal, size_t slot, uint64_t rank) {
    RayQueue *queue = traversal->queue;
    size_t ray = traversal->first + ray_in(traversal, slot);
    uint64_t best = hit_rank(queue->distance[ray], queue->shape[ray]);
    if (traversal->nested && rank < best) record_instance_path(traversal, slot);
    best = rank < best ? rank : best;
    queue->shape[ray] = (Ref)best;
    queue->distance[ray] = (Cell){.word = (uint32_t)(best >> 32)}.number;
}

/* Drops what begins beyond `reach` from the top LANES entries of the ray's stack. What stays lower
 * down costs at most a wasted step. */
INLINE void drop_hidden(const Traversal *traversal, size_t ray, float reach) {
    uint32_t top = traversal->stream->top[ray],
             size = top - (uint32_t)ray * traversal->stacks.stride;
    uint32_t count = size < LANES ? size : LANES, from = top - count;
    Floats distances = load(traversal->stacks.distance + from);
    uint32_t kept = bits_at_most(distances, splat(reach)) & ((1U << count) - 1);
    store_packed(traversal->stacks.ref + from, load_words(traversal->stacks.ref + from), kept);
    store_packed(traversal->stacks.distance + from, (Words)distances, kept);
    traversal->stream->top[ray] = from + count_bits(kept);
}

INLINE void accept_candidates(const Traversal *traversal, uint32_t found) {
    const Candidates *candidates = &traversal->stream->candidates;
    for (uint32_t i = 0; i < found; i++) {
        size_t slot = candidates->slot[i], ray = ray_in(traversal, slot);
        if (is_in_fog(traversal)) {
            note_crossing(traversal, slot, candidates->distance[i], candidates->shape[i]);
        } else if (traversal->goal == FIND_ANY) {
            traversal->queue->shape[traversal->first + ray] = candidates->shape[i];
            /* Only where it may have an alpha does it matter what the blocker is. */
            if (traversal->nested && has_clear_surfaces(traversal->world))
                record_instance_path(traversal, slot);
            traversal->stream->top[ray] = (uint32_t)ray * traversal->stacks.stride + 1;
        } else {
            keep_nearer(traversal, slot, hit_rank(candidates->distance[i], candidates->shape[i]));
            drop_hidden(traversal, ray, candidates->distance[i]);
        }
    }
}
