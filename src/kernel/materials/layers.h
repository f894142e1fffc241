/* The principled material's layers, as one view sees them. From the top: a clear coat, and then a
 * mix of metal, glass, and gloss over a diffuse base. Each layer gets the light that those above it
 * do not reflect, so a white material loses none and makes none. */
#pragma once

#include "kernel/materials/albedos.h"
#include "kernel/materials/ggx.h"
#include "kernel/materials/material.h"

#define COAT_IOR 1.5F

/* Faint reflections are drawn more often than their share: they often show the brightest things. */
#define GLOSS_FAVOR 3.0F

typedef struct {
    Microfacets base; /* of metal, glass and gloss */
    Microfacets top;  /* of the coat */
    Vecs color, tint;
    Floats ior, eta; /* gloss is the same on both sides of a surface, but glass is not */
    Mask thin;       /* what goes through is the mirror image of a reflection, as in glTF */

    /* What each part's light is multiplied by. */
    Vecs metal, diffuse;
    Floats glass, gloss, coat;
    Floats matte; /* `diffuse` without its colour */
    Floats translucency; /* the share of the diffuse light that leaves on the far side */

    Floats base_chance, top_chance, diffuse_chance;
} Layers;

/* How a microfacet divides the light. */
typedef struct {
    Vecs reflected, refracted;
    Floats refracts; /* the chance that a path goes through */
} FresnelSplit;

/* Schlick's approximation, which is glTF's definition of a metal. */
INLINE Vecs metal_color(Vecs head_on, Floats cosine) {
    Floats m = 1 - cosine, rim = (m * m) * (m * m) * m;
    return add_scaled(grey(rim), 1 - rim, head_on);
}

INLINE FresnelSplit split_at_microfacet(const Layers *layers, Floats cosine) {
    Floats kept = fresnel(cosine, layers->ior);
    Vecs reflected =
        add(mul(layers->metal, metal_color(layers->color, cosine)), grey(layers->gloss * kept));
    if (!any(layers->glass > 0)) return (FresnelSplit){reflected, grey(splat(0)), splat(0)};
    kept = fresnel(cosine, layers->eta);
    reflected = add(reflected, grey(layers->glass * kept));
    Vecs refracted = scale(layers->tint, layers->glass * (1 - kept));
    Floats through = sum_of(refracted);
    return (FresnelSplit){reflected, refracted,
                          through / maximum(through + sum_of(reflected), splat(1e-30F))};
}

/* Light that meets another microfacet gets away in the end, dimmed by `mean` at each. It is taken
 * to leave as the first bounce's does, after Turquin, "Practical multiple scattering compensation
 * for microfacet models". */
INLINE Floats later_bounces(Floats mean, const Albedos *albedos) {
    return 1 / (1 - mean * (1 - albedos->mirror));
}

INLINE Microfacets microfacets_of(const Surface *surface, Vecs incoming, Floats roughness) {
    Vecs view = scale(incoming, splat(-1));
    Floats cosine = clamp(dot(view, surface->shading), splat(1e-4F), splat(1)),
           width = zero_unless(roughness >= LEAST_ROUGHNESS, roughness * roughness);
    return (Microfacets){surface->shading, view, cosine, width, reflecting_reach(width, cosine)};
}

/* Returns the share of the light that goes on to the layers below. */
INLINE Floats lay_coat(Layers *layers, Floats coat, Floats roughness) {
    layers->coat = coat;
    layers->top_chance = splat(0);
    if (!any(coat > 0)) return splat(1);
    Floats reflected = coat * albedos_at(splat(COAT_IOR), roughness, layers->top.cosine).gloss;
    layers->top_chance = GLOSS_FAVOR * reflected;
    return 1 - reflected;
}

INLINE void lay_base(Layers *layers, const Fields *fields, Floats light) {
    Floats cosine = layers->base.cosine;
    Albedos albedos = albedos_at(layers->ior, fields->roughness, cosine);
    Floats metal = light * fields->metallic, glass = (light - metal) * fields->transmission;
    Vecs mean =
        add_scaled(grey(splat(1.0F / 21)), splat(20.0F / 21), layers->color); /* of Schlick's */
    layers->metal = scale((Vecs){later_bounces(mean.x, &albedos), later_bounces(mean.y, &albedos),
                                 later_bounces(mean.z, &albedos)},
                          metal);
    layers->glass = glass / choose(layers->thin, albedos.mirror,
                                   choose(layers->eta > 1, albedos.entering, albedos.leaving));
    layers->base.reach = choose((glass > 0) & ~layers->thin, splat(1), layers->base.reach);
    layers->gloss = light - metal - glass;
    layers->matte = layers->gloss * (1 - albedos.gloss);
    layers->diffuse = scale(layers->color, layers->matte);
    layers->translucency = zero_unless(layers->gloss > 0, fields->translucency);

    /* The small terms keep a chance for whatever can reflect at all. */
    layers->base_chance = metal * (largest(metal_color(layers->color, cosine)) + 0.01F) + glass +
                          layers->gloss * GLOSS_FAVOR * (albedos.gloss + 1e-3F);
    layers->diffuse_chance = largest(layers->diffuse);
}

/* Light crosses two surfaces on its way through a shape, and then has the shape's colour. */
INLINE Vecs crossing_tint(Vecs color) {
    return (Vecs){square_root(color.x), square_root(color.y), square_root(color.z)};
}

/* `ior` is that of the inside over that of the outside. Lanes of other materials must hold fields
 * in range too, and their results mean nothing. */
APART void lay_layers(Layers *layers, const Materials *materials, const Surface *surface,
                      Vecs incoming, Floats ior) {
    const Fields *fields = &materials->fields;
    const Vecs *color = &materials->color;
    layers->base = microfacets_of(surface, incoming, fields->roughness);
    layers->top = microfacets_of(surface, incoming, fields->coat_roughness);
    layers->color = *color;
    layers->thin = fields->thin > 0;
    layers->tint = choose3(layers->thin, *color, crossing_tint(*color));
    layers->ior = clamp(maximum(ior, 1 / ior), splat(LEAST_IOR), splat(MOST_IOR));
    layers->eta = choose((surface->front | layers->thin) ^ (ior < 1), layers->ior, 1 / layers->ior);
    lay_base(layers, fields, lay_coat(layers, fields->coat, fields->coat_roughness));
    Floats total = layers->base_chance + layers->top_chance + layers->diffuse_chance;
    layers->base_chance /= total;
    layers->top_chance /= total;
    layers->diffuse_chance /= total;
}

/* Takes the diffuse light out of the chosen lanes, and returns the share of white that it was. */
INLINE Floats take_diffuse(Layers *layers, Mask chosen) {
    Floats rest = choose(chosen, layers->base_chance + layers->top_chance, splat(1));
    layers->base_chance /= rest;
    layers->top_chance /= rest;
    layers->diffuse_chance = zero_unless(~chosen, layers->diffuse_chance);
    layers->translucency = zero_unless(~chosen, layers->translucency);
    layers->diffuse = choose3(chosen, grey(splat(0)), layers->diffuse);
    return layers->matte;
}
