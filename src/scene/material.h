/* Materials as the user described them. Each holds the struct that the kernel reads. */
#pragma once

#include "scene/contents.h"
#include "scene/texture.h"

typedef struct {
    FlatFields flat; /* first, so that a pointer to it is one to the whole */
    RtTexture *textures[FIELD_COUNT];
    double values[sizeof(FieldValues) / sizeof(float)]; /* as they were given */
    RtMedium medium;
    double fade;
    RtMaterial *mixed[2]; /* by a mix, which owns `flat.mix` */
} MaterialFields;

struct RtMaterial {
    References references;
    MaterialKind kind;
    FlatMaterial flat;
    MaterialFields *fields; /* those of `flat` */
    Digest digest;
    uint32_t contents; /* what it adds to a shape's */
    RtVec3 color;      /* as it was given, and so is */
    double amount;
};

/* What a shape without a material has. */
extern const RtMaterial DEFAULT_MATERIAL;

/* The steps of a constructor. Each but the first takes over the material, which may be NULL after a
 * failure. `name` goes into the digest. */
RtMaterial *material_new(MaterialKind kind, const char *name, RtPaint color, RtPaint amount,
                         RtError *error);
RtMaterial *material_with_fields(RtMaterial *material, RtError *error);
RtMaterial *material_with_medium(RtMaterial *material, RtPaint ior, const RtMedium *medium,
                                 RtError *error);

/* For a material that has `fields`. The paint need not be a texture. */
void material_set_map(RtMaterial *material, MaterialField field, RtPaint paint);

/* Likewise, and the field gets its value too. */
void material_set_field(RtMaterial *material, MaterialField field, RtPaint paint);

static inline void material_set_digest(RtMaterial *material, Digest digest) {
    material->digest = digest;
    material->flat.id = (uint32_t)digest;
}

/* What was given for a field: its texture, or else this colour. It holds no reference. */
RtPaint material_paint(const RtMaterial *material, MaterialField field, RtVec3 color);

/* Of any material, with 0 for what it does not have. It holds no references. */
RtPrincipled principled_as_given(const RtMaterial *material);

RtMaterial *fog_material(RtPaint albedo, double anisotropy, RtError *error);

/* NULL stays NULL. */
RtMaterial *material_retain(RtMaterial *material);

static inline bool material_has_maps(const RtMaterial *material) {
    return material->fields && material->fields->flat.mapped;
}

/* For a new material of a model file, in which vertex colours tint only the base colour. */
static inline void material_keep_emit_untinted(RtMaterial *material) {
    material->flat.traits |= TRAIT_UNTINTED_EMIT;
    material->contents &= ~(uint32_t)HAS_TINTED_EMIT;
}

/* For a new material of a model file, whose back the camera sees through. */
static inline void material_cull_back(RtMaterial *material) {
    material->flat.traits |= TRAIT_CULLED;
    material_set_digest(material, digest_text(material->digest, "culled"));
}

/* Equal only for materials that are alike. A digest leaves out what a model file adds to the
 * traits. */
static inline Digest material_key(const RtMaterial *material) {
    return material->digest + material->flat.traits;
}

static inline Digest material_digest(const RtMaterial *material) {
    return material ? material->digest : 0;
}
