/* The lobes of the principled material: the light that its layers send each way, and how to draw a
 * direction. Refraction keeps a path's throughput, though it narrows the beam. */
#pragma once

#include "kernel/materials/layers.h"
#include "kernel/materials/scatter.h"

/* The share of the light that a delta lobe refracts, or lets straight through if it is thin. */
INLINE Vecs layers_delta_transmittance(const Layers *layers) {
    const Microfacets *base = &layers->base;
    Floats facing = clamp(dot(base->normal, base->view), splat(0), splat(1));
    return choose3(base->width == 0, split_at_microfacet(layers, facing).refracted, grey(splat(0)));
}

INLINE Mask layers_are_delta(const Layers *layers) {
    return (layers->base.width == 0) & (layers->diffuse_chance + layers->sheen_chance == 0) &
           ((layers->top.width == 0) | (layers->coat == 0));
}

/* A layer's `pdf` is that of its own draws, of which it makes `chance` of all. */
INLINE void add_lobe(BsdfValue *sum, Mask chosen, Vecs weight, Floats pdf, Floats chance) {
    sum->value = choose3(chosen, add_scaled(sum->value, pdf, weight), sum->value);
    sum->pdf += zero_unless(chosen, chance * pdf);
}

INLINE void add_sheen(BsdfValue *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                      Floats cosine) {
    const Sheen *sheen = &layers->sheen;
    Floats pdf = sheen_pdf(sheen, cosine);
    add_lobe(sum, chosen,
             scale(sheen->color, sheen_value(sheen, &layers->base, outgoing, cosine) / pdf), pdf,
             layers->sheen_chance);
}

INLINE Vecs refract(Vecs view, Vecs microfacet, Floats facing, Floats eta) {
    Floats far = square_root(maximum(mul_add(facing, facing, eta * eta - 1), splat(0)));
    return add_scaled(scale(view, -1 / eta), (facing - far) / eta, microfacet);
}

/* The albedo of solid glass is that without a finish. It still holds if the light that a finish
 * moves between refraction and reflection is shadowed alike on both: as the more shadowed of the
 * two. */
APART Floats shadowing_of_excess(const Layers *layers, Vecs microfacet, Floats facing) {
    const Microfacets *base = &layers->base;
    Vecs back = reflect(scale(base->view, splat(-1)), microfacet),
         on = refract(base->view, microfacet, facing, layers->eta);
    Floats lower = minimum(dot(back, base->normal), -dot(on, base->normal));
    return unshadowed(base, back, maximum(lower, splat(0)));
}

INLINE void add_reflection(BsdfValue *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                           Floats cosine) {
    const Microfacets *base = &layers->base, *top = &layers->top;
    Vecs microfacet = unit(add(base->view, outgoing));
    Floats facing = minimum(dot(microfacet, base->view), splat(1));
    if (any(layers->coat > 0)) {
        Floats of_coat = dot(outgoing, top->normal);
        add_lobe(sum, chosen & (of_coat > 0),
                 grey(layers->coat * fresnel(facing, splat(COAT_IOR)) *
                      unshadowed(top, outgoing, of_coat)),
                 0.25F * microfacet_pdf(top, microfacet), layers->top_chance);
    }
    chosen &= cosine > 0;
    FresnelSplit split = split_at_microfacet(layers, facing);
    add_lobe(sum, chosen, layers->diffuse, cosine * (1 / PI),
             layers->diffuse_chance * (1 - layers->translucency));
    Floats passed = unshadowed(base, outgoing, cosine);
    Vecs weight = scale(split.reflected, passed);
    if (has_finish(layers) && any((layers->glass > 0) & ~layers->thin))
        weight = add_scaled(
            weight,
            zero_unless(~layers->thin, shadowing_of_excess(layers, microfacet, facing) - passed),
            split.excess);
    add_lobe(sum, chosen, weight, 0.25F * microfacet_pdf(base, microfacet),
             layers->base_chance * (1 - split.refracts));
    if (has_sheen(layers)) add_sheen(sum, chosen, layers, outgoing, cosine);
}

/* After Walter et al., "Microfacet Models for Refraction through Rough Surfaces". */
INLINE void add_refraction(BsdfValue *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                           Floats cosine) {
    const Microfacets *base = &layers->base;
    Vecs half = add_scaled(base->view, layers->eta, outgoing);
    Vecs microfacet = scale(unit(half), times_sign(splat(1), dot(half, base->normal)));
    Floats facing = minimum(dot(microfacet, base->view), splat(1)),
           leaving = -dot(microfacet, outgoing);
    FresnelSplit split = split_at_microfacet(layers, facing);
    Floats stretch = layers->eta * layers->eta * leaving / dot(half, half);
    Floats passed = unshadowed(base, outgoing, cosine);
    Vecs weight = scale(split.refracted, passed);
    if (has_finish(layers))
        weight =
            clamp_color(add_scaled(weight, passed - shadowing_of_excess(layers, microfacet, facing),
                                   mul(layers->tint, split.excess)),
                        splat(INFINITY));
    add_lobe(sum, chosen & (facing > 0) & (leaving > 0), weight,
             microfacet_pdf(base, microfacet) * facing * stretch,
             layers->base_chance * split.refracts);
}

INLINE void add_thin_passage(BsdfValue *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                             Floats cosine) {
    const Microfacets *base = &layers->base;
    Vecs microfacet = unit(add(base->view, reflect(outgoing, base->normal)));
    FresnelSplit split =
        split_at_microfacet(layers, minimum(dot(microfacet, base->view), splat(1)));
    add_lobe(sum, chosen, scale(split.refracted, unshadowed(base, outgoing, cosine)),
             0.25F * microfacet_pdf(base, microfacet), layers->base_chance * split.refracts);
}

INLINE void add_transmission(BsdfValue *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                             Floats cosine) {
    if (any(layers->translucency > 0))
        add_lobe(sum, chosen & (layers->translucency > 0), layers->translucent, cosine * (1 / PI),
                 layers->diffuse_chance * layers->translucency);
    Mask glass = chosen & (layers->glass > 0), solid = glass & ~layers->thin,
         thin = glass & layers->thin;
    if (any(solid)) add_refraction(sum, solid, layers, outgoing, cosine);
    if (any(thin)) add_thin_passage(sum, thin, layers, outgoing, cosine);
}

INLINE void add_layers(const Layers *layers, Vecs outgoing, Mask above, Mask below,
                       BsdfValue *total) {
    BsdfValue sum = *total;
    Floats cosine = dot(outgoing, layers->base.normal);
    below &= cosine < 0;
    if (any(above)) add_reflection(&sum, above, layers, outgoing, cosine);
    if (any(below)) add_transmission(&sum, below, layers, outgoing, -cosine);
    *total = sum;
}

/* This is a copy of its own, so that the compiler drops the extensions from the other. */
APART void add_extended_layers(const Layers *layers, Vecs outgoing, Mask above, Mask below,
                               BsdfValue *total) {
    add_layers(layers, outgoing, above, below, total);
}

/* Adds the lobes that reflect to the lanes `above`, and those that transmit to the lanes `below`.
 */
APART void layers_eval(const Layers *layers, Vecs outgoing, Mask above, Mask below,
                       BsdfValue *total) {
    if (are_extended(layers))
        add_extended_layers(layers, outgoing, above, below, total);
    else
        add_layers(layers, outgoing, above, below, total);
}

/* Turns them into the coat's in the chosen lanes. `stretch` is room for what is left of theirs. */
INLINE void take_coat(Microfacets *microfacets, const Microfacets *top, Mask chosen,
                      Anisotropy *stretch) {
    microfacets->normal = choose3(chosen, top->normal, microfacets->normal);
    microfacets->width = choose(chosen, top->width, microfacets->width);
    microfacets->reach = choose(chosen, top->reach, microfacets->reach);
    if (!is_stretched(microfacets)) return;
    *stretch = *microfacets->stretch;
    stretch->tangent = choose3(chosen, grey(splat(0)), stretch->tangent);
    microfacets->stretch = stretch;
}

/* Of the diffuse lobes, or of sheen. */
INLINE Vecs soft_direction(const Layers *layers, Square at, Mask sheen, Mask through) {
    Vecs direction = lambertian_sample(layers->base.normal, at);
    if (any(through)) direction = choose3(through, scale(direction, splat(-1)), direction);
    if (!has_sheen(layers)) return direction;
    return choose3(sheen, sheen_sample(&layers->sheen, layers->base.normal, at), direction);
}

INLINE void draw_layers(const Layers *layers, Square at, Floats choice, Mask chosen,
                        BsdfSample *sample) {
    Mask diffuse = choose_with(layers->diffuse_chance, &at.u), sheen = {0}, coat = {0};
    Floats glossy = layers->top_chance + layers->base_chance;
    if (has_sheen(layers))
        sheen = choose_with(
            zero_unless(~diffuse, layers->sheen_chance / (layers->sheen_chance + glossy)), &at.u);
    Mask soft = diffuse | sheen;
    Microfacets microfacets = layers->base;
    Anisotropy stretch;
    if (any(layers->coat > 0)) {
        coat = choose_with(zero_unless(~soft, layers->top_chance / glossy), &at.u);
        take_coat(&microfacets, &layers->top, coat, &stretch);
    }
    Vecs microfacet = sample_visible_normal(&microfacets, at);
    Floats facing = clamp(dot(microfacet, microfacets.view), splat(0), splat(1));
    FresnelSplit split = split_at_microfacet(layers, facing);
    Mask through = choice < choose(diffuse, layers->translucency,
                                   zero_unless(~(coat | sheen), split.refracts));

    Vecs direction = reflect(scale(microfacets.view, splat(-1)), microfacet);
    if (any(through)) {
        Vecs beyond = choose3(layers->thin, reflect(direction, microfacets.normal),
                              refract(microfacets.view, microfacet, facing, layers->eta));
        direction = choose3(through, beyond, direction);
    }
    if (any(soft)) direction = choose3(soft, soft_direction(layers, at, sheen, through), direction);
    direction = unit(direction);
    Mask escapes = through ^ (dot(direction, microfacets.normal) > 0);
    Mask is_delta = ~soft & (microfacets.width == 0);
    Vecs weight = grey(splat(1));
    if (any(is_delta)) {
        Vecs of_base = choose3(through, split.refracted, split.reflected);
        Floats of_coat = layers->coat * fresnel(facing, splat(COAT_IOR));
        Floats turn = layers->base_chance * choose(through, split.refracts, 1 - split.refracts);
        Floats chance = choose(coat, layers->top_chance, turn);
        weight =
            choose3(is_delta, scale(choose3(coat, grey(of_coat), of_base), 1 / chance), weight);
        escapes &= ~is_delta | (chance > 0);
    }
    sample->direction = choose3(chosen, direction, sample->direction);
    sample->weight = choose3(chosen, choose3(escapes, weight, grey(splat(0))), sample->weight);
    sample->is_delta |= chosen & is_delta;
    sample->transmits |= chosen & through;
    sample->is_straight = chosen & is_delta & through & layers->thin;
}

APART void draw_extended_layers(const Layers *layers, Square at, Floats choice, Mask chosen,
                                BsdfSample *sample) {
    draw_layers(layers, at, choice, chosen, sample);
}

/* For the `chosen` lanes. `choice`, in 0..1, decides between reflection and transmission. Any of
 * the rough lobes might have made a rough lobe's sample, so its weight is left as 1, for the caller
 * to multiply by value / pdf. */
APART void layers_sample(const Layers *layers, Square at, Floats choice, Mask chosen,
                         BsdfSample *sample) {
    if (are_extended(layers))
        draw_extended_layers(layers, at, choice, chosen, sample);
    else
        draw_layers(layers, at, choice, chosen, sample);
}
