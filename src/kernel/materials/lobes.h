/* A BSDF as a path from the camera meets it: the lobes of each lane's material, about its shading
 * normal. bsdf.h has the interface.
 *
 * That normal is not the face's, so a lobe can send light to the wrong side. Such a direction is
 * mirrored back, and then no light is lost and none leaks. A delta lobe is mirrored in the face.
 * A rough one is mirrored in the smooth surface, and so only where a map has tilted it: its ray
 * starts on that surface, and to mirror it in the face would light that face twice. */
#pragma once

#include "kernel/materials/basic.h"
#include "kernel/materials/principled.h"

typedef struct {
    const Surface *surface;
    const Materials *materials;
    Vecs incoming; /* unit, and toward the surface */
    Floats ior;    /* of the inside over that of the outside */
    Mask is_null;  /* the surface is not really there, and light goes straight on */
    Layers layers; /* only if some lane is principled */
} Bsdf;

INLINE void add_lobes(BsdfValue *sum, const Bsdf *bsdf, Vecs outgoing, Mask behind) {
    const Materials *materials = bsdf->materials;
    Vecs normal = bsdf->surface->shading;
    Floats pdf = zero_unless(~behind & (dot(outgoing, normal) >= 0),
                             basic_pdf(materials, normal, bsdf->incoming, outgoing));
    *sum = (BsdfValue){add_scaled(sum->value, pdf, materials->color), sum->pdf + pdf};
    if (!any_principled(materials)) return;
    Mask layered = is_principled(materials) & ~bsdf->is_null & ~layers_are_delta(&bsdf->layers);
    if (!any(layered)) return;
    BsdfValue total = *sum; /* so that the others can keep `sum` in registers */
    layers_eval(&bsdf->layers, outgoing, layered & ~behind, layered & behind, &total);
    *sum = total;
}

INLINE BsdfValue eval_lobes(const Bsdf *bsdf, Vecs outgoing) {
    const Surface *surface = bsdf->surface;
    Mask behind = is_behind(surface, outgoing);
    BsdfValue sum = {grey(splat(0)), splat(0)};
    for (int mirrored = 0; mirrored <= surface->is_mapped; mirrored++)
        add_lobes(&sum, bsdf, mirrored ? reflect(outgoing, surface->smooth) : outgoing, behind);
    return sum;
}

INLINE Vecs on_its_side(const Surface *surface, const BsdfSample *sample) {
    if (!surface->is_smoothed && !surface->is_mapped) return sample->direction;
    Vecs normal = choose3(sample->is_delta, surface->normal, surface->smooth);
    return choose3(sample->transmits ^ (dot(sample->direction, normal) < 0),
                   reflect(sample->direction, normal), sample->direction);
}

INLINE void pass_null_surfaces(const Bsdf *bsdf, BsdfSample *sample) {
    Mask is_null = bsdf->is_null;
    sample->direction = choose3(is_null, bsdf->incoming, sample->direction);
    sample->weight = choose3(is_null, grey(splat(1)), sample->weight);
    sample->is_delta |= is_null;
    sample->transmits |= is_null;
}

/* For a ray that goes through. */
INLINE Floats eta_across(const Bsdf *bsdf) {
    Floats eta = choose(bsdf->surface->front, bsdf->ior, 1 / bsdf->ior);
    if (any_principled(bsdf->materials))
        eta = choose(
            is_principled(bsdf->materials),
            choose(bsdf->layers.thin | (bsdf->layers.glass == 0), splat(1), bsdf->layers.eta), eta);
    return choose(bsdf->is_null, splat(1), eta);
}

/* The sample has yet to be weighed. */
INLINE BsdfSample draw_lobes(const Bsdf *bsdf, Square at, Floats choice) {
    const Materials *materials = bsdf->materials;
    BsdfSample sample = basic_sample(materials, bsdf->surface, bsdf->incoming, bsdf->ior, at);
    if (any_principled(materials)) {
        BsdfSample both = sample;
        layers_sample(&bsdf->layers, at, choice, is_principled(materials), &both);
        sample = both;
    }
    if (any(bsdf->is_null)) pass_null_surfaces(bsdf, &sample);
    sample.direction = on_its_side(bsdf->surface, &sample);
    sample.eta = choose(sample.transmits, eta_across(bsdf), splat(1));
    return sample;
}

/* Gives it its pdf. Only a rough lobe of the principled material needs that for its weight. */
INLINE void weigh_sample(const Bsdf *bsdf, BsdfSample *sample) {
    BsdfValue lobes = eval_lobes(bsdf, sample->direction);
    sample->pdf = zero_unless(~sample->is_delta, lobes.pdf);
    if (!any_principled(bsdf->materials)) return;
    Vecs weight =
        mul(sample->weight, scale(lobes.value, zero_unless(lobes.pdf > 0, 1 / lobes.pdf)));
    sample->weight =
        choose3(is_principled(bsdf->materials) & ~sample->is_delta, weight, sample->weight);
}

INLINE BsdfSample sample_lobes(const Bsdf *bsdf, Square at, Floats choice, bool with_pdf) {
    BsdfSample sample = draw_lobes(bsdf, at, choice);
    if (any_principled(bsdf->materials) ? any(~sample.is_delta) : with_pdf)
        weigh_sample(bsdf, &sample);
    return sample;
}
