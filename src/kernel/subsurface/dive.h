/* Subsurface scattering takes the place of the principled material's diffuse lobe. A path dives
 * through the surface, walks (walk.h), and emerges somewhere else. There it meets a white matte
 * surface from outside, so lights, photons and the guide serve it as they do any other. */
#pragma once

#include "kernel/bounce.h"

/* A free path must be this many ray offsets long, for floats to follow it. */
#define LEAST_FREE_PATH 64.0F

typedef struct {
    Mask applies;
    Vecs free_path;
    Vecs weight; /* the share of the light that gets through the layers above */
} Dives;

/* The albedo of one collision that gives a thick slab this colour. It solves van de Hulst's
 * colour = (1 - s)(1 - 0.139 s) / (1 + 1.17 s), in which s is the root of what one absorbs. */
INLINE Floats log_albedo_for(Floats color) {
    Floats b = mul_add(color, splat(1.17F), splat(1.139F)), dark = 1 - color;
    Floats s = 2 * dark / (b + square_root(b * b - 4 * 0.139F * dark));
    return minimum(logarithm(maximum(1 - s * s, splat(1e-6F))), splat(0));
}

APART void find_dives(Dives *dives, const FlatWorld *world, const Shading *hit, Mask live,
                      Bsdf *bsdf) {
    Mask applies = live & is_principled(&hit->materials) & ~bsdf->is_null &
                   ((hit->materials.traits & TRAIT_SUBSURFACE) != 0);
    if (!any(applies)) return;
    Vecs way = grey(splat(0));
    for (uint32_t bits = bits_of(applies); bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        const float *own = ((const FlatMaterial *)hit->records.at[lane])->fields->values.subsurface;
        set_lane(&way, lane, (Float4){own[0], own[1], own[2], 0} / world->unit);
    }
    Floats least = maximum(LEAST_FREE_PATH * hit->surface.ray_offset, splat(1e-15F)),
           most = splat(1e15F);
    dives->applies = applies & (largest(way) > least);
    dives->free_path =
        (Vecs){clamp(way.x, least, most), clamp(way.y, least, most), clamp(way.z, least, most)};
    dives->weight = take_diffuse(&bsdf->layers, dives->applies);
}

/* Takes the diffuse lobe out of the BSDFs that it applies to. */
INLINE void open_dives(Dives *dives, const FlatWorld *world, const Shading *hit, Mask live,
                       Bsdf *bsdf) {
    dives->applies = (Mask){0};
    if (has_subsurface(world) && any_principled(&hit->materials))
        find_dives(dives, world, hit, live, bsdf);
}

/* Gloss is followed more often than its share, as in layers.h. */
INLINE Floats chance_to_dive(const Dives *dives) {
    Floats weight = largest(dives->weight);
    return zero_unless(dives->applies, weight / (weight + 2 * (1 - weight) + 1e-3F));
}

/* The colours that will come out again in most light are drawn by most. */
INLINE void choose_color(Walkers *walkers, Vecs color, Floats u) {
    Vecs odds = mul(walkers->throughput, add(color, grey(splat(0.25F)))), all = walkers->extinction;
    walkers->odds = odds = scale(odds, 1 / sum_of(odds));
    walkers->drawn_extinction = choose(u < odds.x, all.x, choose(u < 1 - odds.z, all.y, all.z));
}

/* One that the camera still sees sharply stays so. */
APART void start_walks(const FlatWorld *world, Paths paths, const Shading *hit, const Dives *dives,
                       Mask chosen, bool is_endless, uint32_t depth, Subsurface *under) {
    paths.rays = ray_onto(hit->surface.point, hit->surface.normal, hit->surface.ray_offset);
    paths.throughput = mul(paths.throughput, scale(dives->weight, 1 / chance_to_dive(dives)));
    paths.history =
        choose_words(paths.history == HISTORY_SHARP, paths.history, splat_word(HISTORY_SCATTERED));
    paths.emerges = splat_word(1);
    paths.sight = splat_word(SIGHT_FULL);
    uint32_t bits = bits_of(play_roulette(&paths, &hit->materials, chosen, depth, is_endless)),
             first = under->divers.rays.count;
    Vecs color = hit->materials.color, free_path = dives->free_path;
    Walkers walkers = {
        paths.rays,
        paths.time,
        .diver = unpack(lane_numbers(), bits) + first,
        .throughput = paths.throughput,
        .extinction = {1 / free_path.x, 1 / free_path.y, 1 / free_path.z},
        .log_albedo = {log_albedo_for(color.x), log_albedo_for(color.y), log_albedo_for(color.z)},
        .seed = sample_seed(sampler_of(&paths), depth, DIM_SUBSURFACE)};
    choose_color(&walkers, color,
                 sample_1d(sampler_of(&paths), depth, DIM_SUBSURFACE) / chance_to_dive(dives));
    paths.throughput = grey(splat(0));
    open_paths(&under->divers, paths.tables, true, true);
    store_paths(world, &under->divers, first, &paths, bits);
    under->divers.rays.count = under->walkers.rays.count =
        store_walkers(world, &under->walkers, first, &walkers, bits);
}

/* Returns the paths that dive. The others go on by the rest of their BSDF. */
INLINE Mask dive(const FlatWorld *world, const FlatView *view, Paths *paths, const Shading *hit,
                 const Dives *dives, uint32_t depth, Subsurface *under) {
    if (!has_subsurface(world) || !any(dives->applies)) return (Mask){0};
    Floats chance = chance_to_dive(dives);
    Mask chosen = sample_1d(sampler_of(paths), depth, DIM_SUBSURFACE) < chance;
    start_walks(world, *paths, hit, dives, chosen, view->max_depth == 0, depth, under);
    paths->throughput = scale(paths->throughput, 1 / (1 - chance));
    return chosen;
}

INLINE void emerge(Paths *paths, Materials *materials) {
    Mask emerges = paths->emerges != 0;
    materials->kind = choose_words(emerges, splat_word(MATERIAL_LAMBERTIAN), materials->kind);
    materials->color = choose3(emerges, grey(splat(1)), materials->color);
    materials->traits &= (Words)~emerges;
    paths->emerges = splat_word(0);
}

/* Once all walks have ended. */
APART void resume_divers(const FlatWorld *world, PathQueue *divers, PathQueue *paths) {
    for (uint32_t at = 0; at < divers->rays.count; at += LANES) {
        Paths lanes = load_paths(world, divers, at);
        Mask has_light = lanes_in_use(at, divers->rays.count) & (sum_of(lanes.throughput) > 0);
        paths->rays.count =
            store_paths(world, paths, paths->rays.count, &lanes, bits_of(has_light));
    }
    divers->rays.count = 0;
}
