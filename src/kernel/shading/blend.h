/* The mean of a value over the parts of mixes, for what would be noisy if one part were drawn. */
#pragma once

#include "kernel/shading/shading.h"

/* For the block of hits from `first` on. False if none is on a mix that has any of these traits. */
INLINE bool has_mix_with(const FlatWorld *world, const RayQueue *rays, uint32_t first,
                         uint32_t traits) {
    for (uint32_t at = first; at < first + block_points(first, rays->count); at += LANES) {
        uint32_t mixed =
            lanes_with_traits(world, rays, at, bits_of(hit_surface_at(rays, at)), TRAIT_MIX);
        if (lanes_with_traits(world, rays, at, mixed, traits)) return true;
    }
    return false;
}

INLINE void start_turns(PartsInTurn *turn) {
    turn->part = UINT32_MAX;
    turn->shares.count = 1;
}

/* For a block that has a mix. False once all parts have had their turn. */
INLINE bool shade_next_part(const FlatWorld *world, const RayQueue *rays, uint32_t first,
                            uint32_t maps, Registers *registers, PartsInTurn *turn) {
    if (++turn->part == turn->shares.count) return false;
    shade_with_parts(world, rays, first, maps | MIX_MAP, registers, turn, turn->hits);
    return true;
}

INLINE Mask mixed_lanes(const PartsInTurn *turn, uint32_t vector) {
    return mask_of_lanes(lanes_of(turn->shares.points, vector));
}

/* Adds this part's value to the mean among the rays that meet the surface. The first part replaces
 * what was there, and lanes that have no mix stay as they are. */
INLINE void blend_in(const PartsInTurn *turn, uint32_t vector, Vecs value, Vecs *mean) {
    Floats share = turn->shares.of[turn->part][vector];
    if (turn->part == 0) *mean = choose3(mixed_lanes(turn, vector), grey(splat(0)), *mean);
    *mean = choose3(share > 0, add_scaled(*mean, share / turn->shares.alpha[vector], value), *mean);
}

typedef enum { BLEND_LAMPLIGHT, BLEND_ALBEDO } Blended;

/* Replaces the colours of a block's hits on mixes, and returns those. Lamplight is the emission
 * that is sampled. */
APART Points blend_colors(const FlatWorld *world, const RayQueue *rays, uint32_t first,
                          Blended what, Registers *registers, Vecs colors[TAPE_VECTORS]) {
    if (!has_mix_with(world, rays, first, what == BLEND_ALBEDO ? TRAIT_MIX : TRAIT_EMITTING))
        return 0;
    PartsInTurn turn;
    start_turns(&turn);
    while (shade_next_part(world, rays, first, COLOR_MAPS, registers, &turn))
        for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
            if (!lanes_of(turn.shares.points, v)) continue;
            const Materials *materials = &turn.hits[v].materials;
            const Surface *surface = &turn.hits[v].surface;
            Vecs lamplight = choose3(light_of(materials, surface) != NO_LIGHT,
                                     material_emission(materials, surface), grey(splat(0)));
            blend_in(&turn, v,
                     what == BLEND_ALBEDO ? material_albedo(materials, surface) : lamplight,
                     &colors[v]);
        }
    return turn.shares.points;
}
