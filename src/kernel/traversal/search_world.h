/* Takes a queue of rays through each part of the world by whichever way suits it. It knows nothing
 * of materials: every surface stops a ray. */
#pragma once

#include "kernel/csg/csg.h"
#include "kernel/traversal/fog_values.h"
#include "kernel/traversal/loose_fog.h"
#include "kernel/traversal/packet.h"

/* How a queue's rays are to be traced. By default each gets its nearest hit, and its runner-up. */
typedef struct {
    bool any_hit;         /* within each ray's distance, which stays as it is */
    bool bounded;         /* the nearest, but within that distance */
    uint32_t packet_size; /* so many camera rays in a row are alike; or 0 */
} Search;

INLINE void try_loose_shapes(const FlatWorld *world, RayQueue *queue, bool any_hit, bool endless) {
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Floats reach = endless ? splat(INFINITY) : load(&queue->distance[at]);
        Nearest nearest = hit_loose_shapes(world->top, load_rays(queue, at), reach);
        if (any_hit)
            store_words(&queue->shape[at], nearest.shape);
        else
            store_nearest(queue, at, nearest);
        for (uint32_t level = 0; level < world->levels; level++)
            store_words(&queue->instance_path[level][at], splat_word(0));
    }
}

/* Starts a search. Each case is compiled apart, so that a shadow ray pays for no runner-up. */
APART void search_loose_shapes(const FlatWorld *world, RayQueue *queue, Search search) {
    queue->has_joints = false;
    if (search.any_hit)
        try_loose_shapes(world, queue, true, false);
    else
        try_loose_shapes(world, queue, false, !search.bounded);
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

INLINE void search_slow_shapes(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                               Search search) {
    if (world->csg_nodes)
        visit_loose_csgs(world, stream, queue, search.any_hit ? FIND_ANY : FIND_NEAREST);
    if (world->kinds & 1U << KIND_SDF)
        march_loose_sdfs(world, stream, queue, search.any_hit ? MARCH_TO_ANY : MARCH_TO_FIRST);
}

/* Gives `inner` the rays as they are inside a still instance, with unit directions. */
INLINE void carry_in(const FlatWorld *world, const Affine *map, const RayQueue *queue,
                     RayStream *stream, bool skip_blocked) {
    RayQueue *inner = &stream->inner;
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Rays rays = rays_into(map, load_rays(queue, at));
        Floats stretch = length(rays.direction), reach = load(&queue->distance[at]) * stretch;
        store3(inner->origin, at, rays.origin);
        store3(inner->direction, at, scale(rays.direction, 1 / stretch));
        if (world->moves) store(&inner->time[at], load(&queue->time[at]));
        store(&inner->distance[at],
              skip_blocked ? zero_unless(missed_at(queue, at), reach) : reach);
        store(&stream->inner_scale[at], stretch);
    }
    inner->count = queue->count;
}

INLINE void update_words(uint32_t *to, Mask mask, Words words) {
    store_words(to, choose_words(mask, words, load_words(to)));
}

INLINE void carry_out(const FlatWorld *world, const RayStream *stream, RayQueue *queue,
                      bool any_hit) {
    const RayQueue *inner = &stream->inner;
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Nearest inside = load_nearest(inner, at), outside = load_nearest(queue, at);
        Mask hit = inside.shape != NO_SHAPE;
        if (!any_hit) {
            Floats stretch = load(&stream->inner_scale[at]);
            store(&queue->distance[at], choose(hit, inside.distance / stretch, outside.distance));
            store(&queue->runner_up[at], minimum(inside.runner_up / stretch, outside.runner_up));
        }
        update_words(&queue->shape[at], hit, inside.shape);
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
    const Affine *map = &world->top->transforms[instance->first_transform].affine;
    Matrices inward = splat_inward(map), gain = magnitudes_of(&inward);
    FlatWorld inside = *world;
    inside.top = instance->geometry;
    inside.levels--;
    inside.coarseness =
        largest(times(&gain, grey(world->coarseness + tie_base(splat_position(map)))))[0];
    carry_in(world, map, queue, stream, search.any_hit);
    search.bounded = true;
    search_loose_shapes(&inside, &stream->inner, search);
    search_bvh(&inside, stream, &stream->inner, search);
    search_slow_shapes(&inside, stream, &stream->inner, search);
    carry_out(world, stream, queue, search.any_hit);
}

INLINE bool is_one_still_instance(const FlatGeometry *geometry) {
    if (ref_kind(geometry->root) != KIND_INSTANCE) return false;
    const FlatInstance *instance = instance_at(geometry, ref_index(geometry->root));
    return instance->transform_count == 1 &&
           !transform_travels(&geometry->transforms[instance->first_transform]);
}

APART void search_world(const FlatWorld *world, RayStream *stream, RayQueue *queue, Search search) {
    search_loose_shapes(world, queue, search);
    if (is_one_still_instance(world->top))
        search_only_instance(world, stream, queue, search);
    else
        search_bvh(world, stream, queue, search);
    search_slow_shapes(world, stream, queue, search);
}

/* Lists all the hits within each ray's distance in `stream->lists`. */
APART void search_for_all(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    traverse_bvh(FIND_ALL, true, world, stream, queue, 0, queue->count);
}

INLINE void search_fog(Goal goal, const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    if (!has_opaque_fog(world)) return;
    if (has_colored_fog(world)) clear_excess(&stream->colors, queue->count);
    if (world->volumes.loose_count)
        pass_loose_volumes(goal, world, &stream->colors, queue);
    else
        traverse_bvh(goal, true, world, stream, queue, 0, queue->count);
}

/* Each path at `at` draws the optical depth that it gets through, from a uniform `u`. `throughput`
 * matters only in colored fog. */
INLINE void draw_free_paths(const FlatWorld *world, RayStream *stream, RayQueue *queue, uint32_t at,
                            Vecs throughput, Floats u) {
    if (has_colored_fog(world)) draw_channels(&stream->colors, at, throughput, &u);
    store(&queue->optical_depth[at], sample_optical_depth(u));
}

/* It takes a search of its own, since a later volume may cut a ray shorter. */
APART void find_fog_odds(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    for (uint32_t at = 0; at < queue->count; at += LANES)
        store_words(&queue->seed[at], mix(~load_words(&queue->seed[at])));
    search_fog(FIND_FOG_ODDS, world, stream, queue);
}

/* Cuts short the rays whose optical depth runs out before their hit. */
APART void find_fog_hits(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    search_fog(FIND_FOG_HIT, world, stream, queue);
    if (has_colored_fog(world)) find_fog_odds(world, stream, queue);
}

/* After that in colored fog: the factor for the throughput of the paths at `at`. */
APART Vecs weights_of_free_paths(const FlatWorld *world, RayStream *stream, const RayQueue *queue,
                                 uint32_t at) {
    return weights_of_channels(&stream->colors, at,
                               hue_of_hits(world, queue, at, &stream->registers));
}

/* After either of the next two, for rays whose optical depth started at 0. */
INLINE Vecs transmittance_of_fog(const FlatWorld *world, const RayStream *stream,
                                 const RayQueue *queue, uint32_t at) {
    Floats depth = load(&queue->optical_depth[at]);
    if (!has_colored_fog(world)) return grey(exponential(depth));
    return shares_for(sub(load3(stream->colors.excess, at), grey(depth)));
}

/* Takes from each ray's optical depth what lies within its distance. */
APART void measure_fog(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    search_fog(FIND_FOG_DEPTH, world, stream, queue);
}

/* Gives each ray the negative of its optical depth, and a volume that it ends in as its hit. Its
 * `fullness` is the sum over all of those of the share of its greatest density that each has there,
 * and one is drawn by that share. */
APART void find_fog_at_ends(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    memset(queue->optical_depth, 0, queue->count * sizeof(float));
    memset(queue->fullness, 0, queue->count * sizeof(float));
    search_fog(FIND_FOG_AT_END, world, stream, queue);
}
