/* The lobes of the books' materials and of fog, whatever kind each lane has. A kind that no lane
 * has costs one untaken branch.
 *
 * The books define their materials by how they are sampled, so each reflects its colour times the
 * pdf of its samples. */
#pragma once

#include "kernel/materials/material.h"
#include "kernel/materials/scatter.h"

INLINE Mask basic_is_delta(const Materials *materials) {
    return (materials->kind == MATERIAL_DIELECTRIC) |
           ((materials->kind == MATERIAL_METAL) & (materials->amount <= 0));
}

/* It is not unit. `ior` is the dielectric's. */
INLINE Vecs basic_direction(const Materials *materials, const Surface *surface, Vecs incoming,
                            Floats ior, Square at) {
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
        direction = choose3(mask, dielectric_sample(incoming, surface, ior, at.u), direction);
    mask = materials->kind == MATERIAL_FOG;
    if (any(mask)) direction = choose3(mask, fog_sample(incoming, amount, at), direction);
    return direction;
}

/* Of basic_direction. It is 0 for mirrors and glass, and for the principled material. */
INLINE Floats basic_pdf(const Materials *materials, Vecs normal, Vecs incoming, Vecs outgoing) {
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

/* All but the pdf and eta. Glass tints only what passes through it, and the others absorb what goes
 * below the surface. */
INLINE BsdfSample basic_sample(const Materials *materials, const Surface *surface, Vecs incoming,
                               Floats ior, Square at) {
    Vecs direction = basic_direction(materials, surface, incoming, ior, at);
    Mask above = dot(direction, surface->shading) >= 0,
         glass = materials->kind == MATERIAL_DIELECTRIC;
    return (BsdfSample){
        .direction = unit(direction),
        .weight = choose3(above ^ glass, materials->color, grey(zero_unless(glass, splat(1)))),
        .is_delta = basic_is_delta(materials),
        .transmits = glass & ~above};
}
