/* Paths at the surfaces that their rays have gone through, and had a glimpse of; see
 * visibility/hidden.h. */
#pragma once

#include "kernel/lights/next_event.h"

/* It takes the shadow queue, which is empty between bounces. */
APART void dim_glimpses_by_fog(const FlatWorld *world, uint32_t depth, Workspace *space) {
    PathQueue *copies = &space->glimpsed;
    ShadowQueue *queue = &space->shadows;
    for (uint32_t at = 0; at < copies->rays.count; at += LANES) {
        Paths paths = load_paths(world, copies, at);
        ShadowRays shadows = {paths.rays,
                              paths.time,
                              load(&copies->rays.distance[at]),
                              sample_seed(sampler_of(&paths), depth, DIM_CUTOUT),
                              .sight = paths.sight,
                              .contribution = grey(splat(1))};
        queue_shadow_rays(world, queue, &shadows, lanes_in_use(at, copies->rays.count));
    }
    dim_by_fog(world, &space->tracer, queue);
    for (uint32_t at = 0; at < copies->rays.count; at += LANES)
        store3(copies->throughput, at,
               mul(load3(copies->throughput, at), load3(queue->contribution, at)));
    queue->rays.count = 0;
}

INLINE void open_glimpsed(Workspace *space) {
    const PathQueue *queue = &space->paths;
    open_paths(&space->glimpsed, queue->tables, queue->samples_lights, queue->has_history);
    space->glimpsed.rays.count = 0;
}

/* Of the vector at `at`, among `count` rays. */
INLINE uint32_t lanes_with_glimpses(const Glimpses *glimpses, uint32_t at, uint32_t count) {
    return bits_of(lanes_in_use(at, count) & (load_words(&glimpses->count[at]) != 0));
}

/* Adds copies of the chosen paths to `space->glimpsed`, with the glimpses at `at` as their hits. */
INLINE void add_glimpsed(const FlatWorld *world, const Paths *paths, Floats mix_draw, uint32_t at,
                         uint32_t bits, Workspace *space) {
    PathQueue *copies = &space->glimpsed;
    uint32_t to = copies->rays.count;
    copies->rays.count = store_paths(world, copies, to, paths, bits);
    pack_floats(copies->rays.mix_draw, to, mix_draw, bits);
    for (; bits; bits &= bits - 1, to++) {
        uint32_t ray = at + (uint32_t)__builtin_ctz(bits);
        const Glimpse *glimpse = &space->glimpses.kept[ray];
        set_hit(world, &copies->rays, to, &glimpse->hit);
        copies->rays.distance[to] = glimpse->distance;
        if (glimpse->is_unsampled) copies->pdf[to] = 0;
        scale_one(copies->throughput, to,
                  (Float4){0} + (float)space->glimpses.count[ray] * glimpse->alpha);
    }
}

INLINE void dim_glimpsed(const FlatWorld *world, uint32_t depth, Workspace *space) {
    if (has_absorption(world)) absorb_along_rays(&space->glimpsed);
    if (has_opaque_fog(world) && space->glimpsed.rays.count > 0)
        dim_glimpses_by_fog(world, depth, space);
}

/* Fills `space->glimpsed` with copies of the paths that have had a glimpse. Each has that as its
 * hit, and the throughput that it has there. */
APART void copy_to_glimpses(const FlatWorld *world, uint32_t depth, Workspace *space) {
    const PathQueue *queue = &space->paths;
    open_glimpsed(space);
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        uint32_t bits = lanes_with_glimpses(&space->glimpses, at, queue->rays.count);
        if (!bits) continue;
        Paths paths = load_paths(world, queue, at);
        add_glimpsed(world, &paths, load(&queue->rays.mix_draw[at]), at, bits, space);
    }
    dim_glimpsed(world, depth, space);
}
