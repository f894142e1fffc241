/* Materials, whatever kind each lane has. A kind that no lane has costs one untaken branch. */
#pragma once

#include "kernel/scatter.h"
#include "kernel/shapes.h"

typedef struct {
    Words kind; /* a MaterialKind */
    Vecs color;
    Floats amount; /* fuzz, or index of refraction */
} Materials;

typedef struct {
    Vecs direction;
    Vecs weight; /* eval / pdf: the share of the light from `direction` that is passed on */
} Scattered;

INLINE Materials materials_at(const FlatWorld *world, const Surface *surface) {
    Floats4 flat = gather4(world->materials, surface->material & REF_INDEX_MASK);
    return (Materials){surface->material >> REF_INDEX_BITS, first_three(flat), flat.w};
}

INLINE Mask material_emits(const Materials *materials) {
    return materials->kind == MATERIAL_NORMAL;
}

INLINE Vecs material_emission(const Surface *surface) {
    return add_scaled(grey(splat(0.5F)), splat(0.5F), surface->normal);
}

INLINE Scattered material_sample(const Materials *materials, const Surface *surface, Vecs incoming,
                                 Square at) {
    Vecs normal = surface->normal, direction = normal;
    Mask mask = materials->kind == MATERIAL_LAMBERTIAN;
    if (any(mask)) direction = choose3(mask, lambertian_sample(normal, at), direction);
    mask = materials->kind == MATERIAL_HEMISPHERE;
    if (any(mask)) direction = choose3(mask, hemisphere_sample(normal, at), direction);
    mask = materials->kind == MATERIAL_METAL;
    if (any(mask))
        direction = choose3(mask, metal_sample(incoming, normal, materials->amount, at), direction);
    Mask glass = materials->kind == MATERIAL_DIELECTRIC;
    if (any(glass))
        direction = choose3(glass, dielectric_sample(incoming, surface, materials->amount, at.u),
                            direction);

    /* Glass tints only what passes through it. The others absorb what goes below the surface. */
    Mask above = dot(direction, normal) > 0;
    Vecs weight = choose3(above ^ glass, materials->color, grey(choose(glass, splat(1), splat(0))));
    return (Scattered){unit(direction), weight};
}

/* The density with which material_sample draws `outgoing`. It is 0 for mirrors and glass, whose
 * single directions cannot be met by chance. */
INLINE Floats material_pdf(const Materials *materials, const Surface *surface, Vecs incoming,
                           Vecs outgoing) {
    Vecs normal = surface->normal;
    Floats pdf = splat(0);
    pdf = choose(materials->kind == MATERIAL_LAMBERTIAN, lambertian_pdf(normal, outgoing), pdf);
    pdf = choose(materials->kind == MATERIAL_HEMISPHERE, hemisphere_pdf(normal, outgoing), pdf);
    Mask metal = materials->kind == MATERIAL_METAL;
    if (any(metal))
        pdf = choose(metal, metal_pdf(incoming, normal, materials->amount, outgoing), pdf);
    return pdf;
}

/* The BSDF times the cosine at `outgoing`. The book defines its materials by how they are sampled,
 * so this is their colour times that density. */
INLINE Vecs material_eval(const Materials *materials, const Surface *surface, Vecs incoming,
                          Vecs outgoing) {
    Floats pdf = material_pdf(materials, surface, incoming, outgoing);
    return scale(materials->color, choose(dot(outgoing, surface->normal) > 0, pdf, splat(0)));
}
