/* Takes a queue of rays through each part of the world by whichever way suits it. */
#pragma once

#include "kernel/traversal/packet.h"
#include "kernel/traversal/stream_traversal.h"

/* How a queue's rays are to be traced. */
typedef struct {
    bool any_hit;         /* within each ray's distance; or else the nearest at any distance */
    bool bounded;         /* the nearest, but within that distance */
    uint32_t packet_size; /* so many camera rays in a row are alike; or 0 */
} Search;

INLINE void try_loose_shapes(const FlatWorld *world, RayQueue *queue, bool endless) {
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Floats reach = endless ? splat(INFINITY) : load(&queue->distance[at]);
        Hits hits = hit_loose_shapes(world->top, load_rays(queue, at), reach, 0);
        store(&queue->distance[at], hits.distance);
        store_words(&queue->shape[at], hits.shape);
        for (uint32_t level = 0; level < world->levels; level++)
            store_words(&queue->instance_path[level][at], splat_word(0));
    }
}

APART void stream_to_nearest(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                             uint32_t first, uint32_t end) {
    if (world->levels)
        traverse_bvh(FIND_NEAREST, true, world, stream, queue, first, end);
    else
        traverse_bvh(FIND_NEAREST, false, world, stream, queue, first, end);
}

APART void stream_to_any(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    if (world->levels)
        traverse_bvh(FIND_ANY, true, world, stream, queue, 0, queue->count);
    else
        traverse_bvh(FIND_ANY, false, world, stream, queue, 0, queue->count);
}

/* Where one packet gives up its neighbours will too, so a whole stream takes over from there. */
APART void trace_packets(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                         uint32_t size) {
    for (uint32_t first = 0, end; first < queue->count; first = end) {
        end = first + size;
        if (end <= queue->count && trace_packet(world, queue, first, size)) continue;
        end = first + STREAM_RAYS / size * size;
        stream_to_nearest(world, stream, queue, first, end < queue->count ? end : queue->count);
    }
}

INLINE void search_bvh(const FlatWorld *world, RayStream *stream, RayQueue *queue, Search search) {
    if (world->top->root == NO_SHAPE) return;
    if (search.any_hit)
        stream_to_any(world, stream, queue);
    else if (search.packet_size)
        trace_packets(world, stream, queue, search.packet_size);
    else
        stream_to_nearest(world, stream, queue, 0, queue->count);
}

INLINE void search_loose_sdfs(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                              Search search) {
    if (world->kinds & 1U << KIND_SDF)
        march_loose_sdfs(world, stream, queue, search.any_hit ? MARCH_TO_ANY : MARCH_TO_FIRST);
}

/* Gives `inner` the rays as they are inside a still instance, with unit directions. */
INLINE void carry_in(const FlatWorld *world, const FlatTransform *transform, const RayQueue *queue,
                     RayQueue *inner, bool skip_blocked) {
    const Affine *map = &transform->affine;
    Matrices inward = splat_inward(map);
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Rays rays = rays_inward(&inward, splat_position(map), load_rays(queue, at));
        Floats stretch = length(rays.direction), reach = load(&queue->distance[at]) * stretch;
        rays.direction = scale(rays.direction, 1 / stretch);
        for (size_t axis = 0; axis < 3; axis++) {
            store(&inner->origin[axis][at], component(rays.origin, axis));
            store(&inner->direction[axis][at], component(rays.direction, axis));
        }
        if (world->moves) store(&inner->time[at], load(&queue->time[at]));
        store(&inner->distance[at],
              skip_blocked ? zero_unless(of_kind(load_words(&queue->shape[at]), KIND_NONE), reach)
                           : reach);
        store(&inner->stamina[at], stretch); /* free to use, since there is no fog in here */
    }
    inner->count = queue->count;
}

INLINE void update_words(uint32_t *to, Mask mask, Words words) {
    store_words(to, choose_words(mask, words, load_words(to)));
}

INLINE void carry_out(const FlatWorld *world, const RayQueue *inner, RayQueue *queue) {
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Words shape = load_words(&inner->shape[at]);
        Mask hit = shape != NO_SHAPE;
        store(&queue->distance[at],
              choose(hit, load(&inner->distance[at]) / load(&inner->stamina[at]),
                     load(&queue->distance[at])));
        update_words(&queue->shape[at], hit, shape);
        update_words(&queue->instance_path[0][at], hit,
                     splat_word(ref_index(world->top->root) + 1));
        for (uint32_t level = 1; level < world->levels; level++)
            update_words(&queue->instance_path[level][at], hit,
                         load_words(&inner->instance_path[level - 1][at]));
    }
}

/* Often all but the ground is one instance, such as a large mesh. Then the rays are carried into it
 * a vector at a time, and its geometry is searched as if it were the world. */
APART void search_only_instance(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                                Search search) {
    const FlatInstance *instance = instance_at(world->top, ref_index(world->top->root));
    FlatWorld inside = *world;
    inside.top = instance->geometry;
    inside.levels--;
    carry_in(world, &world->top->transforms[instance->first_transform], queue, &stream->inner,
             search.any_hit);
    try_loose_shapes(&inside, &stream->inner, false);
    search_bvh(&inside, stream, &stream->inner, search);
    search_loose_sdfs(&inside, stream, &stream->inner, search);
    carry_out(world, &stream->inner, queue);
}

INLINE bool is_one_still_instance(const FlatGeometry *geometry) {
    if (ref_kind(geometry->root) != KIND_INSTANCE) return false;
    const FlatInstance *instance = instance_at(geometry, ref_index(geometry->root));
    const Affine *map = &geometry->transforms[instance->first_transform].affine;
    return instance->transform_count == 1 && map->inward[0][3] == 0 && map->inward[1][3] == 0 &&
           map->inward[2][3] == 0;
}

APART void search_world(const FlatWorld *world, RayStream *stream, RayQueue *queue, Search search) {
    try_loose_shapes(world, queue, !search.any_hit && !search.bounded);
    if (is_one_still_instance(world->top))
        search_only_instance(world, stream, queue, search);
    else
        search_bvh(world, stream, queue, search);
    search_loose_sdfs(world, stream, queue, search);
}
