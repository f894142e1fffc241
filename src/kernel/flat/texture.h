/* Textures as the kernel reads them. */
#pragma once

#include "rtlua/formula.h"
#include <stdbool.h>

typedef enum { TEXTURE_CHECKER, TEXTURE_NOISE, TEXTURE_IMAGE, TEXTURE_FORMULA } TextureKind;

/* What a texture is read for, which matters to an image. */
typedef enum { AS_AMOUNT, AS_COLOR, AS_ALPHA, AS_NORMAL } TextureUse;

/* Sets of RtInputs, a bit for each. */
enum {
    READS_POINT = 7 << RT_INPUT_X,
    READS_NORMAL = 7 << RT_INPUT_NX,
    READS_UV = 3 << RT_INPUT_U,

    /* Only the images of model files read a VertexExtra. */
    READS_SECOND_UV = 1 << RT_INPUTS,
    READS_VERTEX_ALPHA = 2 << RT_INPUTS,
    READS_EXTRAS = READS_SECOND_UV | READS_VERTEX_ALPHA,
};

/* That a texture or a sky can give, so that sums of light stay finite. */
#define MOST_RADIANCE 1e20F

typedef struct {
    const uint8_t *bytes; /* one of these two has RGBA, in rows from the top */
    const float *floats;
    bool is_srgb; /* or else they need no decoding */
} FlatPixels;

/* Pixels, and an RtImageView of them. */
typedef struct FlatImage {
    FlatPixels colors, numbers; /* for AS_COLOR, and for the rest; most often the same array */
    uint32_t width, height;
    bool has_alpha, nearest;
    RtWrap wrap[2];
    RtChannel channel;
    float uv[2][3], factor[3], offset[3], cutoff;

    /* Or NULL: an alpha with the same pixels in the same places. They are weighted by it, so that
     * the colour of clear ones does not bleed into a cutout's edge. */
    const struct FlatImage *coverage;
} FlatImage;

typedef struct FlatTexture {
    TextureKind kind;
    uint32_t inputs; /* that it reads, or its cells do */
    float scale;

    /* A checker's even and odd cells: each is another texture, or else a colour. */
    const struct FlatTexture *cells[2];
    float colors[2][3];

    FlatImage image;
    float vertex_cutoff; /* if above 0, a threshold for its product with the vertices' alpha */
    float grain[2];      /* the size of its pixels in u and v; 0 for the other kinds */

    const struct FlatTape *tape;
} FlatTexture;
