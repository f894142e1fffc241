/* Textures as the kernel reads them. */
#pragma once

#include "rtlua/formula.h"
#include <stdbool.h>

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
