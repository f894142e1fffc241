/* Light that comes straight from a source. A path can find it in two ways: by a shadow ray that it
 * aims there, or by the next ray of its own. Each counts by Veach's power heuristic, which trusts
 * the way that was more likely to find it. */
#pragma once

#include "kernel/lights/light.h"
#include "kernel/lights/light_tree.h"
#include "kernel/shading/hit.h"
#include "kernel/traversal/varying_fog.h"
#include "kernel/workspace.h"

/* As a ratio, which stays finite where a pdf's square would not. */
INLINE Floats mis_weight(Floats pdf, Floats other_pdf) {
    Floats ratio = other_pdf / pdf;
    return 1 / mul_add(ratio, ratio, splat(1));
}

/* The share of a light that counts for paths that met it, where its own samples have `pdf`. */
INLINE Floats mis_weight_of_hit(const FlatLights *all, const Lights *lights, const Paths *paths,
                                Floats pdf) {
    Floats chance =
        chance_of_leaf(all, lights->node, &(Receivers){paths->rays.origin, paths->normal});
    return choose(paths->pdf > 0, mis_weight(paths->pdf, chance * pdf), splat(1));
}

APART Floats mis_weight_of_emitter(const FlatLights *all, Paths paths, Words number,
                                   Floats distance, Vecs normal) {
    Mask sampled = number < all->shape_count;
    Lights lights = lights_at(all, (Words)sampled & number, paths.time);
    Floats pdf = light_pdf(&lights, paths.rays.origin, paths.rays.direction, distance, normal);
    /* The far side of a sphere, which shows through an alpha, is not sampled. */
    Vecs spoke = add_scaled(sub(paths.rays.origin, lights.origin), distance, paths.rays.direction);
    sampled &= (lights.kind != LIGHT_SPHERE) | (dot(spoke, normal) > 0);
    return mis_weight_of_hit(all, &lights, &paths, zero_unless(sampled, pdf));
}

/* What the chosen paths' surfaces give off toward them. */
INLINE Vecs emitted_light(const FlatLights *all, const Paths *paths, const Shading *hit,
                          Floats distance, Mask chosen) {
    Vecs radiance = hit_emission(hit);
    Mask lamp = chosen & material_is_lamp(&hit->materials);
    if (all->shape_count == 0 || !any(lamp & (paths->pdf > 0))) return radiance;
    Words number = choose_words(lamp, hit->surface.light, splat_word(UNSAMPLED));
    return scale(radiance,
                 mis_weight_of_emitter(all, *paths, number, distance, hit->surface.normal));
}

/* What the suns add to the sky. */
APART Vecs sunlight(const FlatLights *all, Paths paths) {
    Vecs radiance = grey(splat(0));
    for (uint32_t i = 0; i < all->sun_count; i++) {
        Lights sun = lights_at(all, splat_word(all->suns[i]), paths.time);
        Mask seen = sun_covers(&sun, paths.rays.direction);
        if (!any(seen)) continue;
        radiance = add_scaled(
            radiance, zero_unless(seen, mis_weight_of_hit(all, &sun, &paths, sun_pdf(&sun))),
            sun.color);
    }
    return radiance;
}

/* What a light of 1 along the sample adds to each path. `pdf` gets the pdf with which the
 * path's own ray would go that way. */
INLINE Vecs contribution_of_sample(const Paths *paths, const Shading *hit,
                                   const LightSample *sample, Floats *bsdf_pdf) {
    Response response = hit_response(hit, paths->rays.direction, sample->direction);
    *bsdf_pdf = response.pdf;
    Floats share =
        choose(sample->is_delta, splat(1), mis_weight(sample->pdf, *bsdf_pdf)) / sample->pdf;
    return mul(paths->throughput, scale(response.value, share));
}

/* Returns the lanes that got a ray: the chosen ones that have something to gain. */
INLINE uint32_t queue_shadows(const FlatWorld *world, const Paths *paths, const Surface *surface,
                              const LightSample *sample, Vecs contribution, Mask chosen,
                              uint32_t depth, ShadowQueue *queue) {
    uint32_t at = queue->rays.count,
             bits = bits_of(chosen & (sample->pdf > 0) & (sum_of(contribution) > 0));
    Rays rays = leave_surface(surface, sample->direction);
    store_rays(world, &queue->rays, at, rays, paths->time, bits);
    store_packed(&queue->rays.distance[at], (Words)maximum(sample->reach, splat(0)), bits);
    store_packed3(queue->contribution, at, contribution, bits);
    store_packed(&queue->slot[at], paths->slot, bits);
    if (has_varying_fog(world))
        store_packed(&queue->rays.seed[at], tracking_seed(paths->sampler, depth, FOR_LIGHT), bits);
    queue->rays.count = at + count_bits(bits);
    return bits;
}

/* A ray through glass starts behind the surface, so its sample is taken again from there. */
APART LightSample sample_through(const Shading *hit, Lights lights, Square at, LightSample front) {
    const Surface *surface = &hit->surface;
    Mask behind = is_translucent(hit) & ~(dot(front.direction, surface->normal) >= 0);
    if (!any(behind)) return front;
    LightSample back = sample_light(
        &lights, add_scaled(surface->point, -surface->ray_offset, surface->normal), at);
    back.pdf = zero_unless(dot(back.direction, surface->normal) < 0, back.pdf);
    return (LightSample){choose3(behind, back.direction, front.direction),
                         choose(behind, back.reach, front.reach),
                         choose(behind, back.pdf, front.pdf), front.is_delta};
}

/* Queues a shadow ray for each of the chosen paths. */
INLINE void sample_lights(const FlatWorld *world, const Paths *paths, const Shading *hit,
                          Mask chosen, uint32_t depth, ShadowQueue *queue) {
    const Surface *surface = &hit->surface;
    Receivers receivers = {leave_surface(surface, surface->normal).origin, receiving_normal(hit)};
    Choice choice = choose_light(&world->lights, &receivers, paths->sampler, depth);
    Lights lights = lights_at(&world->lights, choice.light, paths->time);
    LightSample sample =
        sample_light(&lights, receivers.point, sample_square(paths->sampler, depth, FOR_LIGHT));
    if (has_layers(hit) && any(is_translucent(hit)))
        sample =
            sample_through(hit, lights, sample_square(paths->sampler, depth, FOR_LIGHT), sample);
    sample.pdf *= choice.chance;
    Floats pdf;
    Vecs contribution = mul(contribution_of_sample(paths, hit, &sample, &pdf), lights.color);
    uint32_t at = queue->rays.count;
    store_packed(&queue->light[at], choice.light,
                 queue_shadows(world, paths, surface, &sample, contribution, chosen, depth, queue));
}
