/* Takes a queue of rays through each part of the world by whichever way suits it. */
#pragma once

#include "kernel/traversal/beam.h"
#include "kernel/traversal/walk.h"

/* How a queue's rays are to be traced. */
typedef struct {
    bool any_hit;       /* within each ray's distance; or else the nearest at any distance */
    bool bounded;       /* the nearest, but within that distance */
    uint32_t beam_size; /* so many camera rays in a row are alike; or 0 */
} Search;

INLINE void try_loose_shapes(const FlatWorld *world, RayQueue *queue, bool endless) {
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Floats reach = endless ? splat(INFINITY) : load(&queue->distance[at]);
        Hits hits = hit_loose_shapes(world->top, load_rays(queue, at), reach, 0);
        store(&queue->distance[at], hits.distance);
        store_words(&queue->shape[at], hits.shape);
        for (uint32_t level = 0; level < world->levels; level++)
            store_words(&queue->trail[level][at], splat_word(0));
    }
}

APART void walk_to_nearest(const FlatWorld *world, Flock *flock, RayQueue *queue, uint32_t first,
                           uint32_t end) {
    if (world->levels)
        walk_tree(FIND_NEAREST, true, world, flock, queue, first, end);
    else
        walk_tree(FIND_NEAREST, false, world, flock, queue, first, end);
}

APART void walk_to_any(const FlatWorld *world, Flock *flock, RayQueue *queue) {
    if (world->levels)
        walk_tree(FIND_ANY, true, world, flock, queue, 0, queue->count);
    else
        walk_tree(FIND_ANY, false, world, flock, queue, 0, queue->count);
}

/* Where one beam gives up its neighbours will too, so a whole flock takes over from there. */
APART void trace_beams(const FlatWorld *world, Flock *flock, RayQueue *queue, uint32_t size) {
    for (uint32_t first = 0, end; first < queue->count; first = end) {
        end = first + size;
        if (end <= queue->count && trace_beam(world, queue, first, size)) continue;
        end = first + FLOCK / size * size;
        walk_to_nearest(world, flock, queue, first, end < queue->count ? end : queue->count);
    }
}

INLINE void search_tree(const FlatWorld *world, Flock *flock, RayQueue *queue, Search search) {
    if (world->top->root == NO_SHAPE) return;
    if (search.any_hit)
        walk_to_any(world, flock, queue);
    else if (search.beam_size)
        trace_beams(world, flock, queue, search.beam_size);
    else
        walk_to_nearest(world, flock, queue, 0, queue->count);
}

INLINE void search_loose_sdfs(const FlatWorld *world, Flock *flock, RayQueue *queue,
                              Search search) {
    if (world->kinds & 1U << KIND_SDF)
        march_loose_sdfs(world, flock, queue, search.any_hit ? MARCH_TO_ANY : MARCH_TO_FIRST);
}

/* Gives `inner` the rays as they are inside a still instance, with unit directions. */
INLINE void carry_in(const FlatWorld *world, const Link *link, const RayQueue *queue,
                     RayQueue *inner, bool skip_blocked) {
    const Affine *map = &link->affine;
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
        update_words(&queue->trail[0][at], hit, splat_word(ref_index(world->top->root) + 1));
        for (uint32_t level = 1; level < world->levels; level++)
            update_words(&queue->trail[level][at], hit, load_words(&inner->trail[level - 1][at]));
    }
}

/* Often all but the ground is one instance, such as a large mesh. Then the rays are carried into it
 * a vector at a time, and its model is searched as if it were the world. */
APART void search_only_instance(const FlatWorld *world, Flock *flock, RayQueue *queue,
                                Search search) {
    const FlatInstance *instance = instance_at(world->top, ref_index(world->top->root));
    FlatWorld inside = *world;
    inside.top = instance->model;
    inside.levels--;
    carry_in(world, &world->top->links[instance->first_link], queue, &flock->inner, search.any_hit);
    try_loose_shapes(&inside, &flock->inner, false);
    search_tree(&inside, flock, &flock->inner, search);
    search_loose_sdfs(&inside, flock, &flock->inner, search);
    carry_out(world, &flock->inner, queue);
}

INLINE bool is_one_still_instance(const FlatModel *model) {
    if (ref_kind(model->root) != KIND_INSTANCE) return false;
    const FlatInstance *instance = instance_at(model, ref_index(model->root));
    const Affine *map = &model->links[instance->first_link].affine;
    return instance->link_count == 1 && map->inward[0][3] == 0 && map->inward[1][3] == 0 &&
           map->inward[2][3] == 0;
}

APART void search_world(const FlatWorld *world, Flock *flock, RayQueue *queue, Search search) {
    try_loose_shapes(world, queue, !search.any_hit && !search.bounded);
    if (is_one_still_instance(world->top))
        search_only_instance(world, flock, queue, search);
    else
        search_tree(world, flock, queue, search);
    search_loose_sdfs(world, flock, queue, search);
}
