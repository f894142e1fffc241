/* The material in each lane, with its maps looked up, and what a BSDF gives back. */
#pragma once

#include "kernel/flat/lights.h"
#include "kernel/materials/surface.h"

#define LANES_MEMBER(name, NAME, TYPE, ...) TYPE##_MEMBER(Floats, Vecs, name)

/* As FieldValues. It is gathered four floats at a time. */
typedef union {
    struct {
        PRINCIPLED_FIELDS(LANES_MEMBER)
    };
    Floats all[(sizeof(FieldValues) / sizeof(float) + 3) / 4 * 4];
} Fields;

typedef struct {
    Words kind; /* a MaterialKind */
    Vecs color;
    Floats amount;
    bool has_fields;     /* some lane is principled; otherwise the rest means nothing */
    bool has_extensions; /* likewise for the fields from FIRST_EXTENDED_FIELD on */
    Words traits;
    Fields fields;
} Materials;

/* For one direction. It leaves out the delta lobes, which no direction meets by chance. */
typedef struct {
    Vecs value; /* the BSDF times the cosine */
    Floats pdf; /* of bsdf_sample's directions, over solid angle */
} BsdfValue;

typedef struct {
    Vecs direction;
    Vecs weight; /* value / pdf: the share of the light from `direction` that is passed on */
    Floats pdf;  /* 0 for a delta lobe */
    Floats eta; /* the index on the side that it goes to, over that on the side that it came from */
    Mask is_delta, transmits;
    Mask is_straight; /* through thin glass, as a shadow ray would go too */
} BsdfSample;

/* The hint keeps the saving of registers around the layers' calls off the other materials' path. */
INLINE bool any_principled(const Materials *materials) {
    return __builtin_expect(materials->has_fields, false);
}

/* Where some lane is principled. */
INLINE bool any_extended(const Materials *materials) {
    return __builtin_expect(materials->has_extensions, false);
}

INLINE Mask is_principled(const Materials *materials) {
    return ((Ints)materials->kind >= MATERIAL_PRINCIPLED) &
           ((Ints)materials->kind < MATERIAL_NORMAL);
}

/* Whether it is the surface of a clear solid. */
INLINE Mask bounds_medium(const Materials *materials) {
    if (!any_principled(materials)) return materials->kind == MATERIAL_DIELECTRIC;
    return (materials->traits & TRAIT_MEDIUM) != 0;
}

/* It means nothing for a material that has none. */
INLINE Floats material_ior(const Materials *materials) {
    if (!any_principled(materials)) return materials->amount;
    return choose(is_principled(materials), materials->fields.ior, materials->amount);
}

/* Of the principled material. Solid glass has none: no table says what that would lose. */
INLINE Floats material_anisotropy(const Materials *materials) {
    const Fields *fields = &materials->fields;
    if (!any_extended(materials)) return splat(0);
    return zero_unless((1 - fields->metallic) * fields->transmission * (1 - fields->thin) == 0,
                       fields->anisotropy);
}

INLINE Floats material_alpha(const Materials *materials) {
    return any_principled(materials) ? materials->fields.alpha : splat(1);
}

INLINE Mask material_emits(const Materials *materials) {
    return (Ints)materials->kind >= MATERIAL_EMISSIVE;
}

/* Whether it gives off light and does nothing else, so that a path ends there. */
INLINE Mask material_only_emits(const Materials *materials) {
    return (Ints)materials->kind >= MATERIAL_NORMAL;
}

/* The number of each lane's light, or NO_LIGHT. */
INLINE Words light_of(const Materials *materials, const Surface *surface) {
    Mask is_lamp = (materials->kind == MATERIAL_LIGHT) | (materials->kind == MATERIAL_EMISSIVE);
    return choose_words(is_lamp, surface->light, splat_word(NO_LIGHT));
}

/* For the lanes that emit. A light's amount is 1 if its back is dark. */
INLINE Vecs material_emission(const Materials *materials, const Surface *surface) {
    Vecs shown = add_scaled(grey(splat(0.5F)), splat(0.5F), surface->shading);
    Vecs radiance = choose3(materials->kind == MATERIAL_NORMAL, shown, materials->color);
    radiance =
        choose3((materials->kind == MATERIAL_LIGHT) & (materials->amount > 0) & ~surface->front,
                grey(splat(0)), radiance);
    if (!any_principled(materials)) return radiance;
    return choose3(is_principled(materials), materials->fields.emit, radiance);
}

/* Its own colour, with any light that it gives off, held to 0..1. */
INLINE Vecs material_albedo(const Materials *materials, const Surface *surface) {
    Vecs black = grey(splat(0));
    return clamp_color(
        add(choose3(material_only_emits(materials), black, materials->color),
            choose3(material_emits(materials), material_emission(materials, surface), black)),
        splat(1));
}
