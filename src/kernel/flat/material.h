/* Materials as the kernel reads them. */
#pragma once

#include "kernel/flat/material_fields.h"
#include "kernel/flat/ref.h"

/* In order: those from MATERIAL_EMISSIVE on give off light, and those after it reflect none. */
typedef enum {
    MATERIAL_LAMBERTIAN,
    MATERIAL_METAL,
    MATERIAL_DIELECTRIC,
    MATERIAL_HEMISPHERE,
    MATERIAL_FOG,
    MATERIAL_CATCHER,
    MATERIAL_PRINCIPLED,
    MATERIAL_EMISSIVE, /* principled, with emission */
    MATERIAL_NORMAL,
    MATERIAL_LIGHT,
    MATERIAL_UNLIT,
    MATERIAL_TEXTURED = 16
} MaterialKind;

/* A material's Ref has one bit more for its kind than other Refs. MATERIAL_TEXTURED is added to the
 * kind if there is a map to look up. */
enum { MATERIAL_INDEX_BITS = REF_INDEX_BITS - 1 };

static inline Ref material_ref(MaterialKind kind, bool textured, uint32_t index) {
    return ((uint32_t)kind + (textured ? MATERIAL_TEXTURED : 0)) << MATERIAL_INDEX_BITS | index;
}

static inline MaterialKind material_kind(Ref material) {
    return (MaterialKind)((material >> MATERIAL_INDEX_BITS) % MATERIAL_TEXTURED);
}

/* Whether shapes in it are sampled as lights. */
static inline bool is_lamp_kind(MaterialKind kind) {
    return kind == MATERIAL_LIGHT || kind == MATERIAL_EMISSIVE;
}

static inline uint32_t material_index(Ref material) {
    return material % (1U << MATERIAL_INDEX_BITS);
}

/* Below this a highlight is under a twentieth of a degree wide, and the lobe counts as a delta. */
#define LEAST_ROUGHNESS 0.02F

/* Below these, mirrors and glass are sharp enough for their light to be left to photons. */
#define CASTER_ROUGHNESS 0.15F
#define CASTER_FUZZ 0.1F

/* The later bounces in rough glass are a haze, which leaves diffusely on both sides. In smoother
 * glass they keep near the first, so the haze sets in over this span of roughness. */
#define CLEAREST_HAZE 0.15F
#define HAZE_ONSET 0.4F

/* What a material may do, a bit for each. A world has those of all its materials, and the kernel
 * skips the work for the rest. */
enum {
    TRAIT_CUTOUT = 1 << 0,          /* it has an alpha */
    TRAIT_TRANSMISSIVE = 1 << 1,    /* it is glass of any kind */
    TRAIT_THIN_DIELECTRIC = 1 << 2, /* it is glass that light goes straight through */
    TRAIT_MEDIUM = 1 << 3,          /* it is glass that fills its shape; see media/stacks.h */
    TRAIT_ABSORBING = 1 << 4,
    TRAIT_PRINCIPLED = 1 << 5,
    TRAIT_EMITTING = 1 << 6,
    TRAIT_UNTINTED_EMIT = 1 << 7, /* by vertex colours, as the formats of model files have it */
    TRAIT_CATCHER = 1 << 8,
    TRAIT_CASTER = 1 << 9,     /* of caustics; see photons/partition.h */
    TRAIT_ONE_SIDED = 1 << 10, /* as a light, it is sampled only from the front */

    /* A shape adds these to its own copy of its material; see sight.h. */
    TRAIT_HIDDEN_FROM_CAMERA = 1 << 11,
    TRAIT_HIDDEN_FROM_REFLECTIONS = 1 << 12,
    TRAIT_HIDDEN_FROM_SHADOWS = 1 << 13,
    TRAIT_SHEER = 1 << 14,  /* it stops no ray at all, and only adds its light */
    TRAIT_CLOSED = 1 << 15, /* only with TRAIT_HIDDEN_FROM_SHADOWS */
    TRAITS_OF_HIDING = TRAIT_HIDDEN_FROM_CAMERA | TRAIT_HIDDEN_FROM_REFLECTIONS |
                       TRAIT_HIDDEN_FROM_SHADOWS | TRAIT_SHEER,

    TRAIT_CULLED = 1 << 19, /* the camera sees through its back */
    TRAIT_SUBSURFACE = 1 << 20,
    TRAIT_DISPERSIVE = 1 << 21,
    TRAIT_EXTENDED = 1 << 22, /* see FIRST_EXTENDED_FIELD */
    TRAIT_MIX = 1 << 26,      /* see shading/mixes.h */
    TRAIT_UNLIT = 1 << 27,
    TRAIT_REFLECTING_CATCHER = 1 << 28,
    TRAIT_CLEAR_CURVES = 1 << 29, /* only of a world: rays can get into some curve */
};

/* What fills a clear solid. */
typedef struct {
    uint32_t id; /* equal for materials that differ only at the surface */
    int32_t priority;
    bool is_relative; /* its index is, to what lies around it */
    float ior;
    float absorption[3]; /* the optical depth of one of the script's units */
    float tint[3];       /* for each crossing of its surface; the mean, if a map gives it */
} FlatMedium;

typedef struct {
    FieldValues values;                   /* where there is a map, roughly its mean */
    const FlatTexture *maps[FIELD_COUNT]; /* in place of those, or NULL */
    uint32_t mapped; /* a bit for each of those, and for any anisotropy, which needs tangents */
    FlatMedium medium;
    const struct FlatMix *mix; /* NULL unless it is one */
    float fade;                /* of a shadow catcher */
} FlatFields;

typedef struct {
    float color[3], amount;
    const FlatFields *fields; /* NULL unless it is principled or glass, or has a map */
    uint32_t inputs;          /* that all the maps read */
    uint32_t traits;
    uint32_t id; /* from its digest, to order materials by something that is their own */
} FlatMaterial;

static inline const FlatTexture *map_of(const FlatMaterial *material, MaterialField field) {
    return material->fields ? material->fields->maps[field] : NULL;
}
