/* Materials as the kernel reads them. */
#pragma once

#include "kernel/flat_texture.h"
#include "kernel/ref.h"

/* The kind in a material's Ref, which has MATERIAL_TEXTURED added if there is a map to look up. */
typedef enum {
    MATERIAL_LAMBERTIAN,
    MATERIAL_METAL,
    MATERIAL_DIELECTRIC,
    MATERIAL_HEMISPHERE,
    MATERIAL_FOG,
    MATERIAL_NORMAL,
    MATERIAL_LIGHT,
    MATERIAL_TEXTURED = 8
} MaterialKind;

static inline MaterialKind material_kind(Ref material) {
    return (MaterialKind)(ref_kind(material) % MATERIAL_TEXTURED);
}

typedef struct {
    float color[3];
    float amount;                              /* fuzz, index of refraction, or anisotropy */
    const FlatTexture *color_map, *amount_map; /* in place of those, or NULL */
    uint32_t inputs;                           /* that the maps read */
} FlatMaterial;
