/* The book's materials, whatever kind each lane has. A kind that no lane has costs one untaken
 * branch.
 *
 * The book defines its materials by how they are sampled, so each reflects its colour times the
 * pdf of its samples. About a smooth normal, a sample can fall on the wrong side of the real
 * surface. It is mirrored back, so that no light is lost and none leaks. */
#pragma once

#include "kernel/materials/scatter.h"

typedef struct {
    Words kind; /* a MaterialKind */
    Vecs color;
    Floats amount;
} Materials;

typedef struct {
    Vecs direction;
    Vecs weight; /* eval / pdf: the share of the light from `direction` that is passed on */
} Scattered;

/* hit.h sends these lanes to principled.h, and what the functions here give for them is dropped. */
INLINE Mask material_is_principled(const Materials *materials) {
    return ((Ints)materials->kind >= MATERIAL_PRINCIPLED) &
           ((Ints)materials->kind < MATERIAL_NORMAL);
}

INLINE Mask material_is_lamp(const Materials *materials) {
    return (materials->kind == MATERIAL_LIGHT) | (materials->kind == MATERIAL_EMISSIVE);
}

/* Whether it gives off light and does nothing else, so that a path ends there. */
INLINE Mask material_emits(const Materials *materials) {
    return (Ints)materials->kind >= MATERIAL_NORMAL;
}

INLINE Vecs material_emission(const Materials *materials, const Surface *surface) {
    Vecs shown = add_scaled(grey(splat(0.5F)), splat(0.5F), surface->shading);
    return choose3(materials->kind == MATERIAL_NORMAL, shown, materials->color);
}

/* Whether it spreads light over directions, so that one toward a light may be among them. */
INLINE Mask material_is_rough(const Materials *materials) {
    return ~material_emits(materials) & (materials->kind != MATERIAL_DIELECTRIC) &
           ((materials->kind != MATERIAL_METAL) | (materials->amount > 0));
}

INLINE Vecs lobe_sample(const Materials *materials, const Surface *surface, Vecs incoming,
                        Square at) {
    Vecs normal = surface->shading, direction = normal;
    Floats amount = materials->amount;
    Mask mask = materials->kind == MATERIAL_LAMBERTIAN;
    if (any(mask)) direction = choose3(mask, lambertian_sample(normal, at), direction);
    mask = materials->kind == MATERIAL_HEMISPHERE;
    if (any(mask)) direction = choose3(mask, hemisphere_sample(normal, at), direction);
    mask = materials->kind == MATERIAL_METAL;
    if (any(mask)) direction = choose3(mask, metal_sample(incoming, normal, amount, at), direction);
    mask = materials->kind == MATERIAL_DIELECTRIC;
    if (any(mask))
        direction = choose3(mask, dielectric_sample(incoming, surface, amount, at.u), direction);
    mask = materials->kind == MATERIAL_FOG;
    if (any(mask)) direction = choose3(mask, fog_sample(incoming, amount, at), direction);
    return unit(direction);
}

/* The pdf with which lobe_sample draws `outgoing`. It is 0 for mirrors and glass, whose single
 * directions cannot be met by chance. */
INLINE Floats lobe_pdf(const Materials *materials, const Surface *surface, Vecs incoming,
                       Vecs outgoing) {
    Vecs normal = surface->shading;
    Floats pdf =
        zero_unless(materials->kind == MATERIAL_LAMBERTIAN, lambertian_pdf(normal, outgoing));
    Mask mask = materials->kind == MATERIAL_HEMISPHERE;
    if (any(mask)) pdf = choose(mask, hemisphere_pdf(normal, outgoing), pdf);
    mask = materials->kind == MATERIAL_METAL;
    if (any(mask))
        pdf = choose(mask, metal_pdf(incoming, normal, materials->amount, outgoing), pdf);
    mask = materials->kind == MATERIAL_FOG;
    if (any(mask)) pdf = choose(mask, fog_pdf(incoming, materials->amount, outgoing), pdf);
    return pdf;
}

INLINE Scattered material_sample(const Materials *materials, const Surface *surface, Vecs incoming,
                                 Square at) {
    Vecs direction = lobe_sample(materials, surface, incoming, at);
    Mask above = dot(direction, surface->shading) >= 0,
         glass = materials->kind == MATERIAL_DIELECTRIC;
    if (surface->smooth)
        direction = choose3(above ^ (dot(direction, surface->normal) >= 0),
                            reflect(direction, surface->normal), direction);
    /* Glass tints only what passes through it. The others absorb what goes below the surface. */
    Vecs weight = choose3(above ^ glass, materials->color, grey(zero_unless(glass, splat(1))));
    return (Scattered){direction, weight};
}

/* The pdf with which material_sample draws `outgoing` and does not absorb it. */
INLINE Floats material_pdf(const Materials *materials, const Surface *surface, Vecs incoming,
                           Vecs outgoing) {
    Floats pdf = splat(0);
    Mask outside = dot(outgoing, surface->normal) >= 0;
    for (int mirrored = 0; mirrored <= surface->smooth; mirrored++) {
        pdf += zero_unless(dot(outgoing, surface->shading) >= 0,
                           lobe_pdf(materials, surface, incoming, outgoing));
        outgoing = reflect(outgoing, surface->normal);
    }
    return zero_unless(outside, pdf);
}

/* The BSDF times the cosine, in a direction whose material_pdf is `pdf`. */
INLINE Vecs material_eval(const Materials *materials, Floats pdf) {
    return scale(materials->color, pdf);
}
