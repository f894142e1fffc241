/* What a surface does to a ray that may go straight on through it. */
#pragma once

#include "kernel/photons/partition.h"
#include "kernel/shading/blend.h"

typedef enum {
    STOP_BY_CHANCE, /* a ray stops where the share that gets through cutouts falls to its draw */
    STOP_BY_HALF,   /* a cutout is solid from an alpha of a half, and absent below that */
    TRANSMIT,       /* cutouts and thin dielectrics dim a shadow ray */
    TRANSMIT_TO_CATCHER,     /* so does all glass, and catchers and lights are absent */
    TRANSMIT_BESIDE_PHOTONS, /* the same, but for the glass whose light photons bring */
} OpacityRule;

INLINE bool is_to_catcher(OpacityRule rule) { return rule >= TRANSMIT_TO_CATCHER; }

/* The traits of the materials that may let a ray through under a rule. */
INLINE uint32_t clear_traits(OpacityRule rule) {
    if (is_to_catcher(rule))
        return TRAIT_CUTOUT | TRAIT_TRANSMISSIVE | TRAIT_CATCHER | TRAIT_EMITTING |
               UNSEEN_TRAITS[SIGHT_MATTE];
    return TRAIT_CUTOUT | (rule == TRANSMIT ? TRAIT_THIN_DIELECTRIC | UNSEEN_TRAITS[SIGHT_BLURRED]
                                            : TRAITS_OF_HIDING);
}

/* The maps that those need. */
INLINE uint32_t opacity_maps(const FlatWorld *world, OpacityRule rule) {
    return world->traits & clear_traits(rule) & (TRAIT_TRANSMISSIVE | TRAIT_THIN_DIELECTRIC)
               ? ALL_MAPS
               : ALPHA_MAP;
}

typedef struct {
    Floats alpha;       /* the share of rays that meet it */
    Vecs transmittance; /* for those */
    Words light;
} Opacities;

/* The same for one hit. */
typedef struct {
    Float4 transmittance;
    float alpha;
    uint32_t light;
    uint32_t unseen; /* the traits, if any, that hide it from the ray */
} Opacity;

/* For each unit of the world's space. */
INLINE Float4 absorption_of(const FlatWorld *world, const FlatMedium *medium) {
    const float *own = medium->absorption;
    return float4_min((Float4){own[0], own[1], own[2], 0} * world->unit, (Float4){0} + 1e30F);
}

/* Of what glass does not reflect, the share that reaches a catcher. The rest is what it would bend
 * away. */
#define UNBENT_SHARE 0.85F

INLINE Vecs transmittance_to_catcher(const Bsdf *bsdf) {
    const Materials *materials = bsdf->materials;
    Floats cosine = absolute(dot(bsdf->incoming, bsdf->surface->shading));
    Floats passed = UNBENT_SHARE * (1 - reflectance(cosine, bsdf->ior));
    Mask is_absent = (materials->kind == MATERIAL_CATCHER) | (materials->kind == MATERIAL_LIGHT);
    Vecs share = choose3(materials->kind == MATERIAL_DIELECTRIC, scale(materials->color, passed),
                         grey(zero_unless(is_absent, splat(1))));
    if (!any_principled(materials)) return share;
    return choose3(bsdf_is_translucent(bsdf), scale(bsdf->layers.tint, bsdf->layers.glass * passed),
                   share);
}

APART Vecs transmittance_of(const Shading *hit, Vecs direction, OpacityRule rule) {
    Bsdf bsdf;
    bsdf_open(&bsdf, &hit->surface, &hit->materials, direction, material_ior(&hit->materials),
              (Mask){0});
    if (rule == TRANSMIT_TO_CATCHER) return transmittance_to_catcher(&bsdf);
    Vecs straight = grey(splat(0));
    if (any_principled(&hit->materials))
        straight = choose3(is_principled(&hit->materials) & bsdf.layers.thin,
                           bsdf_delta_transmittance(&bsdf), straight);
    if (rule == TRANSMIT) return straight;
    return choose3(may_cast(&hit->materials), straight, transmittance_to_catcher(&bsdf));
}

INLINE Opacities opacities_of(const FlatWorld *world, const Shading *hit, Vecs direction,
                              OpacityRule rule) {
    Opacities opacities = {material_alpha(&hit->materials), grey(splat(0)),
                           light_of(&hit->materials, &hit->surface)};
    if (is_to_catcher(rule) ||
        (rule == TRANSMIT && has_thin_dielectrics(world) && any_principled(&hit->materials)))
        opacities.transmittance = transmittance_of(hit, direction, rule);
    return opacities;
}

APART void blend_opacities(const FlatWorld *world, const RayQueue *rays, uint32_t first,
                           OpacityRule rule, Registers *registers,
                           Opacities opacities[TAPE_VECTORS]) {
    if (!has_mix_with(world, rays, first, clear_traits(rule))) return;
    bool needs_only_alpha = !(world->traits & clear_traits(rule) & ~(uint32_t)TRAIT_CUTOUT);
    PartsInTurn turn;
    start_turns(&turn);
    while (shade_next_part(world, rays, first, opacity_maps(world, rule), registers, &turn)) {
        for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
            if (!lanes_of(turn.shares.points, v)) continue;
            Opacities *mean = &opacities[v];
            Vecs direction = load3(rays->direction, first + v * LANES);
            mean->alpha =
                choose(mixed_lanes(&turn, v), alpha_of_mixes(&turn.shares, v), mean->alpha);
            blend_in(&turn, v, opacities_of(world, &turn.hits[v], direction, rule).transmittance,
                     &mean->transmittance);
        }
        if (needs_only_alpha) break;
    }
}

/* For the block of hits from `first` on. A mix stays one, and has the mean of its parts' opacity.
 */
INLINE void find_opacities(const FlatWorld *world, const RayQueue *rays, uint32_t first,
                           OpacityRule rule, Registers *registers, Shading hits[TAPE_VECTORS],
                           Opacities opacities[TAPE_VECTORS]) {
    shade_block(world, rays, first, opacity_maps(world, rule), registers, hits);
    for (uint32_t v = 0, at = first; v < TAPE_VECTORS && at < rays->count; v++, at += LANES)
        opacities[v] = opacities_of(world, &hits[v], load3(rays->direction, at), rule);
    if (has_mixes(world)) blend_opacities(world, rays, first, rule, registers, opacities);
}

INLINE Opacity opacity_in_lane(const Opacities *all, uint32_t lane) {
    const Vecs *share = &all->transmittance;
    return (Opacity){
        {share->x[lane], share->y[lane], share->z[lane], 0}, all->alpha[lane], all->light[lane], 0};
}
