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
    Vecs colors[TAPE_VECTORS];
    for (uint32_t first = 0; first < rays->count; first += TAPE_POINTS) {
        uint32_t vectors = (block_points(first, rays->count) + LANES - 1) / LANES;
        shade_block(world, rays, first, with_color ? COLOR_MAPS : 0, registers_of(tracer), hits);
        for (uint32_t v = 0; v < vectors; v++)
            colors[v] = with_color ? material_emission(&hits[v].materials, &hits[v].surface)
                                   : grey(splat(1));
        if (with_color && has_mixes(world))
            blend_colors(world, rays, first, BLEND_LAMPLIGHT, registers_of(tracer), colors);
        for (uint32_t v = 0, at = first; v < vectors; v++, at += LANES) {
            Mask arrived =
                light_of(&hits[v].materials, &hits[v].surface) == load_words(&endings->target[at]);
            scale_contributions(endings, at, choose3(arrived, colors[v], grey(splat(0))));
        }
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
