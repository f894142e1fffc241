/* The principled material's layers, as one view sees them. From the top: a clear coat, sheen, and
 * then a mix of metal, glass, and gloss over a diffuse base. Each layer gets the light that those
 * above it do not reflect, so a white material loses none and makes none. */
#pragma once

#include "kernel/materials/finish.h"
#include "kernel/materials/sheen.h"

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
    Vecs metal;
    Floats glass, gloss, coat;
    Vecs diffuse;               /* the base, and the haze of rough glass */
    Vecs translucent;           /* the same on the far side, where `translucency` is above 0 */
    Vecs matte;                 /* the base on both sides, without its colour */
    Floats near_haze, far_haze; /* the second without its tint */

    Floats translucency; /* the chance that a diffuse draw goes through */
    Floats base_chance, top_chance, diffuse_chance, sheen_chance;

    /* Each of these means something only if some lane has it. */
    bool has_finish, has_sheen;
    Finish finish;
    Sheen sheen;
    Anisotropy stretch;
} Layers;

INLINE bool has_finish(const Layers *layers) { return __builtin_expect(layers->has_finish, false); }
INLINE bool has_sheen(const Layers *layers) { return __builtin_expect(layers->has_sheen, false); }

INLINE bool are_extended(const Layers *layers) {
    return has_finish(layers) || has_sheen(layers) || is_stretched(&layers->base);
}

/* How a microfacet divides the light. */
typedef struct {
    Vecs reflected, refracted;
    Floats refracts; /* the chance that a path goes through */
    Vecs excess;     /* what glass reflects because of its finish, which may be below 0 */
} FresnelSplit;

INLINE FresnelSplit split_into(Vecs reflected, Vecs refracted) {
    Floats through = sum_of(refracted);
    return (FresnelSplit){.reflected = reflected,
                          .refracted = refracted,
                          .refracts =
                              through / maximum(through + sum_of(reflected), splat(1e-30F))};
}

/* Of the light that it has not `kept` back. */
INLINE Vecs refracted_by_glass(const Layers *layers, Vecs kept) {
    return mul(layers->tint, scale(sub(grey(splat(1)), kept), layers->glass));
}

/* Adds glass without a finish to what the other parts have `reflected`. */
INLINE FresnelSplit split_at_glass(const Layers *layers, Vecs reflected, Floats kept) {
    return split_into(add(reflected, grey(layers->glass * kept)),
                      refracted_by_glass(layers, grey(kept)));
}

/* Rough glass keeps a chance for both ways; see shadowing_of_excess. */
INLINE FresnelSplit split_at_finished_glass(const Layers *layers, Vecs reflected, Floats cosine) {
    Floats plain = fresnel(cosine, layers->eta);
    Reflectance glass = finished_glass(&layers->finish, cosine, layers->eta);
    FresnelSplit split = split_into(add(reflected, scale(glass.reflected, layers->glass)),
                                    refracted_by_glass(layers, glass.kept));
    split.excess = scale(sub(glass.reflected, grey(plain)), layers->glass);
    Floats change = split_at_glass(layers, reflected, plain).refracts - split.refracts;
    split.refracts += zero_unless(layers->base.width > 0, 0.25F * change);
    return split;
}

APART FresnelSplit split_at_finish(const Layers *layers, Floats cosine) {
    const Finish *finish = &layers->finish;
    Vecs reflected = grey(splat(0));
    if (any(layers->gloss + sum_of(layers->metal) > 0)) {
        ThinFilm film;
        if (finish->has_film) open_finish_film(&film, finish, cosine);
        Reflectance gloss = finished_dielectric(finish, &film, fresnel(cosine, layers->ior));
        reflected = add(mul(layers->metal, finished_metal(finish, &film, layers->color, cosine)),
                        scale(gloss.reflected, layers->gloss));
    }
    if (!any(layers->glass > 0)) return (FresnelSplit){.reflected = reflected};
    return split_at_finished_glass(layers, reflected, cosine);
}

INLINE FresnelSplit split_at_microfacet(const Layers *layers, Floats cosine) {
    if (has_finish(layers)) return split_at_finish(layers, cosine);
    Floats kept = fresnel(cosine, layers->ior);
    Vecs reflected =
        add(mul(layers->metal, metal_color(layers->color, cosine)), grey(layers->gloss * kept));
    if (!any(layers->glass > 0)) return (FresnelSplit){.reflected = reflected};
    return split_at_glass(layers, reflected, fresnel(cosine, layers->eta));
}

/* Light that meets another microfacet gets away in the end, dimmed by `mean` at each. It is taken
 * to leave as the first bounce's does, after Turquin, "Practical multiple scattering compensation
 * for microfacet models". */
INLINE Floats later_bounces(Floats mean, const Albedos *albedos) {
    return 1 / (1 - mean * (1 - albedos->mirror));
}

INLINE void open_microfacets(Microfacets *microfacets, Vecs normal, Vecs incoming,
                             Floats roughness) {
    Vecs view = scale(incoming, splat(-1));
    Floats cosine = clamp(dot(view, normal), splat(1e-4F), splat(1)),
           width = zero_unless(roughness >= LEAST_ROUGHNESS, roughness * roughness);
    microfacets->normal = normal;
    microfacets->view = view;
    microfacets->cosine = cosine;
    microfacets->width = width;
    microfacets->reach = reflecting_reach(width, cosine);
    microfacets->stretch = NULL;
}

/* This and the next return the share of the light that goes on to the layers below. */
INLINE Floats lay_coat(Layers *layers, const Fields *fields, const Surface *surface,
                       Vecs incoming) {
    layers->coat = fields->coat;
    layers->top_chance = layers->top.width = splat(0);
    if (!any(fields->coat > 0)) return splat(1);
    open_microfacets(&layers->top, surface->has_directions ? surface->coat : surface->shading,
                     incoming, fields->coat_roughness);
    Floats reflected =
        fields->coat *
        albedos_at(splat(COAT_IOR), fields->coat_roughness, layers->top.cosine, (Mask){0}).gloss;
    layers->top_chance = GLOSS_FAVOR * reflected;
    return 1 - reflected;
}

APART Floats lay_sheen(Layers *layers, const Fields *fields, Floats light) {
    Floats most = largest(fields->sheen);
    layers->has_sheen = any(most > 0);
    if (!layers->has_sheen) return light;
    Floats roughness = maximum(fields->sheen_roughness, splat(LEAST_SHEEN_ROUGHNESS));
    Floats albedo = sheen_albedo(roughness, layers->base.cosine);
    layers->sheen = sheen_of(scale(fields->sheen, light), roughness);
    layers->sheen_chance = light * most * (albedo + 0.01F);
    return light * (1 - most * albedo);
}

/* As glTF defines it. A lobe that is rough one way is no delta lobe the other way. Returns the
 * anisotropy that it has given each lane. */
INLINE Floats stretch_base(Layers *layers, const Materials *materials, const Surface *surface) {
    Microfacets *base = &layers->base;
    if (!surface->has_directions) return splat(0);
    Floats anisotropy = material_anisotropy(materials);
    Vecs tangent = add_scaled(surface->tangent, -dot(surface->tangent, base->normal), base->normal);
    Mask chosen = (anisotropy >= LEAST_ROUGHNESS) & (dot(tangent, tangent) > 1e-6F);
    if (!any(chosen)) return splat(0);
    Floats across = maximum(base->width, splat(LEAST_ROUGHNESS * LEAST_ROUGHNESS)),
           along = mul_add(1 - across, anisotropy * anisotropy, across);
    layers->stretch = (Anisotropy){choose3(chosen, unit(tangent), grey(splat(0))),
                                   choose(chosen, along / across, splat(1))};
    base->stretch = &layers->stretch;
    base->width = choose(chosen, across, base->width);
    return zero_unless(chosen, anisotropy);
}

/* Gives the base its stretch and its finish, and `albedos` the change that the first makes. Returns
 * what the gloss then reflects in all. */
APART Reflectance extend_base(Layers *layers, const Materials *materials, const Surface *surface,
                              Albedos *albedos) {
    const Microfacets *base = &layers->base;
    const Finish *finish = &layers->finish;
    Floats anisotropy = stretch_base(layers, materials, surface), aside = splat(0);
    layers->finish = finish_of(&materials->fields, is_principled(materials), layers->ior);
    layers->has_finish = finish->has_film || any(finish->is_tinted);
    if (base->stretch) aside = dot(base->view, cross(base->normal, base->stretch->tangent));
    Facings facings = {0};
    if (base->stretch || finish->has_film)
        facings = facings_at(materials->fields.roughness, anisotropy, base->cosine, aside);
    if (base->stretch) {
        albedos->mirror = choose(anisotropy > 0, facings.mirror, albedos->mirror);
        albedos->gloss = choose(anisotropy > 0, gloss_albedo(&facings, base->cosine, layers->ior),
                                albedos->gloss);
    }
    return finished_albedo(finish, albedos, &facings, base->cosine, layers->ior);
}

/* Light crosses two surfaces on its way through a shape, and then has the shape's colour. */
INLINE Vecs crossing_tint(Vecs color) {
    return (Vecs){square_root(color.x), square_root(color.y), square_root(color.z)};
}

/* Returns its haze, after Kulla and Conty, "Revisiting Physically Based Shading at Imageworks". */
INLINE Floats lay_glass(Layers *layers, Floats glass, Floats roughness, const Albedos *albedos) {
    layers->glass = glass;
    layers->tint = layers->color;
    if (!any(glass > 0)) return splat(0);
    layers->tint = choose3(layers->thin, layers->color, crossing_tint(layers->color));
    Floats onset = clamp((roughness - CLEAREST_HAZE) * (1 / HAZE_ONSET), splat(0), splat(1));
    Floats haze = zero_unless(~layers->thin, glass * onset * maximum(1 - albedos->glass, splat(0)));
    layers->glass = (glass - haze) / choose(layers->thin, albedos->mirror, albedos->glass);
    layers->base.reach = choose((glass > 0) & ~layers->thin, splat(1), layers->base.reach);
    return haze;
}

/* Moves a share of the base's diffuse light to the far side, and adds the haze to both. */
INLINE void divide_diffuse(Layers *layers, Floats translucency, Floats haze, Floats passing) {
    Vecs base = layers->diffuse;
    layers->near_haze = haze * (1 - passing);
    layers->far_haze = haze * passing;
    layers->diffuse = add_scaled(grey(layers->near_haze), 1 - translucency, base);
    layers->translucent = add_scaled(scale(layers->tint, layers->far_haze), translucency, base);
    Floats far = largest(layers->translucent);
    layers->diffuse_chance = largest(layers->diffuse) + far;
    layers->translucency = far / maximum(layers->diffuse_chance, splat(1e-30F));
}

INLINE void lay_diffuse(Layers *layers, Vecs kept) {
    layers->matte = scale(sub(grey(splat(1)), kept), layers->gloss);
    layers->diffuse = mul(layers->color, layers->matte);
    layers->diffuse_chance = largest(layers->diffuse);
    layers->translucency = layers->near_haze = layers->far_haze = splat(0);
}

INLINE void lay_base(Layers *layers, const Materials *materials, const Surface *surface,
                     Floats light, bool is_extended) {
    const Fields *fields = &materials->fields;
    Floats cosine = layers->base.cosine;
    Floats metal = light * fields->metallic, glass = (light - metal) * fields->transmission;
    Albedos albedos = albedos_at(layers->ior, fields->roughness, cosine, layers->eta < 1);
    Reflectance gloss = {grey(albedos.gloss), grey(albedos.gloss)};
    if (is_extended) gloss = extend_base(layers, materials, surface, &albedos);
    Vecs mean =
        add_scaled(grey(splat(1.0F / 21)), splat(20.0F / 21), layers->color); /* of Schlick's */
    layers->metal = scale((Vecs){later_bounces(mean.x, &albedos), later_bounces(mean.y, &albedos),
                                 later_bounces(mean.z, &albedos)},
                          metal);
    layers->gloss = light - metal - glass;
    Floats haze = lay_glass(layers, glass, fields->roughness, &albedos);
    lay_diffuse(layers, gloss.kept);
    if (any(fields->translucency + haze > 0))
        divide_diffuse(layers, fields->translucency, haze, albedos.passing);

    /* The small terms keep a chance for whatever can reflect at all. */
    layers->base_chance = metal * (largest(metal_color(layers->color, cosine)) + 0.01F) + glass -
                          haze + layers->gloss * GLOSS_FAVOR * (largest(gloss.reflected) + 1e-3F);
}

/* Makes the chances add up to 1. */
INLINE void share_out_draws(Layers *layers) {
    Floats each = 1 / (layers->base_chance + layers->top_chance + layers->diffuse_chance +
                       layers->sheen_chance);
    layers->base_chance *= each;
    layers->top_chance *= each;
    layers->diffuse_chance *= each;
    layers->sheen_chance *= each;
}

INLINE void lay_each_layer(Layers *layers, const Materials *materials, const Surface *surface,
                           Vecs incoming, Floats ior, bool is_extended) {
    const Fields *fields = &materials->fields;
    open_microfacets(&layers->base, surface->shading, incoming, fields->roughness);
    layers->color = materials->color;
    layers->thin = fields->thin > 0;
    layers->ior = clamp(maximum(ior, 1 / ior), splat(LEAST_IOR), splat(MOST_IOR));
    layers->eta = choose((surface->front | layers->thin) ^ (ior < 1), layers->ior, 1 / layers->ior);
    layers->has_finish = layers->has_sheen = false;
    layers->sheen_chance = splat(0);
    Floats light = lay_coat(layers, fields, surface, incoming);
    if (is_extended) light = lay_sheen(layers, fields, light);
    lay_base(layers, materials, surface, light, is_extended);
    share_out_draws(layers);
}

/* `ior` is that of the inside over that of the outside. Lanes of other materials must hold fields
 * in range too, and their results mean nothing. */
APART void lay_layers(Layers *layers, const Materials *materials, const Surface *surface,
                      Vecs incoming, Floats ior) {
    if (any_extended(materials))
        lay_each_layer(layers, materials, surface, incoming, ior, true);
    else
        lay_each_layer(layers, materials, surface, incoming, ior, false);
}

/* For lanes that lie on something opaque: what would go through comes back. */
INLINE void turn_back_translucency(Layers *layers, Mask chosen) {
    chosen &= layers->translucency > 0;
    layers->diffuse = choose3(chosen, add(layers->diffuse, layers->translucent), layers->diffuse);
    layers->translucency = zero_unless(~chosen, layers->translucency);
    layers->far_haze = zero_unless(~chosen, layers->far_haze);
}

/* The sum of the channels of the base's diffuse light, on the near side or the `far` one. */
INLINE Floats diffuse_of_base(const Layers *layers, Mask far) {
    Floats near = zero_unless(~far, sum_of(layers->diffuse) - 3 * layers->near_haze);
    far &= layers->translucency > 0;
    if (!any(far)) return near;
    return choose(far, sum_of(layers->translucent) - layers->far_haze * sum_of(layers->tint), near);
}

/* Takes the base's diffuse light out of the chosen lanes, and returns the share of white that it
 * was. The haze of rough glass stays. */
INLINE Vecs take_diffuse(Layers *layers, Mask chosen) {
    Vecs through = scale(layers->tint, layers->far_haze);
    Floats haze = layers->near_haze + largest(through),
           all = largest(layers->diffuse) / maximum(1 - layers->translucency, splat(1e-30F)),
           chance = layers->diffuse_chance * haze / maximum(maximum(all, haze), splat(1e-30F));
    Floats rest = choose(
        chosen, layers->base_chance + layers->top_chance + layers->sheen_chance + chance, splat(1));
    layers->base_chance /= rest;
    layers->top_chance /= rest;
    layers->sheen_chance /= rest;
    layers->diffuse_chance = choose(chosen, chance / rest, layers->diffuse_chance);
    layers->diffuse = choose3(chosen, grey(layers->near_haze), layers->diffuse);
    if (any(layers->translucency > 0))
        layers->translucent = choose3(chosen, through, layers->translucent);
    layers->translucency =
        choose(chosen, largest(through) / maximum(haze, splat(1e-30F)), layers->translucency);
    return layers->matte;
}
