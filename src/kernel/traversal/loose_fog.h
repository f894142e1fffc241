/* Fog as most scenes have it: a few even volumes, each one convex shape that stands still. As with
 * loose shapes, the lanes hold rays, and no BVH or list of crossings is needed. */
#pragma once

#include "kernel/traversal/fog.h"
#include "kernel/traversal/loose.h"

/* NaN for a ray that misses it. */
INLINE Span span_in_volume(const FlatGeometry *fog, uint32_t volume, Rays rays) {
    const FlatInstance *instance = instance_at(fog, volume);
    for (uint32_t i = 0; i < instance->transform_count; i++)
        rays = rays_into(&fog->transforms[instance->first_transform + i].affine, rays);
    return convex_passage(instance->geometry, instance->geometry->loose->shape, rays,
                          1 / dot(rays.direction, rays.direction))
        .span;
}

/* As pass_through_fog, for the vector of rays at `at`. */
INLINE void pass_loose_volume(Goal goal, const FlatGeometry *all, uint32_t volume, RayQueue *queue,
                              FogColors *colors, uint32_t at) {
    Ref shape = shape_ref(KIND_FOG, volume);
    const FlatFog *fog = shape_record(all, shape);
    Floats density = splat(fog->density);
    if (fog->is_colored)
        density = leading(goal, even_density(fog), load_words(&colors->channel[at]));
    Span span = span_in_volume(all, volume, load_rays(queue, at));
    Floats reach = load(&queue->distance[at]), left = load(&queue->optical_depth[at]),
           from = maximum(splat(0), span.enter), to = minimum(reach, span.leave),
           depth = zero_unless(from < to, density * (to - from));
    if (fog->is_colored)
        store3(colors->excess, at,
               add_scaled(load3(colors->excess, at), zero_unless(from < to, to - from),
                          sub(even_density(fog), grey(density))));
    Mask hits = {0};
    store(&queue->optical_depth[at], left - depth);
    if (goal == FIND_FOG_HIT) {
        hits = depth > left;
        store(&queue->distance[at], choose(hits, from + left / density, reach));
        store(&queue->optical_depth[at],
              choose(hits, next_optical_depth(left, volume), left - depth));
    } else if (goal == FIND_FOG_AT_END) {
        Floats share = zero_unless((from < to) & (to == reach), splat(1)),
               fullness = load(&queue->fullness[at]) + share;
        store(&queue->fullness[at], fullness);
        hits = is_drawn_at_end(load_words(&queue->seed[at]), volume, share, fullness);
    }
    store_words(&queue->shape[at],
                choose_words(hits, splat_word(shape), load_words(&queue->shape[at])));
}

INLINE void pass_loose_volumes(Goal goal, const FlatWorld *world, FogColors *colors,
                               RayQueue *queue) {
    for (uint32_t volume = 0; volume < world->volumes.loose_count; volume++) {
        if (!is_sought(goal, shape_record(world->fog, shape_ref(KIND_FOG, volume)))) continue;
        for (uint32_t at = 0; at < queue->count; at += LANES)
            pass_loose_volume(goal, world->fog, volume, queue, colors, at);
    }
}
