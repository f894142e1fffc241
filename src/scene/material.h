/* Materials as the user described them. Each holds the struct that the kernel reads. */
#pragma once

#include "scene/contents.h"
#include "scene/texture.h"

struct RtMaterial {
    References references;
    MaterialKind kind;
    FlatMaterial flat;
    RtTexture *color_texture, *amount_texture;
    Digest digest;
    struct Principled *principled; /* NULL for the other kinds */
    uint32_t contents;             /* what it adds to a shape's */
};

typedef struct Principled {
    FlatPrincipled flat; /* first, so that a pointer to it is one to the whole */
    RtTexture *textures[FIELD_COUNT];
} Principled;

/* What a shape without a material has. */
extern const RtMaterial DEFAULT_MATERIAL;

RtMaterial *fog_material(RtPaint albedo, double anisotropy, RtError *error);

/* NULL stays NULL. */
RtMaterial *material_retain(RtMaterial *material);

bool material_has_maps(const RtMaterial *material);

static inline Digest material_digest(const RtMaterial *material) {
    return material ? material->digest : 0;
}
