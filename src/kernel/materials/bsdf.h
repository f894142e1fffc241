/* How a surface, or a particle of fog, scatters light: one interface for all materials, with
 * bsdf_sample, bsdf_eval and bsdf_pdf. It works on lanes, and touches no queue. */
#pragma once

#include "kernel/materials/lobes.h"

/* Where the path began. The books' metal and glass are not reciprocal, nor is any BSDF about a
 * shading normal, so a path from a light must use the adjoint BSDF. */
typedef enum { FROM_CAMERA, FROM_LIGHT } TransportMode;

/* It writes in place: compilers copy and clear structs of this size with slow string instructions.
 */
INLINE void bsdf_open(Bsdf *bsdf, const Surface *surface, const Materials *materials, Vecs incoming,
                      Floats ior, Mask is_null) {
    bsdf->surface = surface;
    bsdf->materials = materials;
    bsdf->incoming = incoming;
    bsdf->ior = ior;
    bsdf->is_null = is_null;
    if (any_principled(materials)) lay_layers(&bsdf->layers, materials, surface, incoming, ior);
}

/* Whether it spreads light over directions, so that one toward a light may be among them. */
INLINE Mask bsdf_is_rough(const Bsdf *bsdf) {
    Mask rough =
        ~(material_only_emits(bsdf->materials) | basic_is_delta(bsdf->materials) | bsdf->is_null);
    if (!any_principled(bsdf->materials)) return rough;
    return rough & ~(is_principled(bsdf->materials) & layers_are_delta(&bsdf->layers));
}

/* Whether such light reaches it from behind too. */
INLINE Mask bsdf_is_translucent(const Bsdf *bsdf) {
    if (!any_principled(bsdf->materials)) return (Mask){0};
    return is_principled(bsdf->materials) & (bsdf->layers.glass + bsdf->layers.translucency > 0);
}

/* Mirrors and clear glass, which show other things more than themselves. */
INLINE Mask bsdf_is_specular(const Bsdf *bsdf) {
    Mask specular = basic_is_delta(bsdf->materials) | bsdf->is_null;
    if (!any_principled(bsdf->materials)) return specular;
    const Layers *layers = &bsdf->layers;
    return specular | (is_principled(bsdf->materials) & (greatest_width(&layers->base) < 0.01F) &
                       (layers->gloss < 0.1F));
}

/* The share of the light that goes through by a delta lobe. */
INLINE Vecs bsdf_delta_transmittance(const Bsdf *bsdf) {
    const Materials *materials = bsdf->materials;
    Floats passed = 1 - reflectance(-dot(bsdf->incoming, bsdf->surface->shading), bsdf->ior);
    Vecs share =
        scale(materials->color, zero_unless(materials->kind == MATERIAL_DIELECTRIC, passed));
    if (!any_principled(materials)) return share;
    return choose3(is_principled(materials), layers_delta_transmittance(&bsdf->layers), share);
}

/* The same place, as a ray meets it that comes back along `outgoing`. */
typedef struct {
    Surface surface;
    Bsdf bsdf;
} ReversedBsdf;

APART void reverse_bsdf(ReversedBsdf *reversed, const Bsdf *bsdf, Vecs outgoing, Mask transmits) {
    Surface *surface = &reversed->surface;
    Floats side = choose(transmits, splat(-1), splat(1));
    *surface = *bsdf->surface;
    surface->normal = scale(surface->normal, side);
    surface->smooth = scale(surface->smooth, side);
    surface->shading = scale(surface->shading, side);
    if (surface->has_directions) surface->coat = scale(surface->coat, side);
    surface->front ^= transmits;
    bsdf_open(&reversed->bsdf, surface, bsdf->materials, scale(outgoing, splat(-1)), bsdf->ior,
              bsdf->is_null);
}

/* The cosine of `outgoing` over that of `incoming`. It is 1 in fog. */
INLINE Floats cosine_ratio(Vecs normal, Vecs incoming, Vecs outgoing) {
    Floats ratio =
        absolute(dot(outgoing, normal)) / maximum(absolute(dot(incoming, normal)), splat(1e-6F));
    return choose(dot(normal, normal) > 0, ratio, splat(1));
}

APART Vecs adjoint_value(const Bsdf *bsdf, Vecs outgoing) {
    ReversedBsdf reversed;
    reverse_bsdf(&reversed, bsdf, outgoing, is_behind(bsdf->surface, outgoing));
    return scale(eval_lobes(&reversed.bsdf, scale(bsdf->incoming, splat(-1))).value,
                 cosine_ratio(bsdf->surface->normal, bsdf->incoming, outgoing));
}

/* Paths from the camera do not scale radiance by the square of eta, so those from a light must. */
APART Vecs adjoint_delta_weight(const Bsdf *bsdf, const BsdfSample *sample) {
    ReversedBsdf reversed;
    reverse_bsdf(&reversed, bsdf, sample->direction, sample->transmits);
    Floats passed = sum_of(bsdf_delta_transmittance(&reversed.bsdf)) /
                    maximum(sum_of(bsdf_delta_transmittance(bsdf)), splat(1e-30F));
    Floats tilt =
        cosine_ratio(bsdf->surface->normal, bsdf->incoming, sample->direction) *
        choose(sample->transmits,
               cosine_ratio(bsdf->surface->shading, sample->direction, bsdf->incoming), splat(1));
    return scale(sample->weight, tilt * choose(sample->transmits & ~bsdf->is_null,
                                               passed / (sample->eta * sample->eta), splat(1)));
}

INLINE BsdfValue bsdf_eval(const Bsdf *bsdf, Vecs outgoing, TransportMode mode) {
    BsdfValue lobes = eval_lobes(bsdf, outgoing);
    if (mode == FROM_LIGHT) lobes.value = adjoint_value(bsdf, outgoing);
    return lobes;
}

INLINE Floats bsdf_pdf(const Bsdf *bsdf, Vecs outgoing) { return eval_lobes(bsdf, outgoing).pdf; }

/* `choice` is read only where it is translucent. Unless `with_pdf`, the pdf may be left as 0. */
INLINE BsdfSample bsdf_sample(const Bsdf *bsdf, Square at, Floats choice, bool with_pdf,
                              TransportMode mode) {
    if (mode == FROM_CAMERA) return sample_lobes(bsdf, at, choice, with_pdf);
    BsdfSample sample = sample_lobes(bsdf, at, choice, true);
    if (!any(~sample.is_delta)) {
        sample.weight = adjoint_delta_weight(bsdf, &sample);
        return sample;
    }
    Mask is_kept = (sample.pdf > 0) & (sum_of(sample.weight) > 0);
    Vecs rough = scale(adjoint_value(bsdf, sample.direction), zero_unless(is_kept, 1 / sample.pdf));
    sample.weight = choose3(sample.is_delta, adjoint_delta_weight(bsdf, &sample), rough);
    return sample;
}
