/* Next-event estimation under a surface. It finds only the lights that are in the solid, since the
 * surface blocks the shadow rays to all others. */
#pragma once

#include "kernel/lights/next_event.h"

/* In free paths. A light that is farther off brings a billionth of what it would. */
#define NEAR_LIGHT 20.0F

/* Of more lights, some is taken to be near. */
enum { FEW_LIGHTS = 16 };

INLINE Mask is_near_light(const FlatLights *all, Vecs point, Vecs extinction) {
    if (all->count > FEW_LIGHTS || all->transforms) return ~(Mask){0};
    Floats reach = NEAR_LIGHT / -largest(scale(extinction, splat(-1)));
    Mask is_near = {0};
    for (const FlatLight *light = all->lights; light < all->lights + all->count; light++) {
        if (light->kind == LIGHT_SUN) continue;
        const LightNode *leaf = &all->nodes[light->node];
        Vecs gap = sub(magnitudes(sub(point, splat3(leaf->center))), splat3(leaf->half_size));
        is_near |= largest(gap) < reach;
    }
    return is_near;
}

/* `normal` is that of a matte surface, or zero where they scatter evenly. */
APART void sample_buried_lights(const FlatWorld *world, Walkers walkers, Vecs normal, Mask chosen,
                                Workspace *space) {
    Sampler sampler = {space->paths.tables, mix(~walkers.seed), splat_word(0)};
    Choice choice = choose_light(&world->lights, &(Receivers){walkers.rays.origin, normal}, sampler,
                                 0, DIM_LIGHT_CHOICE);
    Lights lights;
    gather_lights(&lights, &world->lights, choice.light, walkers.time);
    LightSample sample =
        sample_light(&lights, walkers.rays.origin, sample_2d(sampler, 0, DIM_LIGHT));
    Vecs through = transmittance_through(walkers.extinction, maximum(sample.reach, splat(0)));
    Floats chance = minimum(16 * largest(through), splat(1)),
           spread = choose(dot(normal, normal) > 0, lambertian_pdf(normal, sample.direction),
                           splat(0.25F / PI));
    ShadowRays shadows = {
        {walkers.rays.origin, sample.direction},
        walkers.time,
        sample.reach,
        sampler.pixel_key,
        .contribution =
            scale(mul(walkers.throughput, through), spread / (sample.pdf * choice.chance * chance)),
        .slot = gather_words(space->subsurface.divers.slot, walkers.diver & (Words)chosen),
        .target = splat_word(NO_LIGHT)};
    color_by_lights(world, &lights, choice, &shadows);
    queue_shadow_rays(world, &space->shadows, &shadows,
                      chosen & (sample.pdf > 0) & (sample_1d(sampler, 0, DIM_ROULETTE) < chance));
}
