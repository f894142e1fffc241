/* Materials as the kernel reads them. */
#pragma once

#include "kernel/flat/ref.h"
#include "kernel/flat/texture.h"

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

/* Whether shapes in it are aimed at. */
static inline bool is_lamp_kind(MaterialKind kind) {
    return kind == MATERIAL_LIGHT || kind == MATERIAL_EMISSIVE;
}

static inline uint32_t material_index(Ref material) {
    return material % (1U << MATERIAL_INDEX_BITS);
}

/* A principled material's fields other than its colour. Those before FIELD_EMIT are numbers. */
typedef enum {
    FIELD_METALLIC,
    FIELD_ROUGHNESS,
    FIELD_IOR,
    FIELD_TRANSMISSION,
    FIELD_COAT,
    FIELD_COAT_ROUGHNESS,
    FIELD_ALPHA,
    FIELD_EMIT,
    FIELD_NORMAL,
    FIELD_BUMP,
    FIELD_COUNT
} PrincipledField;

/* Among a world's bits for its kinds of shape: some material has an alpha, or is a pane. */
enum { SOME_CUTOUT = 1 << 16, SOME_THIN_DIELECTRIC = 1 << 17 };

#define MOST_IOR 4.0F

/* Below this a highlight is under a twentieth of a degree wide, and the surface counts as sharp. */
#define LEAST_ROUGHNESS 0.02F

typedef struct {
    float amounts[FIELD_EMIT];
    float emit[3];                        /* where there is a map, roughly its mean */
    float thin;                           /* 1 or 0; gathered with `emit` */
    const FlatTexture *maps[FIELD_COUNT]; /* in place of those, or NULL */
} FlatPrincipled;

typedef struct {
    float color[3];
    float amount;                              /* fuzz, index of refraction, or anisotropy */
    const FlatTexture *color_map, *amount_map; /* in place of those, or NULL */
    const FlatPrincipled *principled;          /* NULL for the other kinds */
    uint32_t inputs;                           /* that all the maps read */
} FlatMaterial;

static inline bool has_alpha(const FlatMaterial *material) {
    const FlatPrincipled *more = material->principled;
    return more && (more->maps[FIELD_ALPHA] || more->amounts[FIELD_ALPHA] < 1);
}

/* Whether any of it may be thin, sharp glass, which light goes straight through. */
static inline bool is_thin_dielectric(const FlatMaterial *material) {
    const FlatPrincipled *more = material->principled;
    return more && more->thin > 0 &&
           (more->maps[FIELD_TRANSMISSION] || more->amounts[FIELD_TRANSMISSION] > 0) &&
           (more->maps[FIELD_ROUGHNESS] || more->amounts[FIELD_ROUGHNESS] < LEAST_ROUGHNESS);
}

/* `sorts` may have SOME_CUTOUT and SOME_THIN_DIELECTRIC. */
static inline bool is_among(const FlatMaterial *material, uint32_t sorts) {
    return (sorts & SOME_CUTOUT && has_alpha(material)) ||
           (sorts & SOME_THIN_DIELECTRIC && is_thin_dielectric(material));
}
