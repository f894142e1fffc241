/* Materials and textures as the kernel reads them. */
#pragma once

#include "kernel/ref.h"
#include "rtlua/formula.h"
#include <stdbool.h>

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

typedef enum { TEXTURE_CHECKER, TEXTURE_NOISE, TEXTURE_IMAGE, TEXTURE_FORMULA } TextureKind;

/* Sets of RtInputs, a bit for each. */
enum {
    READS_POINT = 7 << RT_INPUT_X,
    READS_NORMAL = 7 << RT_INPUT_NX,
    READS_UV = 3 << RT_INPUT_U,
};

/* That a texture or a sky can give, so that sums of light stay finite. */
#define MOST_RADIANCE 1e20F

typedef struct FlatTexture {
    TextureKind kind;
    uint32_t inputs; /* that it reads, or its cells do */
    float scale;

    /* A checker's even and odd cells: each is another texture, or else a colour. */
    const struct FlatTexture *cells[2];
    float colors[2][3];

    const float *pixels; /* RGBA, in rows from the top */
    uint32_t width, height;
    bool is_srgb; /* when it serves as a colour */

    const struct FlatTape *tape;
} FlatTexture;

typedef struct {
    float color[3];
    float amount;                              /* fuzz, index of refraction, or anisotropy */
    const FlatTexture *color_map, *amount_map; /* in place of those, or NULL */
    uint32_t inputs;                           /* that the maps read */
} FlatMaterial;
