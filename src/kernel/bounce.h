/* One bounce of a path: its next ray, and whether it goes on at all. It works on lanes, and touches
 * no queue. */
#pragma once

#include "kernel/guiding/guidance.h"
#include "kernel/lights/next_event.h"

/* Without a max_depth, paths that are longer than this play roulette. A bounce in fog counts for a
 * share of one, since light takes thousands to get out of a white cloud. */
enum { FREE_BOUNCES = 50 };
#define FOG_BOUNCE (1.0F / 64)

/* Thin glass bends no light, and shadow rays go through it. For the MIS weights to add up to 1, a
 * path that has gone through must meet a light as if from the bounce before. */
INLINE void note_bounce(const FlatWorld *world, const Bsdf *bsdf, const BsdfSample *sample,
                        Floats distance, uint32_t depth, Paths *paths) {
    if (has_hidden(world)) narrow_sight(world, bsdf, sample, depth, paths);
    Mask is_straight = has_thin_dielectrics(world) ? sample->is_straight : (Mask){0};
    paths->pdf = choose(is_straight, paths->pdf, sample->pdf);
    if (world->lights.count > 1)
        paths->normal = choose3(is_straight, paths->normal, receiving_normal(bsdf));
    paths->straight_run = zero_unless(is_straight, paths->straight_run + distance);
    if (world->fog)
        paths->fog_bounces += zero_unless(bsdf->materials->kind == MATERIAL_FOG, splat(1));
}

/* The share of a sample's light that is not diffuse. A guide has divided its weight by `boost`. */
INLINE Floats glossy_share(const Bsdf *bsdf, const BsdfSample *sample, Floats boost) {
    const Materials *materials = bsdf->materials;
    Floats share = zero_unless(sample->is_delta | (materials->kind == MATERIAL_METAL), splat(1));
    if (!any_principled(materials)) return share;
    Floats diffuse = diffuse_of_base(&bsdf->layers, sample->transmits) * (1 / PI) *
                     absolute(dot(sample->direction, bsdf->surface->shading)),
           all = sum_of(sample->weight) * boost * sample->pdf;
    return choose(is_principled(materials) & ~sample->is_delta,
                  zero_unless(all > diffuse, 1 - diffuse / all), share);
}

INLINE void follow_sample(const FlatWorld *world, const Scatterer *scatterer,
                          const BsdfSample *sample, Paths *paths) {
    paths->rays =
        (Rays){point_beside(scatterer->bsdf.surface, sample->transmits), sample->direction};
    paths->throughput = mul(paths->throughput, sample->weight);
    pass_interface(world, &scatterer->interface, sample->transmits, paths);
}

INLINE Floats lobe_choice(const Bsdf *bsdf, Sampler sampler, uint32_t depth) {
    return any(bsdf_is_translucent(bsdf)) ? sample_1d(sampler, depth, DIM_LOBE) : splat(1);
}

/* For paths whose hits are `distance` away. Their pdf is kept only `for_mis`. */
INLINE BsdfSample bounce(const FlatWorld *world, const Scatterer *scatterer, Floats distance,
                         uint32_t depth, bool for_mis, Paths *paths) {
    const Bsdf *bsdf = &scatterer->bsdf;
    Sampler sampler = sampler_of(paths);
    BsdfSample sample = bsdf_sample(bsdf, sample_2d(sampler, depth, DIM_BSDF),
                                    lobe_choice(bsdf, sampler, depth), for_mis, FROM_CAMERA);
    if (tells_views_apart(world)) paths->view_share *= glossy_share(bsdf, &sample, splat(1));
    follow_sample(world, scatterer, &sample, paths);
    note_bounce(world, bsdf, &sample, distance, depth, paths);
    return sample;
}

/* A path's worth follows the light that it is expected to find, after Vorba and Krivanek,
 * "Adjoint-Driven Russian Roulette and Splitting". The guide dims the paths that it sends toward
 * more light, which makes them no less worth following. So is the first rough bounce, always. */
INLINE BsdfSample guided_bounce(const FlatWorld *world, const FlatGuide *guide,
                                const Scatterer *scatterer, Floats distance, uint32_t depth,
                                Guidance *guidance, Paths *paths) {
    const Bsdf *bsdf = &scatterer->bsdf;
    Sampler sampler = sampler_of(paths);
    BsdfSample sample = sample_guided(guide, bsdf, sample_2d(sampler, depth, DIM_BSDF),
                                      lobe_choice(bsdf, sampler, depth), guidance);
    if (tells_views_apart(world)) paths->view_share *= glossy_share(bsdf, &sample, guidance->boost);
    Mask is_seen = paths->history == HISTORY_SHARP;
    paths->dimness = choose(is_seen & guidance->applies, guidance->dimness, paths->dimness);
    Floats worth = maximum(guidance->worth * paths->dimness, zero_unless(is_seen, paths->worth));
    paths->worth = choose(guidance->applies, worth * guidance->boost, paths->worth);
    follow_sample(world, scatterer, &sample, paths);
    note_bounce(world, bsdf, &sample, distance, depth, paths);
    return sample;
}

/* Spares most of the shadow rays that are faint, or start where the lights are seldom seen. What
 * the camera sees itself keeps all of them. */
INLINE Mask play_shadow_roulette(const Paths *paths, const Guidance *guidance, uint32_t depth,
                                 ShadowRays *shadows) {
    Mask plays =
        guidance->applies & (paths->history != HISTORY_SHARP) & (shadows->target == NO_LIGHT);
    Floats chance = choose(
        plays,
        minimum(sum_of(shadows->contribution) * guidance->shadow_worth * paths->dimness, splat(1)),
        splat(1));
    shadows->contribution = scale(shadows->contribution, 1 / chance);
    return sample_1d(sampler_of(paths), depth, DIM_SHADOW_ROULETTE) < chance;
}

/* The chance to get to a length falls as its square. So the work stays finite among white walls,
 * and the noise does too wherever light dies away. */
INLINE Floats chance_for_length(const Paths *paths, Mask in_fog, uint32_t depth) {
    Floats now = (float)(depth + 1) - paths->fog_bounces * (1 - FOG_BOUNCE);
    Floats before = now - choose(in_fog, splat(FOG_BOUNCE), splat(1));
    Floats ratio = maximum(before, splat(FREE_BOUNCES)) / maximum(now, splat(FREE_BOUNCES));
    return ratio * ratio;
}

/* Russian roulette: ends dim or long paths at random and brightens the survivors to match, which
 * leaves the mean as it was. Returns the survivors. */
INLINE Mask play_roulette(Paths *paths, const Materials *materials, Mask live, uint32_t depth,
                          bool is_endless) {
    Floats chance = minimum(largest(paths->throughput) * paths->worth, splat(1));
    if (is_endless && depth >= FREE_BOUNCES)
        chance *= chance_for_length(paths, materials->kind == MATERIAL_FOG, depth);
    if (!any(live & (chance < 1))) return live;
    paths->throughput = scale(paths->throughput, 1 / chance);
    return live & (sample_1d(sampler_of(paths), depth, DIM_ROULETTE) < chance);
}
