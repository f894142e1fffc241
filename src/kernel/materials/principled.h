/* The light that the principled material's layers send each way, and how to draw a direction.
 *
 * As in basic.h, what a smooth normal sends to the wrong side of the real surface is mirrored
 * back, and refraction keeps a path's weight though it narrows the packet. */
#pragma once

#include "kernel/materials/layers.h"
#include "kernel/materials/scatter.h"

/* Of all the layers but the sharp ones, for one direction. */
typedef struct {
    Vecs value; /* the BSDF times the cosine */
    Floats pdf;
} Response;

typedef struct {
    Vecs direction, weight;
    Floats pdf; /* 0 for a sharp layer's direction, or THROUGH_PANE */
} Draw;

/* In place of a pdf, for a direction that goes straight on through thin, sharp glass. */
#define THROUGH_PANE (-1.0F)

/* The share of the light that does so. */
INLINE Vecs straight_through(const Layers *layers) {
    const Microfacets *base = &layers->base;
    Floats facing = clamp(dot(base->normal, base->view), splat(0), splat(1));
    return choose3(layers->thin & (base->width == 0), split_at_microfacet(layers, facing).refracted,
                   grey(splat(0)));
}

/* A layer's `pdf` is that of its own draws, of which it makes `chance` of all. */
INLINE void add_response(Response *sum, Mask chosen, Vecs weight, Floats pdf, Floats chance) {
    sum->value = choose3(chosen, add_scaled(sum->value, pdf, weight), sum->value);
    sum->pdf += zero_unless(chosen, chance * pdf);
}

INLINE void add_reflection(Response *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                           Floats cosine) {
    const Microfacets *base = &layers->base, *top = &layers->top;
    Vecs microfacet = unit(add(base->view, outgoing));
    Floats facing = minimum(dot(microfacet, base->view), splat(1));
    FresnelSplit split = split_at_microfacet(layers, facing);
    add_response(sum, chosen, layers->diffuse, cosine * (1 / PI), layers->diffuse_chance);
    add_response(sum, chosen, scale(split.reflected, unshadowed(base, cosine)),
                 0.25F * microfacet_pdf(base, microfacet),
                 layers->base_chance * (1 - split.refracts));
    if (any(layers->coat > 0))
        add_response(
            sum, chosen,
            grey(layers->coat * fresnel(facing, splat(COAT_IOR)) * unshadowed(top, cosine)),
            0.25F * microfacet_pdf(top, microfacet), layers->top_chance);
}

/* After Walter et al., "Microfacet Models for Refraction through Rough Surfaces". */
INLINE void add_refraction(Response *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                           Floats cosine) {
    const Microfacets *base = &layers->base;
    Vecs half = add_scaled(base->view, layers->eta, outgoing);
    Vecs microfacet = scale(unit(half), times_sign(splat(1), dot(half, base->normal)));
    Floats facing = minimum(dot(microfacet, base->view), splat(1)),
           leaving = -dot(microfacet, outgoing);
    FresnelSplit split = split_at_microfacet(layers, facing);
    Floats stretch = layers->eta * layers->eta * leaving / dot(half, half);
    add_response(sum, chosen & (facing > 0) & (leaving > 0),
                 scale(split.refracted, unshadowed(base, cosine)),
                 microfacet_pdf(base, microfacet) * facing * stretch,
                 layers->base_chance * split.refracts);
}

INLINE void add_thin_passage(Response *sum, Mask chosen, const Layers *layers, Vecs outgoing,
                             Floats cosine) {
    const Microfacets *base = &layers->base;
    Vecs microfacet = unit(add(base->view, reflect(outgoing, base->normal)));
    FresnelSplit split =
        split_at_microfacet(layers, minimum(dot(microfacet, base->view), splat(1)));
    add_response(sum, chosen, scale(split.refracted, unshadowed(base, cosine)),
                 0.25F * microfacet_pdf(base, microfacet), layers->base_chance * split.refracts);
}

APART void principled_respond(const Layers *layers, const Surface *surface, Vecs outgoing,
                              Response *response) {
    Response sum = {grey(splat(0)), splat(0)};
    Mask outside = dot(outgoing, surface->normal) >= 0;
    for (int mirrored = 0; mirrored <= surface->smooth; mirrored++) {
        Floats cosine = dot(outgoing, surface->shading);
        Mask above = outside & (cosine > 0), below = ~outside & (cosine < 0) & (layers->glass > 0);
        if (any(above)) add_reflection(&sum, above, layers, outgoing, cosine);
        Mask solid = below & ~layers->thin, thin = below & layers->thin;
        if (any(solid)) add_refraction(&sum, solid, layers, outgoing, -cosine);
        if (any(thin)) add_thin_passage(&sum, thin, layers, outgoing, -cosine);
        outgoing = reflect(outgoing, surface->normal);
    }
    *response = sum;
}

INLINE Vecs refract(Vecs view, Vecs microfacet, Floats facing, Floats eta) {
    Floats far = square_root(maximum(mul_add(facing, facing, eta * eta - 1), splat(0)));
    return add_scaled(scale(view, -1 / eta), (facing - far) / eta, microfacet);
}

/* `choice`, in 0..1, decides between reflection and refraction. A rough layer's draw is weighed
 * against all the rough layers, since any of them might have made it. */
APART void principled_sample(const Layers *layers, const Surface *surface, Square at, Floats choice,
                             Draw *draw) {
    Mask diffuse = choose_with(layers->diffuse_chance, &at.u), coat = {0};
    if (any(layers->coat > 0))
        coat = choose_with(layers->top_chance / (layers->top_chance + layers->base_chance), &at.u);
    Microfacets microfacets = layers->base;
    microfacets.width = choose(coat, layers->top.width, microfacets.width);
    microfacets.reach = choose(coat, layers->top.reach, microfacets.reach);
    Vecs microfacet = sample_visible_normal(&microfacets, at);
    Floats facing = clamp(dot(microfacet, microfacets.view), splat(0), splat(1));
    FresnelSplit split = split_at_microfacet(layers, facing);
    Mask through = ~diffuse & ~coat & (choice < split.refracts);

    Vecs direction = reflect(scale(microfacets.view, splat(-1)), microfacet);
    if (any(through)) {
        Vecs beyond = choose3(layers->thin, reflect(direction, microfacets.normal),
                              refract(microfacets.view, microfacet, facing, layers->eta));
        direction = choose3(through, beyond, direction);
    }
    direction = unit(choose3(diffuse, lambertian_sample(microfacets.normal, at), direction));
    Mask escapes = through ^ (dot(direction, microfacets.normal) > 0);
    if (surface->smooth)
        direction = choose3(through ^ (dot(direction, surface->normal) < 0),
                            reflect(direction, surface->normal), direction);

    Response response;
    principled_respond(layers, surface, direction, &response);
    Vecs value = response.value;
    Floats chance = response.pdf;
    Mask is_delta = ~diffuse & (microfacets.width == 0);
    if (any(is_delta)) {
        Vecs of_base = choose3(through, split.refracted, split.reflected);
        Floats of_coat = layers->coat * fresnel(facing, splat(COAT_IOR));
        Floats turn = layers->base_chance * choose(through, split.refracts, 1 - split.refracts);
        value = choose3(is_delta, choose3(coat, grey(of_coat), of_base), value);
        chance = choose(is_delta, choose(coat, layers->top_chance, turn), chance);
        response.pdf = choose(is_delta, zero_unless(through & layers->thin, splat(THROUGH_PANE)),
                              response.pdf);
    }
    draw->direction = direction;
    draw->weight = choose3(escapes & (chance > 0), scale(value, 1 / chance), grey(splat(0)));
    draw->pdf = response.pdf;
}
