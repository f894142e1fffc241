/* Finds the joints of tied hits. A short probe goes through each along its normal, where rounding
 * blurs distances least, and lists every surface on the way. */
#pragma once

#include "kernel/traversal/search_world.h"
#include "kernel/visibility/tracer.h"

/* For the `tied` ones of the block of hits from `first` on. */
INLINE void start_probes(const FlatWorld *world, const RayQueue *rays, uint32_t first, Points tied,
                         const Shading hits[TAPE_VECTORS], RayQueue *probes) {
    probes->count = 0;
    for (uint32_t v = 0, at = first; v < TAPE_VECTORS; v++, at += LANES) {
        uint32_t bits = lanes_of(tied, v);
        if (!bits) continue;
        const Surface *surface = &hits[v].surface;
        Floats width =
            tie_reach_at(world, rays, at) - load(&rays->distance[at]) + 8 * surface->ray_offset;
        Rays across = {add_scaled(surface->point, width, surface->normal),
                       scale(surface->normal, splat(-1))};
        store_rays(world, probes, probes->count, across, load_time(world, rays, at), bits);
        pack_floats(probes->distance, probes->count, 2 * width, bits);
        probes->count += count_bits(bits);
    }
}

/* A hit of the ray at `at`, which it reaches from `origin` after this distance. */
INLINE void add_candidate(const FlatWorld *world, Tracer *tracer, const RayQueue *rays, uint32_t at,
                          const float origin[3], float distance, const Hit *hit) {
    RayQueue *candidates = &tracer->candidates;
    uint32_t to = candidates->count++;
    for (int axis = 0; axis < 3; axis++) {
        candidates->origin[axis][to] = origin[axis];
        candidates->direction[axis][to] = rays->direction[axis][at];
    }
    candidates->time[to] = rays->time[at];
    candidates->distance[to] = distance;
    set_hit(world, candidates, to, hit);
}

/* The ray's own hit, and then the others that its probe has found. Returns how many. */
INLINE uint32_t add_candidates(const FlatWorld *world, Tracer *tracer, const RayQueue *rays,
                               uint32_t at, uint32_t probe) {
    const HitList *list = &stream_of(tracer)->lists[probe];
    const RayQueue *probes = &tracer->probes;
    Hit own = hit_at(world, rays, at);
    float point[3] = {rays->origin[0][at], rays->origin[1][at], rays->origin[2][at]};
    uint32_t before = tracer->candidates.count;
    add_candidate(world, tracer, rays, at, point, rays->distance[at], &own);
    for (uint32_t i = 0; i < list->count; i++) {
        if (is_same_record(&list->hits[i], &own)) continue;
        for (int axis = 0; axis < 3; axis++)
            point[axis] =
                probes->origin[axis][probe] + list->distances[i] * probes->direction[axis][probe];
        add_candidate(world, tracer, rays, at, point, 0, &list->hits[i]);
    }
    return tracer->candidates.count - before;
}

/* How far above the surface that it has hit the ray at `at` began. */
INLINE double headroom_of(const RayQueue *rays, uint32_t at, const JointSurface *surface) {
    RtVec3 direction = {(double)rays->direction[0][at], (double)rays->direction[1][at],
                        (double)rays->direction[2][at]};
    return -rt_dot(direction, surface->normal) * (double)rays->distance[at];
}

/* Shades the candidates, and hands them to the joints that wait for them. */
INLINE void describe_candidates(const FlatWorld *world, Tracer *tracer, OpacityRule rule) {
    const RayQueue *candidates = &tracer->candidates;
    Shading hits[TAPE_VECTORS];
    Opacities opacities[TAPE_VECTORS];
    Joint *joint = tracer->joints;
    for (uint32_t at = 0, filled = 0; at < candidates->count; at += LANES) {
        if (at % TAPE_POINTS == 0)
            find_opacities(world, candidates, at, rule, registers_of(tracer), hits, opacities);
        uint32_t vector = at / LANES % TAPE_VECTORS;
        const Shading *hit = &hits[vector];
        for (uint32_t lane = 0; lane < LANES && at + lane < candidates->count; lane++) {
            JointSurface *surface = &joint->surfaces[filled++];
            surface->opacity = opacity_in_lane(&opacities[vector], lane);
            surface->hit = hit_at(world, candidates, at + lane);
            surface->material = hit->records.at[lane];
            surface->point = lane_of(hit->surface.point, lane);
            surface->normal = lane_of(hit->surface.normal, lane);
            surface->ray_offset = (double)hit->surface.ray_offset[lane];
            surface->front = hit->surface.front[lane];
            if (filled < joint->count) continue;
            settle_joint(world, joint,
                         headroom_of(candidates, at + lane + 1 - filled, joint->surfaces));
            joint++;
            filled = 0;
        }
    }
}

/* Fills `tracer->joints`, with one for each of the `tied` hits in their order. */
APART void find_joints(const FlatWorld *world, Tracer *tracer, const RayQueue *rays, uint32_t first,
                       Points tied, const Shading hits[TAPE_VECTORS], OpacityRule rule) {
    start_probes(world, rays, first, tied, hits, &tracer->probes);
    search_for_all(world, stream_of(tracer), &tracer->probes);
    tracer->candidates.count = 0;
    for (uint32_t probe = 0; tied; probe++, tied &= tied - 1)
        tracer->joints[probe].count =
            add_candidates(world, tracer, rays, first + (uint32_t)__builtin_ctzll(tied), probe);
    describe_candidates(world, tracer, rule);
}
