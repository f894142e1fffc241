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

/* Fills `space->glimpsed` with copies of the paths that have had a glimpse. Each has that as its
 * hit, and the throughput that it has there. */
APART void copy_to_glimpses(const FlatWorld *world, uint32_t depth, Workspace *space) {
    const PathQueue *queue = &space->paths;
    PathQueue *copies = &space->glimpsed;
    open_paths(copies, queue->tables, queue->samples_lights, queue->has_history);
    uint32_t to = 0;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Words count = load_words(&space->glimpses.count[at]);
        uint32_t bits = bits_of(lanes_in_use(at, queue->rays.count) & (count != 0));
        if (!bits) continue;
        Paths paths = load_paths(world, queue, at);
        store_paths(world, copies, to, &paths, bits);
        pack_floats(copies->rays.mix_draw, to, load(&queue->rays.mix_draw[at]), bits);
        for (; bits; bits &= bits - 1, to++) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            const Glimpse *glimpse = &space->glimpses.kept[at + lane];
            set_hit(world, &copies->rays, to, &glimpse->hit);
            copies->rays.distance[to] = glimpse->distance;
            scale_one(copies->throughput, to, (Float4){0} + (float)count[lane] * glimpse->alpha);
        }
    }
    copies->rays.count = to;
    if (has_absorption(world)) absorb_along_rays(copies);
    if (has_opaque_fog(world) && to > 0) dim_glimpses_by_fog(world, depth, space);
}
