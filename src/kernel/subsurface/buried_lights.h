/* Next-event estimation under a surface. It finds only the lights that are in the solid, since the
 * surface blocks the shadow rays to all others. */
#pragma once

#include "kernel/lights/equiangular.h"

/* In free paths. A light that is farther off brings a billionth of what it would. */
#define NEAR_LIGHT 20.0F

/* So many still lights are looked at one by one. Among others, the light tree chooses. */
enum { FEW_LIGHTS = 16 };

INLINE bool are_few(const FlatLights *all) { return all->count <= FEW_LIGHTS && !all->transforms; }

/* From each walker to the box of a light that is no sun, in the longest of its free paths. */
INLINE Floats free_paths_to(const LightNode *leaf, const Walkers *walkers) {
    Vecs gap =
        sub(magnitudes(sub(walkers->rays.origin, splat3(leaf->center))), splat3(leaf->half_size));
    return length(clamp_color(gap, splat(1e15F))) * -largest(scale(walkers->extinction, splat(-1)));
}

INLINE Mask is_near_light(const FlatLights *all, const Walkers *walkers) {
    if (!are_few(all)) return ~(Mask){0};
    Mask is_near = {0};
    for (const FlatLight *light = all->lights; light < all->lights + all->count; light++)
        if (light->kind != LIGHT_SUN)
            is_near |= free_paths_to(&all->nodes[light->node], walkers) < NEAR_LIGHT;
    return is_near;
}

/* The tree knows nothing of the medium, and would mostly choose a sun or a bright lamp outside. */
INLINE Choice choose_near_light(const FlatLights *all, const Walkers *walkers, Floats u) {
    Words chosen = splat_word(0);
    Floats own = splat(1), total = splat(0);
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->lights[i].kind == LIGHT_SUN) continue;
        const LightNode *leaf = &all->nodes[all->lights[i].node];
        Floats gap = minimum(free_paths_to(leaf, walkers), splat(NEAR_LIGHT)),
               weight = maximum(leaf->power * exponential(-gap) / mul_add(gap, gap, splat(1)),
                                splat(1e-30F));
        total += weight;
        Mask takes = choose_with(weight / total, &u);
        chosen = choose_words(takes, splat_word(i), chosen);
        own = choose(takes, weight, own);
    }
    return (Choice){chosen, own / total};
}

/* A light that is wider than a free path is left to the walkers that run into it. */
INLINE Mask is_met_by_walkers(const FlatLights *all, Words number, const Walkers *walkers) {
    Lights lights;
    gather_lights(&lights, all, number, walkers->time);
    Places leaves = places_in(all->nodes, sizeof(LightNode), lights.node);
    Floats width = 2 * largest(first_three(gather4(&leaves, offsetof(LightNode, half_size))));
    return (number < all->shape_count) & (width * largest(walkers->extinction) > 1) &
           ((lights.flags & (LIGHT_GLOWING | UNSEEN_TRAITS[SIGHT_MATTE])) == 0);
}

/* One light for each walker, and the numbers for its sample. */
typedef struct {
    Sampler sampler;
    Choice choice;
    Lights lights;
    Mask is_sampled;
} BuriedLights;

INLINE void choose_buried_lights(BuriedLights *buried, const FlatWorld *world,
                                 const Walkers *walkers, Vecs normal, const Workspace *space) {
    buried->sampler = (Sampler){space->paths.tables, mix(~walkers->seed), splat_word(0)};
    buried->choice = are_few(&world->lights)
                         ? choose_near_light(&world->lights, walkers,
                                             sample_1d(buried->sampler, 0, DIM_LIGHT_CHOICE))
                         : choose_light(&world->lights, &(Receivers){walkers->rays.origin, normal},
                                        buried->sampler, 0, DIM_LIGHT_CHOICE);
    gather_lights(&buried->lights, &world->lights, buried->choice.light, walkers->time);
    buried->is_sampled = ~is_met_by_walkers(&world->lights, buried->choice.light, walkers);
}

/* From the walkers' origins. `normal` is that of a matte surface, or zero where they scatter
 * evenly. */
APART void send_to_buried_lights(const FlatWorld *world, const Walkers *walkers,
                                 const BuriedLights *buried, Vecs normal, Mask chosen,
                                 Workspace *space) {
    LightSample sample = sample_light(&buried->lights, walkers->rays.origin,
                                      sample_2d(buried->sampler, 0, DIM_LIGHT));
    Vecs through = transmittance_through(walkers->extinction, maximum(sample.reach, splat(0)));
    Floats chance = minimum(64 * largest(through), splat(1)),
           spread = choose(dot(normal, normal) > 0, lambertian_pdf(normal, sample.direction),
                           splat(0.25F / PI));
    ShadowRays shadows = {
        {walkers->rays.origin, sample.direction},
        walkers->time,
        sample.reach,
        buried->sampler.pixel_key,
        .contribution = scale(mul(walkers->throughput, through),
                              spread / (sample.pdf * buried->choice.chance * chance)),
        .slot = gather_words(space->subsurface.divers.slot, walkers->diver & (Words)chosen),
        .target = splat_word(NO_LIGHT),
        .absorption = walkers->extinction};
    color_by_lights(world, &buried->lights, buried->choice, &shadows);
    chosen &= buried->is_sampled & (sample.pdf > 0) &
              (sample_1d(buried->sampler, 0, DIM_ROULETTE) < chance);
    queue_shadow_rays(world, &space->shadows, &shadows, chosen);
}

APART void light_walls(const FlatWorld *world, Walkers walkers, Vecs normal, Mask chosen,
                       Workspace *space) {
    BuriedLights buried;
    choose_buried_lights(&buried, world, &walkers, normal, space);
    send_to_buried_lights(world, &walkers, &buried, normal, chosen, space);
}

/* The light that is scattered anywhere along a flight, as for a shaft in fog. To take it where the
 * flight ends would give specks, from the ends that fall next to a small lamp. Longer strides thin
 * the light around a lamp by as much, which is made up for. */
APART void light_flights(const FlatWorld *world, Walkers walkers, Floats distance, float stride,
                         Mask chosen, Workspace *space) {
    BuriedLights buried;
    choose_buried_lights(&buried, world, &walkers, grey(splat(0)), space);
    Shaft shaft =
        shaft_of(world, &(Paths){.rays = walkers.rays}, (Span){splat(0), distance}, &buried.lights);
    shaft.least_pdf = splat(0);
    Floats along = sample_shaft(&shaft, sample_1d(buried.sampler, 0, DIM_SHAFT)),
           pdf = shaft_pdf(&shaft, along);
    weigh_flights(&walkers, along / stride, (Mask){0});
    absorb_in_collision(&walkers, stride);
    walkers.rays.origin = add_scaled(walkers.rays.origin, along, walkers.rays.direction);
    walkers.throughput = scale(mul(walkers.throughput, walkers.extinction), 1 / pdf);
    walkers.extinction = scale(walkers.extinction, splat(1 / stride));
    send_to_buried_lights(world, &walkers, &buried, grey(splat(0)), chosen & (pdf > 0), space);
}
