/* What becomes of the hits that a stream's steps find. */
#pragma once

#include "kernel/traversal/instances.h"

/* Orders hits by distance and then by shape, so that which face of an edge is hit does not depend
 * on the BVH. */
INLINE uint64_t hit_rank(float distance, Ref shape) {
    return (uint64_t)(Cell){.number = distance}.word << 32 | shape;
}

INLINE float distance_of_rank(uint64_t rank) {
    return (Cell){.word = (uint32_t)(rank >> 32)}.number;
}

/* A hit may be found again: after a packet that gave up, or from another leaf that has the same
 * shape. It is then no runner-up. */
INLINE bool is_known(const Traversal *traversal, size_t slot, size_t ray, Ref shape) {
    const RayQueue *queue = traversal->queue;
    if (shape != queue->shape[ray]) return false;
    for (size_t level = 0; traversal->nested && level < traversal->world->levels; level++)
        if (queue->instance_path[level][ray] != instance_around(traversal, slot, level))
            return false;
    return true;
}

INLINE void keep_nearer(const Traversal *traversal, size_t slot, uint64_t rank) {
    RayQueue *queue = traversal->queue;
    size_t ray = traversal->first + ray_in(traversal, slot);
    if (is_known(traversal, slot, ray, (Ref)rank)) return;
    uint64_t best = hit_rank(queue->distance[ray], queue->shape[ray]);
    if (traversal->nested && rank < best) record_instance_path(traversal, slot);
    float loser = distance_of_rank(rank < best ? best : rank);
    queue->runner_up[ray] = loser < queue->runner_up[ray] ? loser : queue->runner_up[ray];
    best = rank < best ? rank : best;
    queue->shape[ray] = (Ref)best;
    queue->distance[ray] = distance_of_rank(best);
}

/* A full list keeps the opaque surfaces first, so that no hole opens. */
INLINE uint64_t place_in_list(const FlatWorld *world, const Hit *hit) {
    const FlatMaterial *material = material_of_hit(world, hit);
    return (uint64_t)(material->traits & (TRAIT_CUTOUT | TRAIT_TRANSMISSIVE)) << 32 | material->id;
}

/* The entry of a full list that the hit takes, or the list's count if none. */
APART uint32_t entry_to_replace(const FlatWorld *world, const HitList *list, Hit hit) {
    uint32_t entry = list->count;
    uint64_t last = place_in_list(world, &hit);
    for (uint32_t i = 0; i < list->count; i++) {
        uint64_t place = place_in_list(world, &list->hits[i]);
        if (place > last) entry = i;
        last = place > last ? place : last;
    }
    return entry;
}

INLINE bool is_listed(const HitList *list, const Hit *hit, float distance) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->distances[i] == distance && memcmp(&list->hits[i], hit, sizeof *hit) == 0)
            return true;
    return false;
}

INLINE Hit hit_in_slot(const Traversal *traversal, size_t slot, Ref shape) {
    Hit hit = {.shape = shape};
    for (size_t level = 0; level < traversal->world->levels; level++)
        hit.instance_path[level] = instance_around(traversal, slot, level);
    return hit;
}

INLINE bool is_inside_out(const Traversal *traversal, size_t slot, Ref shape) {
    const ShapeHeader *header = shape_record(geometry_in(traversal, slot), shape);
    return header->object_space & 1;
}

INLINE void add_operand_crossing(const Traversal *traversal, size_t slot, float distance,
                                 Ref candidate) {
    uint32_t *const *numbers = traversal->top->csg->piece_numbers;
    Ref shape = candidate & ~GOES_OUT;
    bool goes_out = ref_kind(shape) == KIND_SDF ? shape & FIELD_GOES_OUT : candidate & GOES_OUT;
    uint32_t instance = instance_around(traversal, slot, 0);
    note_csg_crossing(traversal->stream->csg_crossings, slot % STREAM_RAYS,
                      (CsgCrossing){.place = distance,
                                    .piece = instance
                                                 ? numbers[KIND_INSTANCE][instance - 1]
                                                 : numbers[ref_kind(shape)][shape_index(shape)],
                                    .goes_out = goes_out != is_inside_out(traversal, slot, shape),
                                    .hit = hit_in_slot(traversal, slot, shape)});
}

INLINE void add_to_list(const Traversal *traversal, size_t slot, float distance, Hit hit) {
    HitList *list = &traversal->stream->lists[slot % STREAM_RAYS];
    if (is_listed(list, &hit, distance)) return;
    uint32_t entry = list->count < MAX_COINCIDENT ? list->count++
                                                  : entry_to_replace(traversal->world, list, hit);
    if (entry == MAX_COINCIDENT) return;
    list->hits[entry] = hit;
    list->distances[entry] = distance;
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

INLINE float shorten_reach(const Traversal *traversal, size_t ray) {
    RayStream *stream = traversal->stream;
    Floats distance = splat(traversal->queue->distance[traversal->first + ray]);
    return stream->reach[ray] =
               tie_reach(traversal->world, splat(stream->tie_base[ray]), distance)[0];
}

INLINE void accept_candidates(const Traversal *traversal, uint32_t found) {
    const Candidates *candidates = &traversal->stream->candidates;
    for (uint32_t i = 0; i < found; i++) {
        size_t slot = candidates->slot[i], ray = ray_in(traversal, slot);
        if (is_in_fog(traversal)) {
            note_crossing(traversal, slot, candidates->distance[i],
                          (candidates->shape[i] & 1) !=
                              is_inside_out(traversal, slot, candidates->shape[i]));
        } else if (traversal->goal == FIND_CROSSINGS) {
            add_operand_crossing(traversal, slot, candidates->distance[i], candidates->shape[i]);
        } else if (traversal->goal == FIND_ANY) {
            traversal->queue->shape[traversal->first + ray] = candidates->shape[i];
            if (traversal->nested) record_instance_path(traversal, slot);
            end_search(traversal, ray);
        } else if (traversal->goal == FIND_ALL) {
            add_to_list(traversal, slot, candidates->distance[i],
                        hit_in_slot(traversal, slot, candidates->shape[i]));
        } else {
            keep_nearer(traversal, slot, hit_rank(candidates->distance[i], candidates->shape[i]));
            drop_hidden(traversal, ray, shorten_reach(traversal, ray));
        }
    }
}
