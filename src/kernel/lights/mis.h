/* Multiple importance sampling. A path can find a light in two ways: by next-event estimation, or
 * by the next ray of its own. Each counts by Veach's power heuristic, which favours the way that
 * was more likely to find it. Here are the weights for the second way. */
#pragma once

#include "kernel/lights/light.h"
#include "kernel/lights/light_tree.h"
#include "kernel/materials/material.h"
#include "kernel/paths.h"
#include "kernel/photons/partition.h"

/* As a ratio, which stays finite where a pdf's square would not. */
INLINE Floats mis_weight(Floats pdf, Floats other_pdf) {
    Floats ratio = other_pdf / pdf;
    return 1 / mul_add(ratio, ratio, splat(1));
}

/* The last place from which a path could have sampled the light that its ray meets. */
typedef struct {
    Receivers at;
    Vecs direction;
    Floats pdf, time;
    Words sight;
    Mask is_caustic;
    const FlatCaustics *caustics;
} LastBounce;

INLINE LastBounce last_bounce_of(const Paths *paths, const FlatCaustics *caustics) {
    Vecs point = add_scaled(paths->rays.origin, -paths->straight_run, paths->rays.direction);
    return (LastBounce){{point, paths->normal},
                        paths->rays.direction,
                        paths->pdf,
                        paths->time,
                        paths->sight,
                        is_left_to_photons(caustics, paths->history),
                        caustics};
}

/* `pdf` is that of the light's own samples. */
INLINE Floats mis_weight_of_hit(const FlatLights *all, const Lights *lights, const LastBounce *last,
                                Floats pdf) {
    Floats chance = chance_of_leaf(all, lights->node, &last->at);
    Floats weight = choose(last->pdf > 0, mis_weight(last->pdf, chance * pdf), splat(1));
    return any(last->is_caustic)
               ? zero_unless(~(last->is_caustic & shoots_photons(last->caustics, lights)), weight)
               : weight;
}

APART Floats mis_weight_of_emitter(const FlatLights *all, LastBounce last, Words number,
                                   Floats distance, Vecs normal, Mask front) {
    Mask sampled = number < all->shape_count;
    Lights lights;
    gather_lights(&lights, all, (Words)sampled & number, last.time);
    sampled &= front | ~is_one_sided(&lights) | (lights.kind == LIGHT_GRID);
    last.is_caustic &= sampled;
    Floats pdf = light_pdf(&lights, last.at.point, last.direction, distance, normal);
    /* The far side of a sphere, which shows through an alpha, is not sampled. */
    Vecs spoke = add_scaled(sub(last.at.point, lights.origin), distance, last.direction);
    sampled &= (lights.kind != LIGHT_SPHERE) | (dot(spoke, normal) > 0);
    return mis_weight_of_hit(all, &lights, &last, zero_unless(sampled, pdf));
}

/* What the chosen paths' surfaces, `distance` away, give off toward them. */
INLINE Vecs emitted_light(const FlatLights *all, const FlatCaustics *caustics, const Paths *paths,
                          const Surface *surface, const Materials *materials, Floats distance,
                          Mask chosen) {
    Vecs radiance = material_emission(materials, surface);
    Words number = light_of(materials, surface) | ~(Words)chosen;
    if (!any((number < all->shape_count) &
             ((paths->pdf > 0) | is_left_to_photons(caustics, paths->history))))
        return radiance;
    return scale(radiance, mis_weight_of_emitter(all, last_bounce_of(paths, caustics), number,
                                                 distance + paths->straight_run, surface->normal,
                                                 surface->front));
}

/* What the suns add to the sky. */
APART Vecs sunlight(const FlatLights *all, LastBounce last) {
    Vecs radiance = grey(splat(0));
    for (uint32_t i = 0; i < all->sun_count; i++) {
        Lights sun;
        gather_lights(&sun, all, splat_word(all->suns[i]), last.time);
        Mask seen = sun_covers(&sun, last.direction);
        if (all->flags & HIDDEN_FROM_VIEW)
            seen &= (sun.flags & gather_words(UNSEEN_TRAITS, last.sight & SIGHT_MASK) &
                     ~last.sight) == 0;
        if (!any(seen)) continue;
        radiance = add_scaled(radiance,
                              zero_unless(seen, mis_weight_of_hit(all, &sun, &last, sun_pdf(&sun))),
                              sun.color);
    }
    return radiance;
}
