/* A shaded hit, and what it does to light. The principled material has far more to it than the
 * others, so a vector without one neither writes nor reads its part. */
#pragma once

#include "kernel/materials/basic.h"
#include "kernel/materials/principled.h"

typedef struct {
    Surface surface;
    Materials materials;
    bool is_layered; /* some lane is principled; otherwise the rest means nothing */
    Principleds fields;
    Layers layers;
} Shading;

/* The hint keeps the saving of registers around the layers' calls off the other materials' path. */
INLINE bool has_layers(const Shading *hit) { return __builtin_expect(hit->is_layered, false); }

/* Light reaches these lanes from behind their surface too. */
INLINE Mask is_translucent(const Shading *hit) {
    if (!has_layers(hit)) return (Mask){0};
    return material_is_principled(&hit->materials) & (hit->layers.glass > 0);
}

/* What the light tree is told. As in fog, a zero normal takes light from all sides. */
INLINE Vecs receiving_normal(const Shading *hit) {
    if (!has_layers(hit)) return hit->surface.normal;
    return choose3(is_translucent(hit), grey(splat(0)), hit->surface.normal);
}

/* Mirrors and clear glass, which show other things more than themselves. */
INLINE Mask is_specular(const Shading *hit) {
    Mask plain = ~material_is_rough(&hit->materials) & ~material_emits(&hit->materials);
    if (!has_layers(hit)) return plain;
    Mask sharp = (hit->layers.base.width < 0.01F) & (hit->layers.gloss < 0.1F);
    return plain | (material_is_principled(&hit->materials) & sharp);
}

INLINE Mask hit_emits(const Shading *hit) { return (Ints)hit->materials.kind >= MATERIAL_EMISSIVE; }

/* For the lanes that glow. */
INLINE Vecs hit_emission(const Shading *hit) {
    Vecs plain = material_emission(&hit->materials, &hit->surface);
    if (!has_layers(hit)) return plain;
    return choose3(material_is_principled(&hit->materials), hit->fields.emit, plain);
}

/* Its own colour, with any light that it gives off, held to 0..1. */
INLINE Vecs hit_albedo(const Shading *hit) {
    Vecs black = grey(splat(0));
    return clamp_color(add(choose3(material_emits(&hit->materials), black, hit->materials.color),
                           choose3(hit_emits(hit), hit_emission(hit), black)),
                       splat(1));
}

INLINE Response hit_response(const Shading *hit, Vecs incoming, Vecs outgoing) {
    Floats pdf = material_pdf(&hit->materials, &hit->surface, incoming, outgoing);
    Response plain = {material_eval(&hit->materials, pdf), pdf}, layered;
    if (!has_layers(hit)) return plain;
    principled_respond(&hit->layers, &hit->surface, outgoing, &layered);
    Mask chosen = material_is_principled(&hit->materials);
    return (Response){choose3(chosen, layered.value, plain.value),
                      choose(chosen, layered.pdf, pdf)};
}

/* Glass needs a third number. It borrows one from a depth that no path reaches. */
INLINE Floats draw_for_glass(const Shading *hit, Sampler sampler, uint32_t depth) {
    enum { BEYOND = (1 << 24) + TABLE_DEPTHS / 2 };
    if (!any(is_translucent(hit))) return splat(1);
    return sample_square(sampler, depth + BEYOND, FOR_FOG_AND_TIME).v;
}

/* Its `pdf` is worked out only if the path `samples_lights` at lights. */
INLINE Draw hit_sample(const Shading *hit, Vecs incoming, Sampler sampler, uint32_t depth,
                       bool samples_lights) {
    Square at = sample_square(sampler, depth, FOR_SCATTER);
    Scattered next = material_sample(&hit->materials, &hit->surface, incoming, at);
    Draw plain = {next.direction, next.weight, splat(0)}, layered;
    if (samples_lights)
        plain.pdf = material_pdf(&hit->materials, &hit->surface, incoming, next.direction);
    if (!has_layers(hit)) return plain;
    principled_sample(&hit->layers, &hit->surface, at, draw_for_glass(hit, sampler, depth),
                      &layered);
    Mask chosen = material_is_principled(&hit->materials);
    return (Draw){choose3(chosen, layered.direction, plain.direction),
                  choose3(chosen, layered.weight, plain.weight),
                  choose(chosen, layered.pdf, plain.pdf)};
}
