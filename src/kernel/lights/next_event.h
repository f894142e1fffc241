/* Next-event estimation: a sample of the light that comes to a hit straight from a source, as a
 * shadow ray and what it brings if nothing blocks it. It works on lanes, and touches no queue. */
#pragma once

#include "kernel/lights/mis.h"
#include "kernel/lights/reflections.h"

/* Where paths scatter. */
typedef struct {
    Bsdf bsdf;
    Interface interface;
} Scatterer;

/* A ray that goes through a joint starts beyond all its surfaces. So a leaf that lies on a floor
 * would lose light through it, and let in that from below. */
APART void back_translucency(const Workspace *space, uint32_t at, Mask chosen, Layers *layers) {
    chosen &= load(&space->paths.rays.joint_offset[at]) > 0;
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        chosen[lane] = -space->beneath[space->paths.slot[at + lane]].is_opaque;
    }
    turn_back_translucency(layers, chosen);
}

/* For the vector of paths at `at`. */
INLINE void open_scatterer(Scatterer *scatterer, const FlatWorld *world, Workspace *space,
                           uint32_t at, const Paths *paths, const Shading *hit, Mask live) {
    Interface *interface = &scatterer->interface;
    open_interface(interface, world, space, at, paths, hit, live);
    bsdf_open(&scatterer->bsdf, &hit->surface, &hit->materials, paths->rays.direction,
              interface->ior, interface->is_null);
    if (!any_principled(&hit->materials) || !space->paths.rays.has_joints) return;
    Mask passes = live & (hit->materials.fields.translucency > 0);
    if (any(passes)) back_translucency(space, at, passes, &scatterer->bsdf.layers);
}

/* What the light tree is told. As in fog, a zero normal takes light from all sides. */
INLINE Vecs receiving_normal(const Bsdf *bsdf) {
    if (!any_principled(bsdf->materials)) return bsdf->surface->normal;
    return choose3(bsdf_is_translucent(bsdf), grey(splat(0)), bsdf->surface->normal);
}

/* No shadow ray crosses the surface of a clear solid, so it stays in the medium where it starts. */
INLINE Vecs dimmed_by_media(const FlatWorld *world, const Paths *paths, const Interface *interface,
                            Mask behind, ShadowRays *shadows) {
    Vecs light =
        choose3(behind, mul(shadows->contribution, interface->tint), shadows->contribution);
    if (!has_absorption(world)) return light;
    Vecs absorption = choose3(behind, interface->absorption, paths->absorption);
    if (tells_reflections_apart(world))
        absorption = choose3(
            escapes_media(shadows->sight, choose_words(behind, interface->media, paths->media)),
            grey(splat(0)), absorption);
    shadows->absorption = absorption;
    return mul(light, transmittance_through(absorption, maximum(shadows->reach, splat(0))));
}

/* For a light of 1 along the sample, which has these `flags`. `bsdf_pdf` gets that of the path's
 * own ray going that way. */
INLINE ShadowRays shadow_rays_along(const FlatWorld *world, const Paths *paths,
                                    const Scatterer *scatterer, const LightSample *sample,
                                    Words flags, uint32_t depth, Floats *bsdf_pdf) {
    const Surface *surface = scatterer->bsdf.surface;
    BsdfValue scattered = bsdf_eval(&scatterer->bsdf, sample->direction, FROM_CAMERA);
    *bsdf_pdf = scattered.pdf;
    Floats share =
        choose(sample->is_delta, splat(1), mis_weight(sample->pdf, scattered.pdf)) / sample->pdf;
    Mask behind = is_behind(surface, sample->direction);
    ShadowRays shadows = {
        .rays = {point_beside(surface, behind), sample->direction},
        .time = paths->time,
        .reach = sample->reach,
        .contribution =
            mul(paths->throughput, scale(scattered.value, zero_unless(sample->pdf > 0, share))),
        .slot = paths->slot,
        .target = splat_word(NO_LIGHT)};
    if (has_varying_fog(world)) shadows.seed = sample_seed(sampler_of(paths), depth, DIM_LIGHT);
    if (tells_reflections_apart(world)) {
        Words media = has_media(world)
                          ? choose_words(behind, scatterer->interface.media, paths->media)
                          : splat_word(0);
        give_sight(world, paths, &scatterer->bsdf, media, flags, depth, &shadows);
    }
    if (has_immersed_gloss(world) || has_absorption(world))
        shadows.contribution =
            dimmed_by_media(world, paths, &scatterer->interface, behind, &shadows);
    return shadows;
}

/* A ray through glass starts behind the surface, so its sample is taken again from there. */
APART LightSample sample_through(const Bsdf *bsdf, const Lights *lights, Square at,
                                 LightSample front) {
    Mask behind = bsdf_is_translucent(bsdf) & is_behind(bsdf->surface, front.direction);
    if (!any(behind)) return front;
    LightSample back = sample_light(lights, point_behind(bsdf->surface), at);
    back.pdf = zero_unless(is_behind(bsdf->surface, back.direction), back.pdf);
    return (LightSample){choose3(behind, back.direction, front.direction),
                         choose(behind, back.reach, front.reach),
                         choose(behind, back.pdf, front.pdf), front.is_delta};
}

INLINE Choice choose_lights(const FlatWorld *world, const Paths *paths, const Bsdf *bsdf,
                            uint32_t depth) {
    Receivers receivers = {point_before(bsdf->surface), receiving_normal(bsdf)};
    return choose_light(&world->lights, &receivers, sampler_of(paths), depth, DIM_LIGHT_CHOICE);
}

/* A ray that has a target takes its colour from there. */
INLINE void color_by_lights(const FlatWorld *world, const Lights *lights, Choice choice,
                            ShadowRays *shadows) {
    Vecs color = lights->color;
    if (has_targets(world)) {
        Mask is_target = (lights->flags & LIGHT_IS_TARGET) != 0;
        shadows->target = choose_words(is_target, choice.light, shadows->target);
        color = choose3(is_target, grey(splat(1)), color);
    }
    shadows->contribution = mul(shadows->contribution, color);
}

/* Toward the chosen lights. */
INLINE ShadowRays sample_lights(const FlatWorld *world, const FlatCaustics *caustics,
                                const Paths *paths, const Scatterer *scatterer, Choice choice,
                                uint32_t depth) {
    const Bsdf *bsdf = &scatterer->bsdf;
    Lights lights;
    gather_lights(&lights, &world->lights, choice.light, paths->time);
    Square at = sample_2d(sampler_of(paths), depth, DIM_LIGHT);
    LightSample sample = sample_light(&lights, point_before(bsdf->surface), at);
    if (any_principled(bsdf->materials) && any(bsdf_is_translucent(bsdf) & bsdf_is_rough(bsdf)))
        sample = sample_through(bsdf, &lights, at, sample);
    sample.pdf *= choice.chance;
    Floats pdf;
    ShadowRays shadows =
        shadow_rays_along(world, paths, scatterer, &sample, lights.flags, depth, &pdf);
    Mask is_caustic = casts_on_receiver(caustics, paths->history, bsdf->materials);
    if (any(is_caustic))
        shadows.contribution = choose3(is_caustic & shoots_photons(caustics, &lights),
                                       grey(splat(0)), shadows.contribution);
    color_by_lights(world, &lights, choice, &shadows);
    return shadows;
}
