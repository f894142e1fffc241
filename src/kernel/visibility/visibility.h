/* The two questions that the integrators ask of the world: what a ray hits, and how much light gets
 * along one. */
#pragma once

#include "kernel/visibility/continuation.h"

/* Gives each ray the nearest surface that the query's rule does not let it pass. Camera rays are
 * quicker to trace: give the `samples` that each pixel has in a row, or else 0. */
INLINE void find_hits(const FlatWorld *world, Tracer *tracer, RayQueue *queue, uint32_t samples,
                      const Query *query) {
    /* A packet must fill whole vectors of any width, so it may have to take in several pixels. */
    search_world(world, stream_of(tracer), queue,
                 (Search){.packet_size = samples % 16 == 0 ? samples : 32});
    continue_rays(world, tracer, queue, query, false);
}

/* Beer's law. The distance may be infinite. */
INLINE Vecs transmittance_through(Vecs absorption, Floats distance) {
    Vecs depth = scale(absorption, -minimum(distance, splat(1e30F)));
    depth = (Vecs){maximum(depth.x, splat(-200)), maximum(depth.y, splat(-200)),
                   maximum(depth.z, splat(-200))};
    return (Vecs){exponential(depth.x), exponential(depth.y), exponential(depth.z)};
}

APART void dim_by_fog(const FlatWorld *world, Tracer *tracer, ShadowQueue *queue) {
    RayQueue *rays = &queue->rays;
    memset(rays->optical_depth, 0, rays->count * sizeof(float));
    measure_fog(world, stream_of(tracer), rays);
    for (uint32_t at = 0; at < rays->count; at += LANES)
        scale_contributions(queue, at, transmittance_of_fog(world, stream_of(tracer), rays, at));
}

/* Multiplies each shadow ray's contribution by the RGB transmittance along it, of cutouts, glass
 * and fog. One that is blocked is left with a hit, or is dropped from the queue. */
INLINE void transmit(const FlatWorld *world, Tracer *tracer, ShadowQueue *queue, OpacityRule rule) {
    search_world(world, stream_of(tracer), &queue->rays, (Search){.any_hit = true});
    if (world->traits & clear_traits(rule))
        continue_rays(world, tracer, &queue->rays, &(Query){rule, .light = queue->contribution},
                      true);
    if (!has_opaque_fog(world)) return;
    drop_blocked(world, queue);
    dim_by_fog(world, tracer, queue);
}
