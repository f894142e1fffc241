/* Lights that only their surface can tell about: its texture, its alpha, or what else lies in the
 * same place. A shadow ray stops just short of such a target, and a second ray goes on from there.
 * So lights need no code of their own for any of those. Where an sdf is, only that second ray can
 * tell, so it goes the whole way. */
#pragma once

#include "kernel/workspace.h"

/* Multiplies each ending's contribution by the share of its target that shows, and if `with_color`
 * by what that gives off. */
APART void look_at_targets(const FlatWorld *world, Tracer *tracer, ShadowQueue *endings,
                           bool with_color) {
    RayQueue *rays = &endings->rays;
    find_hits(world, tracer, rays, 0,
              &(Query){TRANSMIT, .light = endings->contribution, .targets = endings->target});
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        if (at % TAPE_POINTS == 0)
            shade_block(world, rays, at, with_color ? 1 << FIELD_COLOR | 1 << FIELD_EMIT : 0,
                        registers_of(tracer), hits);
        const Shading *hit = &hits[at / LANES % TAPE_VECTORS];
        Mask arrived = light_of(&hit->materials, &hit->surface) == load_words(&endings->target[at]);
        Vecs color =
            with_color ? material_emission(&hit->materials, &hit->surface) : grey(splat(1));
        scale_contributions(endings, at, choose3(arrived, color, grey(splat(0))));
    }
}

/* Starts an ending where each of the chosen rays ends. */
INLINE void queue_endings(const FlatWorld *world, ShadowQueue *endings, const ShadowRays *shadows,
                          uint32_t bits) {
    uint32_t to = endings->rays.count;
    Rays rays = {add_scaled(shadows->rays.origin, shadows->reach, shadows->rays.direction),
                 shadows->rays.direction};
    store_rays(world, &endings->rays, to, rays, shadows->time, bits);
    store3(endings->contribution, to, grey(splat(1)));
    pack_words(endings->slot, to, shadows->slot, bits);
    pack_words(endings->target, to, shadows->target, bits);
    endings->rays.count += count_bits(bits);
}

/* For endings that may have been long. Their slots are the places of their rays in `queue`. */
APART void dim_endings(const FlatWorld *world, Tracer *tracer, const ShadowQueue *queue,
                       ShadowQueue *endings) {
    RayQueue *rays = &endings->rays;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Words ray = (Words)lanes_in_use(at, rays->count) & load_words(&endings->slot[at]);
        Floats distance =
            zero_unless(sum_of(load3(endings->contribution, at)) > 0, load(&rays->distance[at]));
        store(&rays->distance[at], distance);
        store_words(&rays->seed[at], ~gather_words(queue->rays.seed, ray));
        scale_contributions(endings, at,
                            transmittance_through(gather3(queue->absorption, ray), distance));
    }
    if (has_opaque_fog(world)) dim_by_fog(world, tracer, endings);
}

/* The same for those rays of a queue that have a target and no hit. */
APART void finish_at_targets(const FlatWorld *world, Workspace *space, ShadowQueue *queue,
                             bool with_color) {
    ShadowQueue *endings = &space->endings;
    const RayQueue *rays = &queue->rays;
    endings->rays.count = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        ShadowRays shadows = {.rays = load_rays(rays, at),
                              .time = load_time(world, rays, at),
                              .reach = load(&rays->distance[at]),
                              .slot = lane_numbers() + at,
                              .target = load_words(&queue->target[at])};
        queue_endings(world, endings, &shadows,
                      bits_of(missed_at(rays, at) & (shadows.target != NO_LIGHT)));
    }
    if (endings->rays.count == 0) return;
    look_at_targets(world, &space->tracer, endings, with_color);
    if (has_gridded_lights(world) && with_color) dim_endings(world, &space->tracer, queue, endings);
    for (uint32_t i = 0; i < endings->rays.count; i++)
        scale_one(queue->contribution, endings->slot[i], contribution_at(endings, i));
}
